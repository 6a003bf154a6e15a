// The packed tarball, installed outside the checkout. It needs `npm run build` first.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { Client } from "../src/index.js";
import { listen, relay } from "./listen.js";
import { startServer } from "./server.js";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "loam-project-"));
const installed = join(project, "node_modules/loam-memory");
after(() => rmSync(project, { recursive: true, maxRetries: 10 }));

function run(command: string, args: string[]): string {
  return execFileSync(command, args, { cwd: project, encoding: "utf8" }).trim();
}

writeFileSync(join(project, "package.json"), '{"type": "module"}');
const tarball = run("npm", ["pack", "--silent", "--ignore-scripts", checkout]);
run("npm", ["install", "--silent", "--offline", "--no-audit", "./" + tarball]);

const server = await startServer();
after(server.stop);

test("the tarball has every file that it exports", () => {
  const { exports } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  const files = Object.values<object>(exports).flatMap(Object.values);
  const missing = files.filter((file) => !existsSync(join(installed, file)));
  assert.deepEqual(missing, []);
});

test("both adapters work from the tarball", () => {
  for (const name of ["ai", "zod", "@langchain"]) {
    symlinkSync(join(checkout, "node_modules", name), join(project, "node_modules", name));
  }
  const program = `
    import { Client } from "loam-memory";
    import { memoryTools } from "loam-memory/ai";
    import { LoamStore } from "loam-memory/langgraph";
    const loam = new Client({ ...${JSON.stringify(server.login("--user", "ana"))}, scope: "app" });
    const store = new LoamStore(loam);
    await store.put(["drinks"], "ana", { likes: "tea" });
    const { memory } = await memoryTools(loam).remember.execute({ text: "Ana is vegan" }, {});
    console.log(JSON.stringify([(await store.get(["drinks"], "ana")).value, memory.text]));`;
  const output = run(process.execPath, ["--input-type=module", "--eval", program]);
  assert.deepEqual(JSON.parse(output), [{ likes: "tea" }, "Ana is vegan"]);
});

test("the first example in the docs compiles, and remembers its user in another conversation", async (t) => {
  const page = readFileSync(join(checkout, "../../docs/typescript.md"), "utf8");
  writeFileSync(join(project, "assistant.ts"), /```ts\n(.*?)```/s.exec(page)![1]);
  for (const name of ["openai", "@types"]) {
    symlinkSync(join(checkout, "node_modules", name), join(project, "node_modules", name));
  }
  const tsc = join(checkout, "node_modules/.bin/tsc");
  run(tsc, ["--strict", "--module", "nodenext", "--types", "node", "--skipLibCheck", "assistant.ts"]);

  // This model answers with all that it was told.
  const model = await listen(t, async (request, response) => {
    const { messages } = JSON.parse(await text(request));
    const message = { role: "assistant", content: JSON.stringify(messages) };
    response.setHeader("Content-Type", "application/json").end(JSON.stringify({ choices: [{ message }] }));
  });

  const login = server.login("--agent", "assistant", "--service", "--role", "admin");
  const env = { LOAM_SERVER: login.server, LOAM_API_KEY: login.apiKey, OPENAI_BASE_URL: model, OPENAI_API_KEY: "none" };
  async function converse(line: string): Promise<string> {
    const running = promisify(execFile)(process.execPath, ["assistant.js"], { cwd: project, env });
    running.child.stdin!.end(line + "\n");
    return (await running).stdout;
  }
  assert.doesNotMatch(await converse("What shall I cook?"), /vegan/);
  await converse("I'm vegan");
  await new Client(login).upkeep(); // learning is a background job
  assert.match(await converse("What shall I cook?"), /I'm vegan/);
});

const skip = !process.env.CI && spawnSync("chromium", ["--version"]).error !== undefined && "Chromium is missing";

test("the client runs in a browser, which has none of Node's APIs", { skip, timeout: 60_000 }, async (t) => {
  const { apiKey } = server.login("--user", "ana");
  const page = `<!doctype html><meta charset="utf-8"><script type="module">
    async function use() {
      const { Client } = await import("/dist/index.js");
      const loam = new Client({ server: location.origin, apiKey: "${apiKey}", scope: "app/東京" });
      const { memory } = await loam.remember("We deploy on Tuesdays");
      const { results } = await loam.recall("deploy", { signal: new AbortController().signal });
      const { created } = await loam.import(new Blob(['{"text": "Tea at five"}']));
      const exported = await new Response(await loam.export()).text();
      const error = await loam.get("7hq2m4x9c1ab").catch((error) => error.name);
      return [typeof process, memory.scope, results[0].text, created, exported.includes("Tea at five"), error];
    }
    fetch("/result", { method: "POST", body: JSON.stringify(await use().catch(String)) });
  </script>`;

  const events = new EventEmitter();
  const site = await listen(t, async (request, response) => {
    const path = request.url!;
    if (path.startsWith("/v1/")) {
      await relay(request, response, server.url);
    } else if (path.startsWith("/dist/")) {
      response.setHeader("Content-Type", "text/javascript").end(readFileSync(join(installed, "dist", basename(path))));
    } else if (path === "/result") {
      events.emit("result", JSON.parse(await text(request)));
      response.end();
    } else {
      response.setHeader("Content-Type", "text/html").end(page);
    }
  });

  const offline = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  const flags = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    `--user-data-dir=${join(project, "browser")}`,
    ...offline,
  ];
  const browser = spawn("chromium", [...flags, site], {
    stdio: "ignore",
    env: { PATH: process.env.PATH, HOME: project },
  });
  const ended = once(browser, "exit");
  t.after(async () => {
    browser.kill();
    await ended;
  });
  const [result] = await once(events, "result");
  assert.deepEqual(result, ["undefined", "app/東京", "We deploy on Tuesdays", 1, true, "NotFoundError"]);
});
