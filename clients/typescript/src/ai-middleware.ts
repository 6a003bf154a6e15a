/**
 * A middleware sees single calls of a model, and cannot tell whether another step will follow. So each call that
 * succeeds stores only what it added: the prompt's messages since the model last spoke, and the reply. Loam joins
 * messages that start with a tool's result to the turn that has the call.
 */

import type { LanguageModelMiddleware } from "ai";

import {
  type Call,
  fromLoam,
  type Generated,
  type Message,
  type PromptMessage,
  replyOf,
  toLoam,
} from "./ai-messages.js";
import type { Client } from "./client.js";
import { UnavailableError } from "./errors.js";
import type { Window } from "./types.js";

/** How the conversation is kept. Here `learn` is on by default: it is what fills the profile and adds it. */
export interface MemoryOptions extends Window {
  /**
   * Who supplies the conversation's latest turns. By default it is the caller if the prompt has an answer before the
   * user's latest message, and otherwise Loam.
   */
  history?: "loam" | "caller";
  /**
   * Is told when Loam cannot be reached for a context, or a turn is not stored. The call goes on unless this throws.
   * The default logs a warning.
   */
  onError?: (error: unknown, during: "context" | "store") => void;
}

/** Returns a middleware that adds the profile and context to each prompt, and stores each turn in the client's session. */
export function memoryMiddleware(client: Client, options: MemoryOptions = {}): LanguageModelMiddleware {
  const conversation = new Conversation(client, options);
  return {
    specificationVersion: "v4",

    async wrapGenerate({ model, params }) {
      const step = await conversation.begin(params);
      const result = await model.doGenerate(step.call);
      await conversation.end(step, result);
      return result;
    },

    async wrapStream({ model, params }) {
      const step = await conversation.begin(params);
      const result = await model.doStream(step.call);
      const content: Generated["content"] = [];
      let failed = false;
      const stream = result.stream.pipeThrough<StreamPart<typeof result.stream>>(
        new TransformStream({
          async transform(part, controller) {
            if (part.type === "text-delta") {
              content.push({ type: "text", text: part.delta });
            } else if (part.type === "tool-call") {
              content.push(part);
            } else if (part.type === "error") {
              failed = true;
            } else if (part.type === "finish" && !failed) {
              // Before the stream ends, since a serverless host may stop the process then.
              await conversation.end(step, { content, finishReason: part.finishReason });
            }
            controller.enqueue(part);
          },
        }),
      );
      return { ...result, stream };
    },
  };
}

type StreamPart<Stream> = Stream extends ReadableStream<infer Part> ? Part : never;

/** One call of the model. */
interface Step {
  /** The call, with memory in its prompt. */
  call: Call;
  memory: PromptMessage[];
  /** The caller's messages that no earlier step has stored. */
  unstored: Message[];
}

class Conversation {
  readonly #client: Client;
  readonly #window: Window;
  readonly #history: MemoryOptions["history"];
  readonly #onError: NonNullable<MemoryOptions["onError"]>;

  /** The step that last called tools. The next one reuses its memory, which saves a recall and keeps the prompt cacheable. */
  #waiting: { callId: string; memory: PromptMessage[] } | undefined;

  constructor(client: Client, { history, onError = warn, learn = true, ...window }: MemoryOptions) {
    this.#client = client;
    this.#window = { ...window, learn };
    this.#history = history;
    this.#onError = onError;
  }

  async begin(call: Call): Promise<Step> {
    const start = call.prompt.findIndex((message) => message.role !== "system");
    const instructions = start < 0 ? call.prompt : call.prompt.slice(0, start);
    const messages = call.prompt.slice(instructions.length);
    const memory = await this.#memoryFor(messages, call.abortSignal);
    return {
      call: { ...call, prompt: [...instructions, ...memory, ...messages] },
      memory,
      unstored: sinceModelSpoke(messages).flatMap(toLoam),
    };
  }

  /** Stores a step, unless it failed or was aborted: the caller may well try that again. */
  async end(step: Step, { content, finishReason }: Pick<Generated, "content" | "finishReason">): Promise<void> {
    if (step.call.abortSignal?.aborted || ["error", "interrupted"].includes(finishReason.unified)) {
      return;
    }
    const reply = replyOf(content);
    const callId = reply.tool_calls?.[0]?.id;
    this.#waiting = callId === undefined ? undefined : { callId, memory: step.memory };
    try {
      await this.#client.addTurn({ messages: [...step.unstored, reply] }, this.#window);
    } catch (error) {
      this.#onError(error, "store");
    }
  }

  async #memoryFor(messages: PromptMessage[], signal: AbortSignal | undefined): Promise<PromptMessage[]> {
    const asked = messages.findLastIndex((message) => message.role === "user");
    const callIds = messages.slice(asked + 1).flatMap(callIdsOf);
    if (this.#waiting && callIds.includes(this.#waiting.callId)) {
      return this.#waiting.memory;
    }

    const question = messages[asked];
    const context = await this.#context(question ? toLoam(question)[0]?.content : "", signal);
    const notes = context.filter((message) => message.role === "system");
    const turns = context.filter((message) => message.role !== "system");
    const resent = asked < 0 || messages.slice(0, asked).some((message) => message.role === "assistant");
    const history = this.#history ?? (resent ? "caller" : "loam");
    return fromLoam(history === "caller" ? notes : [...notes, ...beforeTurnOf(callIds, turns)]);
  }

  /** Only an outage is passed over. Any other error is a mistake in the setup, which would never mend by itself. */
  async #context(query: string | undefined, signal: AbortSignal | undefined): Promise<Message[]> {
    try {
      const context = await this.#client.context(query ?? "", { ...this.#window, signal });
      return context.messages;
    } catch (error) {
      if (!(error instanceof UnavailableError)) {
        throw error;
      }
      this.#onError(error, "context");
      return [];
    }
  }
}

function sinceModelSpoke(messages: PromptMessage[]): PromptMessage[] {
  const last = messages.at(-1);
  const prefilled = last?.role === "assistant" && last.content.every((part) => part.type === "text");
  const earlier = prefilled ? messages.slice(0, -1) : messages; // the caller began that answer, not the model
  return messages.slice(earlier.findLastIndex((message) => message.role === "assistant") + 1);
}

function callIdsOf(message: PromptMessage): string[] {
  if (message.role !== "assistant") {
    return [];
  }
  return message.content.filter((part) => part.type === "tool-call").map((part) => part.toolCallId);
}

/** Leaves out the turn that made these calls. It is under way, so the caller's prompt has it already. */
function beforeTurnOf(callIds: string[], turns: Message[]): Message[] {
  const called = turns.findLastIndex((message) => message.tool_calls?.some((call) => callIds.includes(call.id)));
  if (called < 0) {
    return turns;
  }
  const asked = turns.slice(0, called).findLastIndex((message) => message.role === "user");
  const answered = turns.slice(0, asked + 1).findLastIndex((message) => message.role !== "user");
  return turns.slice(0, answered + 1);
}

function warn(error: unknown, during: "context" | "store"): void {
  const loss = during === "context" ? "the model answers without memory" : "this turn was not stored";
  console.warn(`Loam: ${loss}: ${String(error)}`);
}
