import assert from "node:assert/strict";
import { after, test } from "node:test";

import { APICallError, generateText, type ModelMessage, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { z } from "zod";

import { memoryMiddleware, type MemoryOptions, memoryTools } from "../src/ai.js";
import { Client, LoamError, UnavailableError } from "../src/index.js";
import { startServer } from "./server.js";

const server = await startServer();
after(server.stop);

const login = (options = {}) => new Client({ ...server.login("--user", "ana"), session: "trip", ...options });

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const say = (text: string) => [{ type: "text", text }];
const call = (toolCallId: string, toolName: string, input: object) => [
  { type: "tool-call", toolCallId, toolName, input: JSON.stringify(input) },
];
const tools = {
  weather: tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => `Sun in ${city}` }),
};

function overloaded() {
  const responseHeaders = { "retry-after-ms": "1" };
  return new APICallError({ message: "busy", url: "", requestBodyValues: {}, statusCode: 529, responseHeaders });
}

/** Returns a model with memory that gives these replies in order, and the prompts that it was given, as lines. */
function scripted(loam: Client, replies: unknown[], options?: MemoryOptions) {
  const prompts: string[][] = [];
  async function answer({ prompt }) {
    prompts.push(prompt.map(({ role, content }) => `${role}: ${content.map?.(describe).join(" ") ?? content}`));
    const content = replies.shift();
    if (content instanceof Error) {
      throw content;
    }
    const unified = content.some((part) => part.type === "tool-call") ? "tool-calls" : "stop";
    return { content, finishReason: { unified }, usage, warnings: [] };
  }
  async function doStream(params) {
    const { content, finishReason } = await answer(params);
    const parts = [...content.flatMap(streamed), { type: "finish", finishReason, usage }];
    return { stream: convertArrayToReadableStream(parts) };
  }
  const model = new MockLanguageModelV4({ doGenerate: answer, doStream });
  return { model: wrapLanguageModel({ model, middleware: memoryMiddleware(loam, options) }), prompts };
}

function describe(part) {
  const value = part.input ?? part.output?.value;
  return part.text ?? `${part.toolCallId} ${part.toolName} ${JSON.stringify(value)}`;
}

function streamed(part) {
  if (part.type !== "text") {
    return [part];
  }
  const deltas = [...part.text].map((delta) => ({ type: "text-delta", id: "t", delta }));
  return [{ type: "text-start", id: "t" }, ...deltas, { type: "text-end", id: "t" }];
}

/** Returns the stored conversation: for each turn, what its messages say. */
async function stored(loam: Client) {
  const { turns } = await loam.snapshot();
  return turns.map((turn) => turn.messages.map((message) => message.content || message.tool_calls?.[0].id));
}

const ways = {
  generated: async (options) => (await generateText(options)).text,
  streamed: async (options) => await streamText(options).text,
};

