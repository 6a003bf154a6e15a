import { type JSONValue, type Tool, tool } from "ai";
import { z } from "zod/v4";

import { copyOfMemories } from "./ai-messages.js";
import type { Client } from "./client.js";
import type { Memory } from "./types.js";

export interface MemoryToolOptions {
  /** Whether what the model remembers is for the client's user alone. The default is true. */
  private?: boolean;
  /** The most tokens of memories that one recall returns. The default is 2,000. */
  budget?: number;
}

type ToolName = "recall" | "remember" | "revise" | "mark_used" | "inspect";

/** Returns tools with which a model keeps its own memory. It cannot erase, or choose the user or the scope. */
export function memoryTools(client: Client, options: MemoryToolOptions = {}): Record<ToolName, Tool> {
  return {
    recall: tool({
      description:
        "Search your memory of this user and of earlier conversations. A result holds only from at to until. " +
        "One with newer has probably been replaced by those facts, and one with conflicts may disagree with those. " +
        "One marked cut is a passage: inspect it for the rest.",
      inputSchema: z.object({
        query: z.string().describe("A question or some words"),
        as_of: z.string().optional().describe("A date, such as 2026-03-04: what was true then"),
      }),
      async execute({ query, as_of }, { abortSignal: signal }) {
        const { results } = await client.recall(query, { as_of, budget: options.budget ?? 2000, signal });
        return { results: results.map((result) => ({ ...excerpt(result), cut: result.cut })) };
      },
      toModelOutput,
    }),

    remember: tool({
      description:
        "Store something worth knowing in a later conversation. Write one fact that makes sense alone. " +
        "The answer lists related facts: if one of them is now wrong, revise it.",
      inputSchema: z.object({
        text: z.string(),
        key: z
          .string()
          .optional()
          .describe("A topic with one current value, such as home.city. Using it again replaces the value"),
      }),
      async execute({ text, key }, { abortSignal: signal }) {
        const stored = await client.remember(text, { key, private: options.private ?? true, signal });
        const { id, scope } = stored.memory;
        // The write stands whatever becomes of this search.
        const related = await client.related(stored.memory.text, { id, key, scope, signal }).catch(() => []);
        const { outcome, masked } = stored;
        return { memory: excerpt(stored.memory), outcome, masked, related: related.map(excerpt) };
      },
      toModelOutput,
    }),

    revise: tool({
      description:
        "Correct a fact. The past is kept. supersede: it has changed; give the new text, " +
        "or by if a stored fact already says it. retract: it was never true.",
      inputSchema: z
        .object({
          action: z.enum(["supersede", "retract"]),
          id: z.string(),
          reason: z.string().describe("Why, for whoever reads the history"),
          text: z.string().optional().describe("The whole new text"),
          by: z.string().optional().describe("The id of the fact that replaces it"),
        })
        .refine(
          ({ action, text, by }) => (action === "retract" ? !text && !by : !text !== !by),
          "supersede takes either text or by, and retract takes neither",
        ),
      async execute({ action, id, reason, text, by }, { abortSignal: signal }) {
        if (action === "retract") {
          const retracted = await client.retract([id], { reason, signal });
          return { memory: retracted.map(excerpt)[0] };
        }
        if (by) {
          return { memory: excerpt(await client.supersedeBy(id, { by, reason, signal })) };
        }
        const { memory, masked } = await client.supersede(id, text ?? "", { reason, signal });
        return { memory: excerpt(memory), masked };
      },
      toModelOutput,
    }),

    mark_used: tool({
      description: "Report the memories that you relied on. Those that get used rank higher.",
      inputSchema: z.object({ ids: z.array(z.string()) }),
      async execute({ ids }, { abortSignal: signal }) {
        const used = await client.markUsed(ids, { signal });
        return { ids: used.map((memory) => memory.id) };
      },
    }),

    inspect: tool({
      description: "Get one memory in full, with its earlier and later versions.",
      inputSchema: z.object({ id: z.string() }),
      async execute({ id }, { abortSignal: signal }) {
        const history = await client.history(id, { signal });
        return { memories: history.memories.map(excerpt) };
      },
      toModelOutput,
    }),
  };
}

/** Returns the fields that a model needs. */
function excerpt({ id, text, key, kind, speaker, status, at, until, newer, conflicts }: Memory) {
  return {
    id,
    text,
    key,
    kind,
    speaker,
    status: status === "active" ? undefined : status,
    at,
    until,
    newer,
    conflicts,
  };
}

function toModelOutput({ output }: { output: JSONValue }) {
  return { type: "json" as const, value: output, providerOptions: copyOfMemories };
}
