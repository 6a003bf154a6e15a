import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as sdk from "../src/index.js";
import { Client, InvalidError } from "../src/index.js";
import { startServer } from "./server.js";

const server = await startServer();
after(server.stop);

async function listed(loam: Client, filter?: sdk.Filter): Promise<string[]> {
  const texts = [];
  for await (const memory of loam.memories(filter)) {
    texts.push(memory.text);
  }
  return texts;
}

test("memories fetches each page only when it is needed", async () => {
  let requests = 0;
  const login = server.login("--user", "ana");
  const drafts = Array.from({ length: 501 }, (_, n) => ({ text: `Turn ${n}`, kind: "episode" }));
  await new Client(login).rememberAll(drafts);
  const loam = new Client({
    ...login,
    fetch(url, options) {
      requests++;
      return fetch(url, options);
    },
  });
  await loam.memories().next();
  assert.equal(requests, 1);
  assert.equal(new Set(await listed(loam)).size, 501);
  assert.equal(requests, 3);
});

test("recall and listing filter by metadata before the limit", async () => {
  const loam = new Client(server.login("--user", "ana"));
  const metadata = { team: "a=b, c&d é", region: "eu" };
  await loam.rememberAll([
    { text: "The old invoices are kept in the archive room", metadata, tags: ["a,b", "c"] },
    { text: "Invoices, invoices", metadata: { region: "eu" }, tags: ["c"] },
    { text: "Invoices are due" },
  ]);
  const wanted = ["The old invoices are kept in the archive room"];
  const { results } = await loam.recall("invoices", { metadata, limit: 1 });
  const { memories } = await loam.page({ metadata, limit: 1 });
  assert.deepEqual([results[0].text], wanted);
  assert.deepEqual([memories[0].text], wanted);
  assert.deepEqual(await listed(loam, { metadata }), wanted);
  assert.deepEqual(await listed(loam, { tags: ["a,b", "c"] }), wanted);
  assert.deepEqual(await listed(loam, { metadata: { region: "us" } }), []);
});

test("using changes who is calling, and leaves the first client as it was", async () => {
  const app = new Client({ ...server.login("--agent", "app", "--service"), scope: "app/東京" });
  const zoe = app.using({ user: "zoë" });
  const { memory } = await zoe.using({ session: "s1" }).remember("I like tea", { private: true });
  assert.deepEqual([memory.user, memory.scope, memory.session], ["zoë", "app/東京", "s1"]);
  assert.deepEqual(await listed(zoe), ["I like tea"]);
  assert.deepEqual(await listed(zoe.using({ user: "bo" })), []);
  assert.deepEqual(await listed(app), []);
});

test("each kind of refusal has its own error", async () => {
  const loam = new Client(server.login("--user", "ana"));
  const reader = new Client(server.login("--user", "ana", "--role", "reader"));
  const stranger = new Client({ server: server.url, apiKey: "loam_wrong" });
  const { memory } = await loam.remember("It rained", { kind: "episode" });
  const once = loam.using({ idempotencyKey: "order-17" });
  await once.remember("One thing");

  for (const [call, Kind, status] of [
    [() => loam.remember(""), sdk.InvalidError, 400],
    [() => stranger.stats(), sdk.IdentityRequiredError, 401],
    [() => reader.remember("No"), sdk.ForbiddenError, 403],
    [() => loam.get("7hq2m4x9c1ab"), sdk.NotFoundError, 404],
    [() => once.remember("Another thing"), sdk.ConflictError, 409],
    [() => loam.supersede(memory.id, "It snowed"), sdk.ImmutableError, 409],
    [() => loam.remember("a ".repeat(1 << 20)), sdk.TooLargeError, 413],
    [() => loam.remember("a".repeat(32 << 20)), sdk.TooLargeError, undefined],
    [() => stranger.export(), sdk.IdentityRequiredError, 401],
  ] as const) {
    await assert.rejects(call, (error) => {
      assert.ok(error instanceof Kind && error instanceof sdk.LoamError, `${error} is no ${Kind.name}`);
      assert.deepEqual([error.name, error.status], [Kind.name, status]);
      return true;
    });
  }
});

test("an id that is no id never reaches another route", async () => {
  const loam = new Client(server.login("--user", "ana"));
  for (const id of ["", ".", "..", "../stats", "a?b", "$'"]) {
    await assert.rejects(loam.get(id), (error) => error instanceof InvalidError || error instanceof sdk.NotFoundError);
  }
});

test("what would be lost on the way is refused", async () => {
  const loam = new Client(server.login("--user", "ana"));
  for (const caller of [{ user: undefined }, { user: "" }, { user: " ana" }, { user: "a\nb" }, { usr: "ana" }]) {
    assert.throws(() => loam.using(caller), InvalidError);
    assert.throws(() => new Client({ server: server.url, ...caller }), InvalidError);
  }
  for (const address of [undefined, "localhost:7437", "http://ana:secret@127.0.0.1", "http://127.0.0.1?a=b"]) {
    assert.throws(() => new Client({ server: address }), /no valid server address/);
  }
  assert.throws(() => new Client({ server: server.url, timeout: 0 }), InvalidError);

  for (const filter of [
    { limit: NaN },
    { after: new Date("never") },
    { tags: ["\ud800"] },
    { metadata: { "a=b": "c" } },
    { metadata: { team: undefined as never } },
  ]) {
    await assert.rejects(loam.page(filter), InvalidError);
    await assert.rejects(loam.recall("tea", filter), InvalidError);
  }
});
