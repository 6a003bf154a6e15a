/**
 * How a LangGraph item is kept in Loam. This is a stored format, which the Python store shares: its module
 * `loam_memory.langgraph` gives the reasons, and test/langgraph-format.json holds both to it.
 */

import type { Item } from "@langchain/langgraph";

import type { Memory } from "./types.js";

/** The tag of an item that a query may find. */
export const indexedTag = "indexed";

/** The scopes, keys and tags of one store's items. */
export class Layout {
  readonly #root: string[];
  readonly #private: boolean;

  constructor(scope: string, isPrivate: boolean) {
    this.#root = scope
      .split("/")
      .map((segment) => segment.trim())
      .filter(Boolean);
    this.#private = isPrivate;
  }

  scope(namespace: string[]): string {
    const labels = namespace.map((label) => label.replace(/[%/\p{White_Space}\p{Cc}]/gu, encodeURIComponent));
    return [...this.#root, ...labels].join("/") || "/";
  }

  namespace(memory: Memory): string[] {
    return memory.scope.split("/").slice(this.#root.length).map(decodeURIComponent);
  }

  async key(namespace: string[], key: string): Promise<string> {
    return "item-" + (await this.#digest(namespace, key));
  }

  /** Returns the tag that every item at or below a prefix has. */
  async tag(prefix: string[]): Promise<string> {
    return "in-" + (await this.#digest(prefix));
  }

  async #digest(...parts: unknown[]): Promise<string> {
    const escape = (unit: string) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0");
    const ascii = spacedJSON([this.#root, this.#private, ...parts]).replace(/[^ -~]/g, escape);
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(ascii));
    return Array.from(new Uint8Array(digest, 0, 16), (byte) => byte.toString(16).padStart(2, "0")).join("");
  }
}

/** Line breaks and tabs stay unescaped, or recall would join their letter to the next word. */
export function textOf(value: Item["value"]): string {
  const plain: Record<string, string> = { "\\n": "\n", "\\t": "\t" };
  return spacedJSON(value).replace(/\\./g, (escape) => plain[escape] ?? escape);
}

/** A mask, or a revision made outside the store, can leave a text that is not a JSON object. */
export function valueOf(text: string): Item["value"] {
  return parseObject(text) ?? parseObject(text.replaceAll("\n", "\\n").replaceAll("\t", "\\t")) ?? { text };
}

function parseObject(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Returns JSON as Python writes it: on one line, with a space after each comma and colon. */
function spacedJSON(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
}