for (const [way, ask] of Object.entries(ways)) {
  test(`${way}: a later conversation has the profile and what was said`, async () => {
    const loam = login();
    await ask({ ...scripted(loam, [say("Noted.")]), prompt: "I'm vegan. The ferry to Madeira leaves on 3 May." });
    await learned(loam);

    const { model, prompts } = scripted(loam.using({ session: "later" }), [say("3 May")]);
    assert.equal(await ask({ model, instructions: "Be brief", prompt: "When is the Madeira ferry?" }), "3 May");
    const expected = /^system: Be brief\|system: What the user.*I'm vegan.*\|system: From memory.*3 May.*\|user: When/s;
    assert.match(prompts[0].join("|"), expected);
  });

  test(`${way}: a tool loop is one turn, with each message once in the store and in each prompt`, async () => {
    const loam = login();
    const calls = [...call("c1", "weather", { city: "Faro" }), ...call("c2", "weather", { city: "Porto" })];
    const replies = [say("Hello"), calls, call("c3", "weather", { city: "Beja" }), say("Sunny"), say("Bye")];
    const { model, prompts } = scripted(loam, replies);
    for (const prompt of ["Hi", "Weather?", "Thanks"]) {
      await ask({ model, tools, prompt, stopWhen: stepCountIs(5) });
    }
    const loop = [
      "user: Hi",
      "assistant: Hello",
      "user: Weather?",
      'assistant: c1 weather {"city":"Faro"} c2 weather {"city":"Porto"}',
      'tool: c1 weather "Sun in Faro" c2 weather "Sun in Porto"',
      'assistant: c3 weather {"city":"Beja"}',
      'tool: c3 weather "Sun in Beja"',
    ];
    assert.deepEqual(prompts.slice(3), [loop, [...loop, "assistant: Sunny", "user: Thanks"]]);
    assert.deepEqual(await stored(loam), [
      ["Hi", "Hello"],
      ["Weather?", "c1", "Sun in Faro", "Sun in Porto", "c3", "Sun in Beja", "Sunny"],
      ["Thanks", "Bye"],
    ]);
  });

  test(`${way}: a history that is sent again is not doubled, and a repeated answer is kept`, async () => {
    const loam = login();
    const messages: ModelMessage[] = [];
    const { model, prompts } = scripted(loam, [say("Sure?"), say("Sure?"), say("Done")]);
    for (let i = 0; i < 3; i++) {
      messages.push({ role: "user", content: "yes" });
      messages.push({ role: "assistant", content: await ask({ model, messages }) });
    }
    assert.deepEqual(prompts[2], ["user: yes", "assistant: Sure?", "user: yes", "assistant: Sure?", "user: yes"]);
    assert.deepEqual((await stored(loam)).flat(), ["yes", "Sure?", "yes", "Sure?", "yes", "Done"]);
  });

  test(`${way}: a call that the SDK retries is stored once`, async () => {
    const loam = login();
    await ask({ ...scripted(loam, [overloaded(), say("Hello")]), prompt: "Hi" });
    assert.deepEqual(await stored(loam), [["Hi", "Hello"]]);
  });

  test(`${way}: the model answers while the server is down`, async () => {
    const stopped = await startServer();
    await stopped.stop();
    const loam = new Client({ server: stopped.url, user: "ana", session: "trip", retryFor: 0 });
    const failures: unknown[] = [];
    const onError = (error, during) => failures.push([error instanceof UnavailableError, during]);
    assert.equal(await ask({ ...scripted(loam, [say("Hello")], { onError }), prompt: "Hi" }), "Hello");
    assert.deepEqual(failures, [
      [true, "context"],
      [true, "store"],
    ]);
  });
}

