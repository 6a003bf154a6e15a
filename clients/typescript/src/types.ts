// The shapes of arguments and answers. An answer is the server's JSON: an empty field is left out, and a time is an
// RFC 3339 string.

import type { components } from "./openapi.js";
import type { Body, Params, WithDates } from "./routes.js";

/** Which server to call, and how. */
export interface Connection {
  /** The server's address. The default is LOAM_SERVER. */
  server?: string;
  /** The default is LOAM_API_KEY. */
  apiKey?: string;
  /** How many milliseconds one try may take. The default is 30,000. */
  timeout?: number;
  /** For how many milliseconds after a call begins a new try may start. The default is 3,000. */
  retryFor?: number;
  /** Used in place of the global fetch. */
  fetch?: (url: string, options: RequestInit) => Promise<Response>;
}

/** Who is calling, beside the key. `tenant` and `agent` are for a server without keys. */
export interface Caller {
  user?: string;
  session?: string;
  scope?: string;
  within?: string;
  shared?: boolean;
  tenant?: string;
  agent?: string;
  timeZone?: string;
  idempotencyKey?: string;
}

export type ClientOptions = Connection & Caller;

/** A method's options, with the one that every method has. */
export type Options<T = unknown> = T & {
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
};

/** A memory that is yet to be stored. */
export type Draft = Body<"POST /v1/memories">;
/** What a new memory may have beside its text. */
export type Details = Omit<Draft, "text">;
/** What a revision may say beside its text. */
export type Revision = Omit<Body<"POST /v1/memories/{id}/supersede">, "text">;
/** What can change in place. An `expires_at` of "0001-01-01T00:00:00Z" means never. */
export type Changes = Omit<Body<"POST /v1/set">, "ids">;
/** Which memories a listing sees. */
export type Filter = Omit<Params<"GET /v1/memories">, "limit" | "cursor" | "metadata"> & Pick<Query, "metadata">;
/** Which page of a listing to return. */
export type Listing = Filter & Pick<Params<"GET /v1/memories">, "limit" | "cursor">;
/** The options of a recall. */
export type Query = Omit<Body<"POST /v1/recall">, "query">;
/** What to erase, and how. */
export type Erasure = Body<"POST /v1/erase">;
/** Where a conversation is kept, and how much of it the model is given. */
export type Window = Params<"POST /v1/conversations/context">;
/** The contents of a file to import. */
export type Source = string | Uint8Array | Blob | ReadableStream<Uint8Array>;

type Schemas = components["schemas"];

export type Turn = WithDates<Schemas["Turn"]>;
export type Message = Schemas["ChatMessage"];
export type Health = Schemas["Status"];
export type Added = Schemas["Added"];
export type Anchors = Schemas["Anchors"];
export type AuditEntry = Schemas["AuditEntry"];
export type Briefing = Schemas["Briefing"];
export type Change = Schemas["Change"];
export type ChangeLog = Schemas["ChangeLog"];
export type Checkup = Schemas["Checkup"];
export type Erased = Schemas["Erased"];
export type History = Schemas["History"];
export type Imported = Schemas["Imported"];
export type JobStatus = Schemas["JobStatus"];
export type LintReport = Schemas["Report"];
export type Memory = Schemas["Memory"];
export type Page = Schemas["Page"];
export type Profile = Schemas["Profile"];
export type Recalled = Schemas["Recalled"];
export type Remembered = Schemas["Remembered"];
export type Result = Schemas["Result"];
export type Retained = Schemas["Retained"];
export type Review = Schemas["Review"];
export type ReviewItem = Schemas["ReviewItem"];
export type Snapshot = Schemas["Snapshot"];
export type Stats = Schemas["Stats"];
export type ToolCall = Schemas["ToolCall"];
export type Upkept = Schemas["Upkept"];

/** What to tell the model. */
export type Context = Omit<Schemas["Context"], "messages"> & { messages: ContextMessage[] };

/** A message of a context. It is narrower than what a turn may hold, so that OpenAI's client takes it as it is. */
export type ContextMessage =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string; tool_calls?: (ToolCall & { type: "function" })[] }
  | { role: "tool"; content: string; tool_call_id: string };
