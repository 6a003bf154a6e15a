// A real `loam serve` on loopback, with a home of its own.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const binary = resolve(process.env.LOAM_BINARY ?? fileURLToPath(new URL("../../../bin/loam", import.meta.url)));

// No test may reach a developer's own server, or send traces anywhere.
for (const name of Object.keys(process.env)) {
  if (/^(LOAM_SERVER$|LOAM_API_KEY$|LANGCHAIN_|LANGSMITH_|OPENAI_|AI_GATEWAY_)/.test(name)) {
    delete process.env[name];
  }
}

export interface Server {
  url: string;
  /** Returns a client's options for a new, empty tenant. The flags go to `loam keys create`. */
  login(...flags: string[]): { server: string; apiKey: string };
  stop(): Promise<void>;
}

/** Starts a server. A test file calls `const server = await startServer()` and then `after(server.stop)`. */
export async function startServer(config?: object): Promise<Server> {
  const home = mkdtempSync(join(tmpdir(), "loam-"));
  const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, LOAM_HOME: join(home, "loam") } };
  if (config) {
    mkdirSync(options.env.LOAM_HOME, { mode: 0o700 });
    writeFileSync(join(options.env.LOAM_HOME, "config.yaml"), JSON.stringify(config));
  }
  const child = spawn(binary, ["serve", "--addr", "127.0.0.1:0", "--rate", "0"], options);
  process.once("exit", () => child.kill());

  const url = await new Promise<string>((resolve, reject) => {
    let log = "";
    function read(chunk: Buffer) {
      log += chunk;
      const address = /(http:\/\/127\S+)\s/.exec(log);
      if (address) {
        resolve(address[1]);
      }
    }
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.once("error", (cause) => reject(new Error("run `make build`, or set LOAM_BINARY", { cause })));
    child.once("exit", () => reject(new Error(`loam serve ended: ${log}`)));
  });

  return {
    url,
    login(...flags) {
      const output = execFileSync(binary, ["keys", "create", "--tenant", randomUUID(), ...flags], {
        ...options,
        stdio: "pipe",
      });
      return { server: url, apiKey: /loam_\S+/.exec(output.toString())![0] };
    },
    async stop() {
      if (child.kill()) {
        await once(child, "exit");
      }
      rmSync(home, { recursive: true });
    },
  };
}