/** Waits for the background job that learns from a turn. */
async function learned(loam: Client) {
  const signal = AbortSignal.timeout(10_000);
  while ((await loam.profile({ signal })).memories.length === 0) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

test("a tool's result that comes in a later request joins its turn", async () => {
  const loam = login();
  await generateText({ ...scripted(loam, [say("Hello")]), prompt: "Hi" });
  const messages: ModelMessage[] = [{ role: "user", content: "Weather?" }];
  const first = await generateText({ ...scripted(loam, [call("c1", "weather", { city: "Faro" })]), tools, messages });

  const { model, prompts } = scripted(loam, [say("Sunny")]);
  await generateText({ model, tools, messages: [...messages, ...first.responseMessages] });
  assert.deepEqual(prompts[0].slice(0, 4), [
    "user: Hi",
    "assistant: Hello",
    "user: Weather?",
    'assistant: c1 weather {"city":"Faro"}',
  ]);
  assert.equal(prompts[0].length, 5);
  assert.deepEqual((await stored(loam))[1], ["Weather?", "c1", "Sun in Faro", "Sunny"]);
});

test("a call that never got its result comes back as text", async () => {
  const { model, prompts } = scripted(login(), [call("c1", "weather", { city: "Faro" }), say("Bye")]);
  await generateText({ model, tools, prompt: "Weather?" });
  await generateText({ model, tools, prompt: "Thanks" });
  assert.deepEqual(prompts[1], [
    "user: Weather?",
    'assistant: weather({"city":"Faro"}): [result unknown]',
    "user: Thanks",
  ]);
});

test("a stream that is aborted or fails stores nothing, and one that recovers stores its last try", async () => {
  const loam = login();
  const broken = [...say("Hal"), { type: "error", error: overloaded() }];
  const { model } = scripted(loam, [say("A long answer. ".repeat(50)), broken, broken, say("Whole")]);
  const abort = new AbortController();
  for await (const text of streamText({ model, prompt: "One", abortSignal: abort.signal }).textStream) {
    abort.abort(new DOMException(`stopped at ${text}`, "AbortError"));
  }
  await streamText({ model, prompt: "Two", onError() {} }).consumeStream();
  await streamText({ model, prompt: "Three", streamRetries: 1, onError() {} }).consumeStream();
  assert.deepEqual(await stored(loam), [["Three", "Whole"]]);
});

test("an answer that arrives after an abort is not stored", async () => {
  const loam = login();
  const abort = new AbortController();
  async function doGenerate() {
    abort.abort();
    return { content: say("Too late"), finishReason: { unified: "stop" }, usage, warnings: [] };
  }
  const model = wrapLanguageModel({
    model: new MockLanguageModelV4({ doGenerate }),
    middleware: memoryMiddleware(loam),
  });
  await Promise.allSettled([generateText({ model, prompt: "Hi", abortSignal: abort.signal })]);
  assert.ok(abort.signal.aborted);
  assert.deepEqual(await stored(loam), []);
});

test("`history` overrides the guess of who supplies the latest turns", async () => {
  const loam = login();
  await generateText({ ...scripted(loam, [say("Hello")]), prompt: "Hi" });
  const caller = scripted(loam, [say("Hey")], { history: "caller" });
  await generateText({ model: caller.model, prompt: "Hi" });
  assert.deepEqual(caller.prompts, [["user: Hi"]]);

  const { model, prompts } = scripted(loam, [say("Bye")], { history: "loam" });
  const messages = ["user", "assistant", "user"].map((role) => ({ role, content: "ok" })) as ModelMessage[];
  await generateText({ model, messages });
  assert.deepEqual(prompts[0].slice(0, 2), ["user: Hi", "assistant: Hello"]);
});

test("a file is stored as a mark, a prefill with its question, and reasoning not at all", async () => {
  const loam = login();
  const file = { type: "file", data: new Uint8Array(1), mediaType: "image/png", filename: "map.png" } as const;
  const messages: ModelMessage[] = [
    { role: "user", content: [{ type: "text", text: "Where?" }, file] },
    { role: "assistant", content: "It is" },
  ];
  await generateText({ ...scripted(loam, [[{ type: "reasoning", text: "Hmm" }, ...say("Faro")]]), messages });
  assert.deepEqual(await stored(loam), [["Where?\n[file: map.png]", "It is", "Faro"]]);
});

test("a client with no session fails before the model is called", async () => {
  const { model, prompts } = scripted(new Client(server.login("--user", "ana")), [say("Hello")]);
  const namesTheSession = (error) => error instanceof LoamError && /session/.test(error.message);
  await assert.rejects(generateText({ model, prompt: "Hi" }), namesTheSession);
  assert.deepEqual(prompts, []);
});

test("a model keeps its memory with the tools, whose results are not stored again", async () => {
  const loam = login({ scope: "app" });
  const { memory: tea } = await loam.remember("Ana drinks tea", { private: true });
  const { memory: cat } = await loam.remember("Ana has a cat", { private: true });
  const steps = [
    call("c1", "remember", { text: "Ana lives in Lyon", scope: "elsewhere", private: false }),
    call("c2", "recall", { query: "tea" }),
    call("c3", "mark_used", { ids: [tea.id] }),
    call("c4", "revise", { action: "supersede", id: tea.id, text: "Ana drinks coffee", reason: "She said so" }),
    call("c5", "revise", { action: "retract", id: cat.id, text: "Ana has a dog", reason: "Wrong" }),
    call("c6", "revise", { action: "retract", id: cat.id, reason: "Wrong" }),
    call("c7", "inspect", { id: tea.id }),
  ];
  const { model, prompts } = scripted(loam, [...steps, say("Done")]);
  await generateText({ model, tools: memoryTools(loam), prompt: "Tidy up", stopWhen: stepCountIs(9) });

  const results = prompts[7].filter((line) => line.startsWith("tool: "));
  assert.match(results[1], /Ana drinks tea/);
  assert.match(results[4], /retract takes neither/);
  assert.match(results[6], /Ana drinks coffee/);
  assert.equal((await loam.get(tea.id)).hits, 1);
  const facts = (await loam.page({ scope: "/", subtree: true, kinds: ["fact"] })).memories;
  assert.deepEqual(facts.map((fact) => [fact.text, fact.scope, fact.private]).sort(), [
    ["Ana drinks coffee", "app", true],
    ["Ana lives in Lyon", "app", true],
  ]);
  assert.doesNotMatch(JSON.stringify(await stored(loam)), /drinks tea/);
  assert.doesNotMatch(results[1], /query/, "a recall found its own call");
  assert.doesNotMatch(JSON.stringify(await loam.recall("memories not kept here")), /not kept here/);
});
