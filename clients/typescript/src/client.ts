// The API's operations.

import { callerHeaders, jsonBody, metadataEntries, pathSegment, queryString } from "./encode.js";
import { InvalidError } from "./errors.js";
import type { Answer, Body, Params, Route } from "./routes.js";
import { type Call, Transport } from "./transport.js";
import type * as t from "./types.js";

const pageSize = 500;

type Reason = { reason?: string };

/** The arguments of one call to a route. */
interface Arguments<R extends Route> extends Pick<Call, "signal" | "slow"> {
  id?: string;
  query?: Params<R>;
  body?: Body<R>;
  file?: t.Source;
}

/** A client of one Loam server. It holds no connection of its own, so there is nothing to close. */
export class Client {
  readonly #connection: t.Connection;
  readonly #transport: Transport;
  #headers: Record<string, string>;

  /** Makes a client, without making a request. */
  constructor({ server, apiKey, timeout, retryFor, fetch, ...caller }: t.ClientOptions = {}) {
    this.#connection = {
      server: server ?? environment("LOAM_SERVER"),
      apiKey: apiKey ?? environment("LOAM_API_KEY"),
      timeout,
      retryFor,
      fetch,
    };
    this.#transport = new Transport(this.#connection);
    this.#headers = callerHeaders(caller);
  }

  /** Returns a client that differs from this one in who is calling. */
  using(caller: t.Caller): Client {
    const other = new Client(this.#connection);
    other.#headers = { ...this.#headers, ...callerHeaders(caller) };
    return other;
  }

  /** Stores a memory. With the key of a current one, it supersedes that. */
  remember(text: string, { signal, ...details }: t.Options<t.Details> = {}): Promise<t.Remembered> {
    return this.#call("POST /v1/memories", { body: { ...details, text }, query: { related: false }, signal });
  }

  /** Stores several memories, all or none. */
  async rememberAll(drafts: t.Draft[], { signal }: t.Options = {}): Promise<t.Remembered[]> {
    const answer = await this.#call("POST /v1/memories/batch", { body: { memories: drafts }, signal });
    return answer.results;
  }

  /** Finds the memories that answer a query, best first. */
  recall(query: string, { signal, ...options }: t.Options<t.Query> = {}): Promise<t.Recalled> {
    return this.#call("POST /v1/recall", { body: { ...options, query }, signal });
  }

  /** Lists one page, newest first. `cursor` is the `next` of the page before. */
  async page({ signal, metadata, ...query }: t.Options<t.Listing> = {}): Promise<t.Page> {
    return this.#call("GET /v1/memories", { query: { ...query, metadata: metadataEntries(metadata ?? {}) }, signal });
  }

  /** Yields every memory that passes a filter, newest first, fetching pages as needed. */
  async *memories(filter: t.Options<t.Filter> = {}): AsyncGenerator<t.Memory, void> {
    let cursor: string | undefined;
    do {
      const page = await this.page({ ...filter, limit: pageSize, cursor });
      yield* page.memories;
      cursor = page.next;
    } while (cursor);
  }

  /** Returns one memory, of any status. */
  async get(id: string, { signal }: t.Options = {}): Promise<t.Memory> {
    const answer = await this.#call("GET /v1/memories/{id}", { id, signal });
    return answer.memory;
  }

  /** Returns a memory's lineage, changes and uses. */
  history(id: string, { signal }: t.Options = {}): Promise<t.History> {
    return this.#call("GET /v1/memories/{id}/history", { id, signal });
  }

  /** Returns the nearest current memory with each key that has one. */
  async lookup(
    keys: string | string[],
    { signal, ...options }: t.Options<Omit<Body<"POST /v1/lookup">, "keys">> = {},
  ): Promise<t.Memory[]> {
    const answer = await this.#call("POST /v1/lookup", { body: { ...options, keys: [keys].flat() }, signal });
    return answer.memories;
  }

  /** Finds current facts that say something close to a text, other than the one with `id`. */
  async related(
    text: string,
    { signal, ...options }: t.Options<Omit<Body<"POST /v1/related">, "text">> = {},
  ): Promise<t.Memory[]> {
    const answer = await this.#call("POST /v1/related", { body: { ...options, text }, signal });
    return answer.memories;
  }

  /** Returns the user's standing instructions and personal facts, within a budget of tokens. */
  profile({ signal, ...query }: t.Options<Params<"GET /v1/profile">> = {}): Promise<t.Profile> {
    return this.#call("GET /v1/profile", { query, signal });
  }

  /** Returns what an agent should know before it starts work, within a budget of tokens. */
  brief({ signal, ...query }: t.Options<Params<"GET /v1/brief">> = {}): Promise<t.Briefing> {
    return this.#call("GET /v1/brief", { query, signal });
  }

  /** Lists the facts that were added, corrected and retracted, latest first. The default is the last seven days. */
  changes({ signal, ...query }: t.Options<Params<"GET /v1/changes">> = {}): Promise<t.ChangeLog> {
    return this.#call("GET /v1/changes", { query, signal });
  }

  /** Counts what the caller may read. */
  stats({ signal }: t.Options = {}): Promise<t.Stats> {
    return this.#call("GET /v1/stats", { signal });
  }

  /** Reports that memories were relied on. */
  async markUsed(ids: string | string[], { signal }: t.Options = {}): Promise<t.Memory[]> {
    const answer = await this.#call("POST /v1/used", { body: { ids: [ids].flat() }, signal });
    return answer.memories;
  }

  /** Changes memories' importance, pin, tags or expiry. */
  async set(ids: string | string[], { signal, ...changes }: t.Options<t.Changes> = {}): Promise<t.Memory[]> {
    const answer = await this.#call("POST /v1/set", { body: { ...changes, ids: [ids].flat() }, signal });
    return answer.memories;
  }

  /** Replaces a fact that has changed. */
  supersede(id: string, text: string, { signal, ...revision }: t.Options<t.Revision> = {}): Promise<t.Remembered> {
    return this.#call("POST /v1/memories/{id}/supersede", { id, body: { ...revision, text }, signal });
  }

  /** Has the stored fact `by` replace another, and returns the one that is then current. */
  async supersedeBy(id: string, { signal, ...body }: t.Options<Reason & { by: string }>): Promise<t.Memory> {
    const answer = await this.#call("POST /v1/memories/{id}/supersede-by", { id, body, signal });
    return answer.memory;
  }

  /** Adds a conditional variant of a fact, which stays current. */
  fork(id: string, text: string, { signal, ...revision }: t.Options<t.Revision> = {}): Promise<t.Remembered> {
    return this.#call("POST /v1/memories/{id}/fork", { id, body: { ...revision, text }, signal });
  }

  /** Replaces several facts with one. */
  merge(ids: string[], text: string, { signal, ...revision }: t.Options<t.Revision> = {}): Promise<t.Remembered> {
    return this.#call("POST /v1/merge", { body: { ...revision, ids, text }, signal });
  }

  /** Says that facts were never true. */
  async retract(ids: string | string[], { signal, ...options }: t.Options<Reason> = {}): Promise<t.Memory[]> {
    const answer = await this.#call("POST /v1/retract", { body: { ...options, ids: [ids].flat() }, signal });
    return answer.memories;
  }

  /** Disputes a fact, `by` another memory's id or outside evidence. */
  async contest(id: string, { signal, ...body }: t.Options<Reason & { by: string }>): Promise<t.Memory> {
    const answer = await this.#call("POST /v1/memories/{id}/contest", { id, body, signal });
    return answer.memory;
  }

  /** Makes a contested fact active again. */
  async resolve(id: string, { signal, ...body }: t.Options<Reason> = {}): Promise<t.Memory> {
    const answer = await this.#call("POST /v1/memories/{id}/resolve", { id, body, signal });
    return answer.memory;
  }

  /** Brings back a retracted or archived memory. */
  async restore(id: string, { signal, ...body }: t.Options<Reason> = {}): Promise<t.Memory> {
    const answer = await this.#call("POST /v1/memories/{id}/restore", { id, body, signal });
    return answer.memory;
  }

  /** Lists likely updates, likely duplicates and contested facts, latest first. */
  review({ signal, ...query }: t.Options<Params<"GET /v1/review">> = {}): Promise<t.Review> {
    return this.#call("GET /v1/review", { query, signal });
  }

  /** Does what items of a review propose, all or none. */
  accept(items: string | string[], { signal, ...options }: t.Options<Reason> = {}): Promise<t.Review> {
    return this.#call("POST /v1/review/accept", { body: { ...options, items: [items].flat() }, signal });
  }

  /** Keeps the facts of items as they are, and does not list them again. */
  dismiss(items: string | string[], { signal, ...options }: t.Options<Reason> = {}): Promise<t.Review> {
    return this.#call("POST /v1/review/dismiss", { body: { ...options, items: [items].flat() }, signal });
  }

  /** Destroys memories for good, with their earlier versions: those with `ids`, or a user's or scope's. */
  erase({ signal, ...body }: t.Options<t.Erasure>): Promise<t.Erased> {
    return this.#call("POST /v1/erase", { body, signal });
  }

  /** Adds a turn to the session's conversation. Sent twice with one id, it is stored once. */
  addTurn(turn: t.Turn, { signal, ...query }: t.Options<t.Window> = {}): Promise<t.Added> {
    return this.#call("POST /v1/conversations/turns", { body: turn, query, signal });
  }

  /** Returns the messages for the model, within the budget, with what bears on `query`. */
  async context(query = "", { signal, ...window }: t.Options<t.Window> = {}): Promise<t.Context> {
    const answer = await this.#call("POST /v1/conversations/context", { body: { query }, query: window, signal });
    return answer as t.Context;
  }

  /** Estimates the size of the context. */
  async conversationTokens({ signal, ...query }: t.Options<t.Window> = {}): Promise<number> {
    const answer = await this.#call("GET /v1/conversations/tokens", { query, signal });
    return answer.tokens;
  }

  /** Says how the summary is doing. */
  conversationHealth({ signal, ...query }: t.Options<t.Window> = {}): Promise<t.Health> {
    return this.#call("GET /v1/conversations/health", { query, signal });
  }

  /** Returns every turn of the conversation, and its summary. */
  snapshot({ signal, ...query }: t.Options<t.Window> = {}): Promise<t.Snapshot> {
    return this.#call("GET /v1/conversations/snapshot", { query, signal });
  }

  /** Makes the conversation what a snapshot says. What it had is retracted. */
  async restoreSnapshot(snapshot: t.Snapshot, { signal, ...query }: t.Options<t.Window> = {}): Promise<void> {
    await this.#call("POST /v1/conversations/restore", { body: snapshot, query, signal });
  }

  /** Retracts the last message and returns it, or rejects with NotFoundError if there is none. */
  async takeBack({ signal, ...query }: t.Options<t.Window> = {}): Promise<t.Message> {
    const answer = await this.#call("POST /v1/conversations/take-back", { query, signal });
    return answer.message;
  }

  /** Erases the conversation's turns and summaries, and returns how many memories went. */
  async clearConversation({ signal, ...query }: t.Options<t.Window> = {}): Promise<number> {
    const answer = await this.#call("POST /v1/conversations/clear", { query, signal });
    return answer.erased;
  }

  /** Imports a file's contents. A stream is sent as it is read, and so is tried only once. */
  async import(source: t.Source, { signal, ...query }: t.Options<Params<"POST /v1/import">> = {}): Promise<t.Imported> {
    // An older server ignores dry_run, and would store the file. So ask with an empty one first.
    if (query.dry_run) {
      const probe = await this.#call("POST /v1/import", { file: "\n", query: { dry_run: true }, signal });
      if (!probe.dry_run) {
        throw new InvalidError("the server is too old for a dry run of an import; upgrade it");
      }
    }
    return this.#call("POST /v1/import", { file: source, query, slow: true, signal });
  }

  /** Returns memories as JSON Lines, in a stream that fails if the export is cut short. */
  async export({ signal, ...query }: t.Options<Params<"GET /v1/export">> = {}): Promise<ReadableStream<Uint8Array>> {
    return this.#transport.stream(this.#prepare("GET /v1/export", { query, slow: true, signal }));
  }

  /** Runs the background jobs now, and returns their state. */
  upkeep({ signal }: t.Options = {}): Promise<t.Upkept> {
    return this.#call("POST /v1/upkeep", { slow: true, signal });
  }

  /** Applies the server's retention rules. */
  retain({ signal, ...body }: t.Options<Body<"POST /v1/retain">> = {}): Promise<t.Retained> {
    return this.#call("POST /v1/retain", { body, slow: true, signal });
  }

  /** Runs promotion. */
  lint({ signal, ...body }: t.Options<Body<"POST /v1/lint">> = {}): Promise<t.LintReport> {
    return this.#call("POST /v1/lint", { body, slow: true, signal });
  }

  /** Looks for damage in the store. */
  check({ signal }: t.Options = {}): Promise<t.Checkup> {
    return this.#call("GET /v1/check", { slow: true, signal });
  }

  /** Repairs what it can of the damage that `check` finds. */
  async repair({ signal }: t.Options = {}): Promise<void> {
    await this.#call("POST /v1/repair", { slow: true, signal });
  }

  /** Lists erasures, and exports of other users' private memories. */
  async audit({ signal }: t.Options = {}): Promise<t.AuditEntry[]> {
    const answer = await this.#call("GET /v1/audit", { slow: true, signal });
    return answer.audit;
  }

  async #call<R extends Route>(route: R, args: Arguments<R>): Promise<Answer<R>> {
    return (await this.#transport.json(this.#prepare(route, args))) as Answer<R>;
  }

  #prepare<R extends Route>(route: R, { id = "", query, body, file, signal, slow }: Arguments<R>): Call {
    const [method, path] = route.split(" ") as [string, string];
    const target = path.replace("{id}", pathSegment(id)) + queryString(query ?? {});
    const type = file === undefined ? "application/json" : "application/octet-stream";
    const headers = { ...this.#headers, "Content-Type": type };
    return { method, target, headers, body: body ? jsonBody(body) : (file as BodyInit | undefined), signal, slow };
  }
}

/** Returns an environment variable, if the runtime has such things. */
function environment(name: string): string | undefined {
  const runtime = globalThis as { process?: { env?: Record<string, string | undefined> } };
  return runtime.process?.env?.[name];
}
