/** A LangGraph.js store. It needs the package `@langchain/langgraph`. */

import {
  BaseStore,
  type GetOperation,
  type Item,
  type ListNamespacesOperation,
  type Operation,
  type OperationResults,
  type PutOperation,
  type SearchOperation,
} from "@langchain/langgraph";

import type { Client } from "./client.js";
import { NotFoundError } from "./errors.js";
import { indexedTag, Layout, textOf, valueOf } from "./langgraph-format.js";
import { fitsCondition, passesFilter } from "./langgraph-match.js";
import type { Memory } from "./types.js";

const maxResults = 1000;
const never = "0001-01-01T00:00:00Z";

export interface LoamStoreOptions {
  /** The scope below which the items are kept. The default is `langgraph`. */
  scope?: string;
  /** Whether items are the client's user's own. The default is true. To delete a shared item takes an admin. */
  private?: boolean;
}

type SearchItem = Item & { score?: number };

/** Keeps items as facts: a put keeps the key's history, a delete erases it, and a search is a recall. */
export class LoamStore extends BaseStore {
  readonly #client: Client;
  readonly #layout: Layout;
  readonly #private: boolean;

  constructor(client: Client, options: LoamStoreOptions = {}) {
    super();
    this.#client = client;
    this.#private = options.private ?? true;
    this.#layout = new Layout(options.scope ?? "langgraph", this.#private);
  }

  /** Carries out operations in order, and stops at the first that fails. */
  async batch<Operations extends Operation[]>(operations: Operations): Promise<OperationResults<Operations>> {
    const results: unknown[] = [];
    for (const operation of operations) {
      results.push((await this.#do(operation)) ?? null);
    }
    return results as OperationResults<Operations>;
  }

  #do(operation: Operation): Promise<unknown> {
    if ("value" in operation) {
      return operation.value === null ? this.#delete(operation) : this.#put(operation, textOf(operation.value));
    }
    if ("key" in operation) {
      return this.#get(operation);
    }
    return "namespacePrefix" in operation ? this.#search(operation) : this.#namespaces(operation);
  }

  async #get(operation: GetOperation): Promise<Item | undefined> {
    const memory = await this.#find(operation);
    return memory && { ...this.#item(memory), key: operation.key }; // the stored copy of the key may be masked
  }

  async #put({ namespace, key, index }: PutOperation, text: string): Promise<void> {
    const prefixes = [[], ...namespace.map((_, i) => namespace.slice(0, i + 1))];
    const tags = await Promise.all(prefixes.map((prefix) => this.#layout.tag(prefix)));
    if (index !== false) {
      tags.push(indexedTag);
    }
    // The pin keeps retention from ageing out the item. The expiry undoes a `ttl` that Python gave it.
    const state = { tags, pinned: true, expires_at: never };
    const earlier = await this.#find({ namespace, key });
    const stored = await this.#client.remember(text, {
      ...state,
      scope: this.#layout.scope(namespace),
      key: await this.#layout.key(namespace, key),
      private: this.#private,
      metadata: earlier ? { item: key, created_at: createdAt(earlier) } : { item: key },
    });
    if (stored.outcome === "duplicate") {
      await this.#client.set([stored.memory.id], state);
    }
    if (stored.masked?.length) {
      console.warn(`Loam masked secrets (${stored.masked.join(", ")}) in an item of ${JSON.stringify(namespace)}`);
    }
  }

  async #delete(operation: PutOperation): Promise<void> {
    const memory = await this.#find(operation);
    if (!memory) {
      return;
    }
    try {
      await this.#client.erase({ ids: [memory.id] });
    } catch (error) {
      const someoneWasFirst = error instanceof NotFoundError;
      if (!someoneWasFirst) {
        throw error;
      }
    }
  }

  async #search(operation: SearchOperation): Promise<SearchItem[]> {
    const { filter = {}, limit = 10, offset = 0 } = operation;
    if (limit <= 0) {
      return [];
    }
    const passed: SearchItem[] = [];
    for await (const item of this.#candidates(operation, offset + limit)) {
      if (passesFilter(item.value, filter)) {
        passed.push(item);
      }
      if (passed.length >= offset + limit) {
        break;
      }
    }
    return passed.slice(offset);
  }

  /** Yields the items below a prefix: those that answer the query, best first, or else all, newest first. */
  async *#candidates({ namespacePrefix, query, filter }: SearchOperation, wanted: number): AsyncGenerator<SearchItem> {
    const below = await this.#below(namespacePrefix);
    if (!query?.trim()) {
      for await (const memory of this.#client.memories(below)) {
        yield this.#item(memory);
      }
      return;
    }
    const limit = filter ? maxResults : Math.min(wanted, maxResults);
    const { results } = await this.#client.recall(query, { ...below, tags: [...below.tags, indexedTag], limit });
    for (const result of results) {
      yield { ...this.#item(result), score: result.score };
    }
  }

  async #namespaces({ matchConditions = [], maxDepth, limit, offset }: ListNamespacesOperation): Promise<string[][]> {
    const prefix = matchConditions.find((condition) => condition.matchType === "prefix")?.path ?? [];
    const known = prefix.includes("*") ? prefix.slice(0, prefix.indexOf("*")) : prefix;
    const found = new Map<string, string[]>();
    for await (const memory of this.#client.memories(await this.#below(known))) {
      const namespace = this.#layout.namespace(memory);
      if (matchConditions.every((condition) => fitsCondition(namespace, condition))) {
        const cut = namespace.slice(0, maxDepth);
        found.set(JSON.stringify(cut), cut);
      }
    }
    const sorted = [...found.values()].sort((a, b) => a.join(":").localeCompare(b.join(":")));
    return sorted.slice(offset, offset + limit);
  }

  async #find({ namespace, key }: GetOperation): Promise<Memory | undefined> {
    const stored = await this.#layout.key(namespace, key);
    const [memory] = await this.#client.lookup([stored], { scope: this.#layout.scope(namespace) });
    return memory;
  }

  async #below(prefix: string[]): Promise<{ scope: string; subtree: true; tags: string[] }> {
    return { scope: this.#layout.scope(prefix), subtree: true, tags: [await this.#layout.tag(prefix)] };
  }

  #item(memory: Memory): Item {
    return {
      namespace: this.#layout.namespace(memory),
      key: memory.metadata?.item ?? memory.id,
      value: valueOf(memory.text),
      createdAt: new Date(createdAt(memory)),
      updatedAt: new Date(memory.at!),
    };
  }
}

/** A value that replaces another carries the time of the item's first put. */
function createdAt(memory: Memory): string {
  return memory.metadata?.created_at ?? memory.at!;
}
