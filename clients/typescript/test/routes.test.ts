// Uses every method against a real server, and then compares the routes that were reached with its OpenAPI document.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { generateTypes, typesFile } from "../scripts/openapi.js";
import { Client, type Memory, NotFoundError } from "../src/index.js";
import { startServer } from "./server.js";

/** These are a protocol between two stores, and of no use to a program that has none. */
const betweenStores = ["POST /v1/sync/pull", "POST /v1/sync/push"];

// Promotion needs a repository with docs, and serves only the server's own tenant.
const repository = mkdtempSync(join(tmpdir(), "loam-docs-"));
after(() => rmSync(repository, { recursive: true }));
execSync(
  "git init -qb main && mkdir docs && echo '# App' > docs/app.md && git add . && " +
    "git -c user.name=Test -c user.email=test@example.com commit -qm Start",
  { cwd: repository, env: { PATH: process.env.PATH, HOME: repository } },
);

const server = await startServer({ tenant: "own", lint: { targets: [{ scope: "app", repository, docs: "docs" }] } });
after(server.stop);

const reached = new Set<string>();

/** Returns a client for an admin of a new tenant. It notes each route that answers, and that no answer holds null. */
function connect(...flags: string[]): Client {
  return new Client({
    ...server.login("--user", "ana", "--role", "admin", ...flags),
    scope: "app",
    session: "trip",
    async fetch(url, options) {
      const response = await fetch(url, options);
      if (response.ok) {
        const path = new URL(url).pathname.replace(/(?<=memories\/)\w{12}/, "{id}");
        reached.add(`${options.method} ${path}`);
        assert.doesNotMatch(await response.clone().text(), /":\s*null/, "the types say that no field is null");
      }
      return response;
    },
  });
}

function texts(memories: Memory[]): string[] {
  return memories.map((memory) => memory.text);
}

test("an empty tenant has empty lists", async () => {
  const loam = connect();
  assert.deepEqual((await loam.page()).memories, []);
  assert.deepEqual((await loam.recall("anything")).results, []);
  assert.deepEqual((await loam.profile()).memories, []);
  assert.deepEqual((await loam.brief()).memories, []);
  assert.deepEqual((await loam.changes()).changes, []);
  assert.deepEqual((await loam.review()).items, []);
  assert.deepEqual((await loam.context()).messages, []);
  assert.deepEqual((await loam.snapshot()).turns, []);
  assert.deepEqual(await loam.lookup("nothing"), []);
  assert.deepEqual(await loam.related("nothing"), []);
  assert.deepEqual(await loam.audit(), []);
});

test("what is remembered can be read in every way", async () => {
  const loam = connect();
  const text = "We deploy on Tuesdays";
  const { memory } = await loam.remember(text, { key: "deploy", importance: 5, at: new Date("2026-01-05T10:00Z") });
  assert.deepEqual([memory.scope, memory.kind, memory.status], ["app", "fact", "active"]);
  assert.equal(memory.at, "2026-01-05T10:00:00Z");
  await loam.rememberAll([{ text: "I am vegan", tags: ["personal"], private: true }]);

  assert.deepEqual(texts((await loam.recall("when do we deploy?", { limit: 1 })).results), [text]);
  assert.equal((await loam.get(memory.id)).text, text);
  assert.deepEqual(texts(await loam.lookup("deploy")), [text]);
  assert.deepEqual(texts(await loam.related("We deploy on Tuesdays at noon")), [text]);
  assert.deepEqual(texts((await loam.profile()).memories), ["I am vegan"]);
  assert.ok(texts((await loam.brief({ budget: 500 })).memories).includes(text));
  assert.equal((await loam.changes({ since: new Date(0) })).changes.length, 2);
  assert.equal((await loam.stats()).memories, 2);
  assert.equal((await loam.markUsed(memory.id))[0].hits, 1);
  assert.deepEqual((await loam.set([memory.id], { add_tags: ["ops"] }))[0].tags, ["ops"]);
});

test("a fact can be revised in every way, and erased", async () => {
  const loam = connect();
  const { memory: first } = await loam.remember("The limit is 10");
  const { memory: second } = await loam.supersede(first.id, "The limit is 20", { reason: "raised" });
  assert.deepEqual(texts((await loam.history(second.id)).memories).sort(), ["The limit is 10", "The limit is 20"]);
  assert.equal((await loam.contest(second.id, { by: "ticket 7" })).status, "contested");
  assert.equal((await loam.resolve(second.id)).status, "active");
  assert.equal((await loam.retract(second.id, { reason: "wrong" }))[0].status, "retracted");
  assert.equal((await loam.restore(second.id)).status, "active");

  const { memory: fork } = await loam.fork(second.id, "On staging the limit is 5");
  const { memory: merged } = await loam.merge([second.id, fork.id], "The limit is 20, or 5 on staging");
  const { memory: last } = await loam.remember("There is no cap");
  assert.equal((await loam.supersedeBy(merged.id, { by: last.id })).id, last.id);
  assert.deepEqual(texts((await loam.page()).memories), ["There is no cap"]);

  await loam.erase({ ids: [last.id] });
  await assert.rejects(loam.get(last.id), NotFoundError);
  assert.ok((await loam.audit()).some((entry) => entry.id === last.id));
});

test("a review's items can be accepted or dismissed", async () => {
  for (const [settle, left] of [
    ["accept", 1],
    ["dismiss", 2],
  ] as const) {
    const loam = connect();
    await loam.remember("The build pipeline runs on CircleCI", { at: new Date("2026-01-05") });
    await loam.remember("The build pipeline moved to GitHub Actions", { at: new Date("2026-02-05") });
    assert.ok((await loam.upkeep()).jobs.length > 0);
    const { items } = await loam.review();
    await loam[settle](items[0].id);
    assert.deepEqual((await loam.review()).items, []);
    assert.equal((await loam.page()).memories.length, left);
  }
});

test("a conversation is kept, taken back, restored and cleared", async () => {
  const loam = connect();
  await loam.addTurn({ messages: [{ role: "user", content: "We land in Lisbon" }] });
  assert.equal((await loam.context("where?", { budget: 500 })).messages.at(-1)?.content, "We land in Lisbon");
  assert.ok((await loam.conversationTokens()) > 0);
  assert.equal((await loam.conversationHealth()).turns, 1);

  const snapshot = await loam.snapshot();
  assert.equal((await loam.takeBack()).content, "We land in Lisbon");
  await assert.rejects(loam.takeBack(), NotFoundError);
  await loam.restoreSnapshot(snapshot);
  assert.equal((await loam.conversationHealth()).turns, 1);
  assert.ok((await loam.clearConversation()) > 0);
  assert.deepEqual((await loam.snapshot()).turns, []);
});

test("a context's messages have the fields that their type promises", async () => {
  const loam = connect();
  const call = { id: "c1", function: { name: "weather", arguments: "{}" } };
  await loam.addTurn({
    messages: [
      { role: "developer", content: "Be brief" },
      { role: "user", content: [{ type: "text", text: "Rain?" }] },
      { role: "assistant", tool_calls: [call] },
      { role: "tool", tool_call_id: "c1", content: "No" },
    ],
  });
  assert.deepEqual((await loam.context()).messages, [
    { role: "system", content: "Be brief" },
    { role: "user", content: "Rain?" },
    { role: "assistant", content: "", tool_calls: [{ ...call, type: "function" }] },
    { role: "tool", tool_call_id: "c1", content: "No" },
  ]);
});

test("an export streams into an import", async () => {
  const from = connect();
  const to = connect();
  assert.equal((await from.import('{"text": "Café at nine"}\n{"text": "Tea at five"}\n')).created, 2);
  assert.equal((await to.import(await from.export(), { dry_run: true })).created, 2);
  assert.deepEqual((await to.page()).memories, []);
  await to.import(await from.export());
  assert.deepEqual(texts((await to.page()).memories).sort(), ["Café at nine", "Tea at five"]);
});

test("an admin looks after the store", async () => {
  const loam = connect("--tenant", "own");
  await loam.remember("We deploy on Tuesdays");
  assert.deepEqual((await loam.retain({ dry_run: true })).erased, []);
  assert.deepEqual((await loam.lint({ dry_run: true })).proposed, []);
  await loam.repair();
  const { memories, problems } = await loam.check();
  assert.deepEqual([memories, problems], [1, []]);
});

test("the tests above reached every route", async () => {
  const { paths } = await (await fetch(server.url + "/v1/openapi.json")).json();
  const routes = Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const missed = routes.filter((route) => !reached.has(route));
  assert.deepEqual(missed.sort(), betweenStores);
});

test("the types are those of the server's OpenAPI document", async () => {
  const current = readFileSync(typesFile, "utf8") === (await generateTypes(server.url));
  assert.ok(current, "src/openapi.ts is out of date; run `make build`, and `npm run generate` in clients/typescript");
});
