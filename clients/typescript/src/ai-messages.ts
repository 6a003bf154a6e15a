/** Between the AI SDK's prompts and Loam's chat messages. */

import type { LanguageModelMiddleware } from "ai";

import type { Message as AnyMessage, ToolCall } from "./types.js";

type WrapGenerate = NonNullable<LanguageModelMiddleware["wrapGenerate"]>;
type ToolOutput = Extract<PromptPart, { type: "tool-result" }>["output"];
type PromptPart = Exclude<PromptMessage["content"], string>[number];

/** The server accepts a list of parts as content too, but always answers with text. */
export type Message = AnyMessage & { content?: string };
export type Call = Parameters<WrapGenerate>[0]["params"];
export type PromptMessage = Call["prompt"][number];
export type Generated = Awaited<ReturnType<WrapGenerate>>;

/** Marks a tool's output as a copy of memories. Stored again, it would outlive their correction or erasure. */
export const copyOfMemories = { loam: { copy: true } };

/** Returns a message of a prompt as Loam's messages. The app's instructions are no part of the conversation. */
export function toLoam(message: PromptMessage): Message[] {
  switch (message.role) {
    case "system":
      return [];
    case "user":
    case "assistant":
      return [{ role: message.role, content: textOf(message.content) }];
    case "tool":
      return message.content
        .filter((part) => part.type === "tool-result")
        .map((part) => ({ role: "tool", tool_call_id: part.toolCallId, content: outputText(part.output) }));
  }
}

/** Returns what a model answered: its text, and its calls of the app's tools. */
export function replyOf(content: Generated["content"]): Message {
  let text = "";
  const calls: ToolCall[] = [];
  for (const part of content) {
    if (part.type === "text") {
      text += part.text;
    } else if (part.type === "tool-call" && !part.providerExecuted) {
      calls.push({ id: part.toolCallId, function: { name: part.toolName, arguments: part.input } });
    }
  }
  return { role: "assistant", content: text, tool_calls: calls };
}

/** Returns the messages of a context in the form of a prompt. */
export function fromLoam(messages: Message[]): PromptMessage[] {
  const prompt: PromptMessage[] = [];
  const toolNames = new Map<string, string>();
  for (const message of withoutWaitingCalls(messages)) {
    const text = message.content ?? "";
    const said = text.trim() === "" ? [] : [{ type: "text" as const, text }]; // model services refuse a blank text
    if (message.role === "tool") {
      const toolCallId = message.tool_call_id ?? "";
      const toolName = toolNames.get(toolCallId) ?? "";
      const result = { type: "tool-result", toolCallId, toolName, output: { type: "text", value: text } } as const;
      const previous = prompt.at(-1);
      if (previous?.role === "tool") {
        previous.content.push(result);
      } else {
        prompt.push({ role: "tool", content: [result] });
      }
    } else if (message.role === "assistant") {
      const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: input } }) => {
        toolNames.set(id, name);
        return { type: "tool-call" as const, toolCallId: id, toolName: name, input: parseInput(input) };
      });
      prompt.push({ role: "assistant", content: [...said, ...calls] });
    } else if (message.role === "user") {
      prompt.push({ role: "user", content: said });
    } else {
      prompt.push({ role: "system", content: text });
    }
  }
  return prompt.filter((message) => message.content.length > 0);
}

/** A context may end in calls that have no results. Model services refuse a new question after those, so they become text. */
function withoutWaitingCalls(messages: Message[]): Message[] {
  const last = messages.findLastIndex((message) => message.role !== "tool");
  const calls = messages[last]?.tool_calls ?? [];
  const results = messages.slice(last + 1);
  const resultOf = (call: ToolCall) => results.find((result) => result.tool_call_id === call.id);
  if (calls.every(resultOf)) {
    return messages;
  }
  const lines = calls.map(
    (call) => `${call.function.name}(${call.function.arguments}): ${resultOf(call)?.content ?? "[result unknown]"}`,
  );
  const content = [messages[last]?.content, ...lines].filter(Boolean).join("\n");
  return [...messages.slice(0, last), { role: "assistant", content }];
}

/** A mask or a cut can leave arguments that are not JSON. */
function parseInput(input: string): unknown {
  try {
    return JSON.parse(input || "{}");
  } catch {
    return { text: input };
  }
}

/** Stands in for a copy of memories. The server knows this text, and never recalls it. */
const memoriesLeftOut = "[memories, not kept here]";

function outputText(output: ToolOutput): string {
  switch (output.type) {
    case "text":
    case "error-text":
      return output.value;
    case "json":
    case "error-json":
      return output.providerOptions?.loam?.copy ? memoriesLeftOut : JSON.stringify(output.value);
    case "execution-denied":
      return `[denied] ${output.reason ?? ""}`.trim();
    case "content":
      return textOf(output.value);
  }
}

/** Loam holds only text, so a mark stands in for a file. */
function textOf(parts: { type: string; text?: string; filename?: string; mediaType?: string }[]): string {
  return parts
    .filter((part) => part.type === "text" || part.type === "file")
    .map((part) => part.text ?? `[file: ${part.filename ?? part.mediaType ?? ""}]`)
    .join("\n");
}
