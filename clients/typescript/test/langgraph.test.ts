import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { Annotation, type BaseStore, InMemoryStore, type Item, START, StateGraph } from "@langchain/langgraph";

import { Client, ForbiddenError } from "../src/index.js";
import { LoamStore } from "../src/langgraph.js";
import { startServer } from "./server.js";

const server = await startServer();
after(server.stop);

function setup() {
  const loam = new Client(server.login("--user", "ana"));
  return { loam, store: new LoamStore(loam) };
}

const keys = (items: Item[]) => items.map((item) => item.key);
const untimed = (item: Item | null) => item && { namespace: item.namespace, key: item.key, value: item.value };

test("a graph remembers across runs", async () => {
  const { store } = setup();
  const graph = new StateGraph(Annotation.Root({ said: Annotation<string>, known: Annotation<string[]> }))
    .addNode("note", async ({ said }, { store }) => {
      const found = await store!.search(["ana"], { query: said });
      await store!.put(["ana", "notes"], said, { text: said });
      return { known: found.map((item) => item.value.text) };
    })
    .addEdge(START, "note")
    .compile({ store });
  assert.deepEqual((await graph.invoke({ said: "Trip:\nLisbon in May" })).known, []);
  assert.deepEqual((await graph.invoke({ said: "lisbon?" })).known, ["Trip:\nLisbon in May"]);
});

test("random operations give what InMemoryStore gives", async () => {
  let seed = 1;
  function pick<T>(choices: T[]): T {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  }
  const namespaces = [["a"], ["a", "b"], ["a", "b", "c"], ["ab", "c"], ["A"], ["a/b"], ["a%2Fb"], [" a", "é\n", "c"]];
  const names = ["k", " k", "", "password", "k".repeat(2000)];
  const fields = [0, 1, 2.5, "1", "tea", "Tea", 'x\n\t\r\\n"\0😀 ', null, true, [1], { odd: 1 }];
  const operators = ["$eq", "$ne", "$gt", "$gte", "$lt", "$lte", "$in", "$nin", "$unknown"];
  const paths = [undefined, [], ["a"], ["*", "b"], ["c"], ["b", "*"]];

  const { store } = setup();
  const model = new InMemoryStore();
  async function agree(what: unknown, ask: (store: BaseStore) => Promise<unknown>) {
    assert.deepEqual(await ask(store), await ask(model), JSON.stringify(what));
  }
  // InMemoryStore goes on listing a namespace that has been emptied, so none is.
  for (const namespace of namespaces) {
    await agree(namespace, (s) => s.put(namespace, "kept", {}));
  }
  for (let round = 0; round < 60; round++) {
    const [namespace, key] = [pick(namespaces), pick(names)];
    const value = pick([null, { n: pick(fields) }, { n: pick(fields) }, { n: pick(fields), m: pick(fields) }]);
    await agree([namespace, key, value], (s) => s.batch([{ namespace, key, value }]));
    await agree([namespace, key], async (s) => untimed(await s.get(namespace, key)));

    const prefix = namespace.slice(0, pick([0, 0, 1, 2]));
    const wanted = structuredClone(pick(fields));
    const filter = pick([undefined, { n: wanted }, { n: { [operators[round % operators.length]]: wanted } }]);
    await agree([prefix, filter], async (s) => {
      const found = await s.search(prefix, { filter, limit: 99 });
      return found.map((item) => JSON.stringify(untimed(item))).sort();
    });

    const page = { offset: pick([0, 0, 1]), limit: pick([0, 2, 99, 99]) };
    await agree([prefix, filter, page], async (s) => (await s.search(prefix, { filter, ...page })).length);
    const listing = { prefix: pick(paths), suffix: pick(paths), maxDepth: pick([undefined, 1, 2]), ...page };
    await agree(listing, (s) => s.listNamespaces(listing));
  }
});

test("an item is stored in the format that the Python store is held to", async () => {
  for (const example of JSON.parse(readFileSync(new URL("langgraph-format.json", import.meta.url), "utf8"))) {
    const { namespace, key, value } = example;
    const { loam } = setup();
    const store = new LoamStore(loam, example.store);
    await store.put(namespace, key, value);
    const [memory] = (await loam.page({ scope: "/", subtree: true })).memories;
    const stored = { scope: memory.scope, key: memory.key, tags: memory.tags?.sort(), text: memory.text };
    assert.deepEqual(stored, example.stored);
    assert.deepEqual((await store.search(namespace)).map(untimed), [{ namespace, key, value }]);
  }
});

test("a put keeps the history and the time of creation, and a delete erases them", async () => {
  const { loam, store } = setup();
  await store.put(["a"], "k", { n: 1 });
  const first = await store.get(["a"], "k");
  await store.put(["a"], "k", { n: 2 });
  await store.put(["a"], "k", { n: 3 });
  const last = await store.get(["a"], "k");
  assert.deepEqual(last!.createdAt, first!.createdAt);
  assert.ok(last!.updatedAt > first!.updatedAt);

  const [current] = (await loam.page({ scope: "langgraph/a" })).memories;
  const versions = (await loam.history(current.id)).memories.map((memory) => memory.text);
  assert.deepEqual(versions.sort(), ['{"n": 1}', '{"n": 2}', '{"n": 3}']);
  await store.delete(["a"], "k");
  assert.equal((await loam.stats()).memories, 0);
});

test("a query is filtered before it is paged, and misses ancestors and unindexed items", async () => {
  const { store } = setup();
  await store.put(["a"], "above", { text: "green tea", odd: 1 });
  for (let n = 0; n < 8; n++) {
    await store.put(["a", "b"], `k${n}`, { text: "green tea", odd: n % 2 });
  }
  await store.put(["a", "b"], "k7", { text: "green tea", odd: 1 }, false);
  const page = (offset: number) => store.search(["a", "b"], { query: "tea", filter: { odd: 1 }, limit: 2, offset });
  const found = [...(await page(0)), ...(await page(2))];
  assert.deepEqual(keys(found).sort(), ["k1", "k3", "k5"]);
  assert.ok(found[0].score! > 0);
  assert.deepEqual(keys(await store.search(["a", "b"], { limit: 2 })), ["k7", "k6"]);
});

test("a secret is masked with a warning, and a text that is not JSON is still returned", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const { loam, store } = setup();
  await store.put(["a"], "k", { password: "hunter2-Xk29", n: 1 });
  assert.deepEqual((await store.get(["a"], "k"))!.value, { password: "[REDACTED]", n: 1 });
  assert.match(warn.mock.calls[0].arguments[0], /masked/);

  const [memory] = (await loam.page({ scope: "langgraph/a" })).memories;
  await loam.supersede(memory.id, "Plain words");
  assert.deepEqual((await store.get(["a"], "k"))!.value, { text: "Plain words" });
});

test("items are private unless shared", async () => {
  const app = new Client({ ...server.login("--service"), shared: true });
  const storeOf = (user: string, isPrivate: boolean) => new LoamStore(app.using({ user }), { private: isPrivate });
  await storeOf("ana", true).put(["a"], "mine", {});
  await storeOf("ana", false).put(["a"], "ours", {});
  assert.deepEqual(keys(await storeOf("bo", true).search([])), []);
  assert.deepEqual(keys(await storeOf("bo", false).search([])), ["ours"]);
  await assert.rejects(storeOf("bo", false).delete(["a"], "ours"), ForbiddenError);
});
