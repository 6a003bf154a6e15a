// Retries, timeouts, cancellation and streams, over real connections that fail.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { after, test } from "node:test";

import { Client, UnavailableError } from "../src/index.js";
import { forward, listen, relay } from "./listen.js";
import { startServer } from "./server.js";

const server = await startServer();
after(server.stop);

test("a write whose answers are lost is tried again with one key, and happens once", async (t) => {
  const keys: unknown[] = [];
  const proxy = await listen(t, async (request, response) => {
    const tries = keys.push(request.headers["idempotency-key"]);
    if (tries > 3) {
      return relay(request, response, server.url);
    }
    (await forward(request, server.url)).resume();
    if (tries === 1) {
      response.destroy();
    } else if (tries === 2) {
      response.writeHead(502).end("Bad Gateway");
    } else {
      response.end('{"memory": {');
    }
  });
  const loam = new Client({ ...server.login("--user", "ana"), server: proxy, retryFor: 30_000 });
  await loam.remember("It rained", { kind: "episode" });
  assert.deepEqual([keys.length, new Set(keys).size], [4, 1]);
  assert.equal((await loam.stats()).memories, 1);
  assert.notEqual(keys[4], keys[0]);
});

test("there is no new try after a refusal, a redirect, a long Retry-After or a stream", async (t) => {
  for (const [status, headers, call, name] of [
    [400, {}, (loam: Client) => loam.stats(), "InvalidError"],
    [302, { Location: "/v1/stats" }, (loam: Client) => loam.remember("Tea"), "InvalidError"],
    [429, { "Retry-After": "60" }, (loam: Client) => loam.stats(), "UnavailableError"],
    [503, {}, (loam: Client) => loam.import(new Blob(["Tea"]).stream()), "UnavailableError"],
  ] as const) {
    let tries = 0;
    const address = await listen(t, (_, response) => {
      tries++;
      response.writeHead(status, headers).end();
    });
    await assert.rejects(call(new Client({ server: address })), { name, status });
    assert.equal(tries, 1);
  }
});

test("a server that stalls or hangs up is unavailable", async (t) => {
  const silent = await listen(t, () => {});
  const halfway = await listen(t, (_, response) => response.write("{"));
  for (const address of [silent, halfway]) {
    const loam = new Client({ server: address, timeout: 50, retryFor: 0 });
    await assert.rejects(loam.stats(), { name: "UnavailableError", message: /did not answer within 50 ms/ });
  }
  const rude = await listen(t, (_, response) => response.destroy());
  await assert.rejects(new Client({ server: rude, retryFor: 100 }).stats(), /cannot reach the server at 127/);
});

test("a signal cancels a call before it starts, while it runs, and between tries", { timeout: 20_000 }, async (t) => {
  const reason = new Error("the user left");
  const running = new AbortController();
  const address = await listen(t, () => running.abort(reason));
  const loam = new Client({ server: address });
  await assert.rejects(loam.stats({ signal: AbortSignal.abort(reason) }), reason);
  assert.equal(running.signal.aborted, false);
  await assert.rejects(loam.recall("tea", { signal: running.signal }), reason);

  const busy = await listen(t, (_, response) => response.writeHead(429, { "Retry-After": "60" }).end());
  const patient = new Client({ server: busy, retryFor: Infinity });
  await assert.rejects(patient.stats({ signal: AbortSignal.timeout(200) }), { name: "TimeoutError" });
});

test("an import is sent before its stream ends", { timeout: 20_000 }, async (t) => {
  const events = new EventEmitter();
  const proxy = await listen(t, (request, response) => {
    request.once("data", () => events.emit("data"));
    return relay(request, response, server.url);
  });
  const source = new ReadableStream({
    async start(controller) {
      controller.enqueue(Buffer.from('{"text": "Café at nine"}\n'));
      await once(events, "data");
      controller.enqueue(Buffer.from('{"text": "Tea at five"}\n'));
      controller.close();
    },
  });
  const loam = new Client({ ...server.login("--user", "ana"), server: proxy });
  assert.equal((await loam.import(source)).created, 2);
});

test("a server that knows no dry run is never sent the file", async (t) => {
  const proxy = await listen(t, (request, response) => {
    request.url = request.url!.split("?")[0];
    return relay(request, response, server.url);
  });
  const loam = new Client({ ...server.login("--user", "ana"), server: proxy });
  await assert.rejects(loam.import('{"text": "Tea at five"}', { dry_run: true }), /too old for a dry run/);
  assert.equal((await loam.stats()).memories, 0);
});

test("an export arrives as it is made, and fails if it is cut short or cancelled", { timeout: 20_000 }, async (t) => {
  for (const cancelled of [false, true]) {
    const events = new EventEmitter();
    const address = await listen(t, (_, response) => {
      response.write("first\n");
      events.once("cut", () => response.destroy());
    });
    const controller = new AbortController();
    const stream = await new Client({ server: address }).export({ signal: controller.signal });
    const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
    assert.equal((await reader.read()).value, "first\n");
    if (cancelled) {
      controller.abort();
    } else {
      events.emit("cut");
    }
    await assert.rejects(reader.read(), cancelled ? { name: "AbortError" } : UnavailableError);
  }
});
