// Sends requests to one server, with timeouts, retries and cancellation.

import { headerValue } from "./encode.js";
import { errorOf, InvalidError, LoamError, UnavailableError } from "./errors.js";
import type { Connection } from "./types.js";

/** A request, ready to be sent. */
export interface Call {
  method: string;
  /** The path and the query. */
  target: string;
  headers: Record<string, string>;
  body?: BodyInit;
  signal?: AbortSignal;
  /** The work grows with the store or the file, so no timeout applies. */
  slow?: boolean;
}

const firstPause = 25;
const longestPause = 1000;
/** A timer with a longer delay fires at once. */
const longestDelay = 2 ** 31 - 1;

export class Transport {
  readonly #base: string;
  readonly #host: string;
  readonly #authorization: Record<string, string>;
  readonly #timeout: number;
  readonly #retryFor: number;
  readonly #fetch: Connection["fetch"];

  constructor({ server = "", apiKey = "", timeout = 30_000, retryFor = 3000, fetch }: Connection) {
    const url = serverURL(server);
    const key = apiKey.trim();
    if (!(timeout > 0 && retryFor >= 0)) {
      throw new InvalidError("timeout must be more than 0 milliseconds, and retryFor at least 0");
    }
    this.#base = url.origin + url.pathname.replace(/\/+$/, "");
    this.#host = url.host;
    this.#authorization = key ? { Authorization: "Bearer " + headerValue("apiKey", key) } : {};
    this.#timeout = Math.min(timeout, longestDelay);
    this.#retryFor = retryFor;
    this.#fetch = fetch;
  }

  /** Makes a call, and returns its answer's JSON. */
  json(call: Call): Promise<unknown> {
    return this.#send(call, async (response) => {
      const answer: unknown = await response.json().catch(() => null);
      if (typeof answer !== "object" || answer === null) {
        throw this.#cutShort();
      }
      return answer;
    });
  }

  /** Makes a call, and returns its answer's bytes as they arrive. Once it has returned, there is no new try. */
  async stream(call: Call): Promise<ReadableStream<Uint8Array>> {
    const body = await this.#send(call, (response) => response.body ?? new Blob().stream());
    const reader = body.getReader();
    return new ReadableStream({
      pull: async (controller) => {
        const { done, value } = await reader.read().catch((cause: unknown) => {
          call.signal?.throwIfAborted();
          throw this.#cutShort({ cause });
        });
        if (done) {
          controller.close();
        } else {
          controller.enqueue(value);
        }
      },
      cancel: (reason) => reader.cancel(reason),
    });
  }

  /** Tries a call until `read` has its answer, the failure is final, or the time for retries is over. */
  async #send<T>(call: Call, read: (response: Response) => T | Promise<T>): Promise<T> {
    const headers = { "Idempotency-Key": randomKey(), ...call.headers, ...this.#authorization };
    const repeatable = !(call.body instanceof ReadableStream);
    const deadline = Date.now() + this.#retryFor;
    for (let pause = firstPause; ; pause = Math.min(2 * pause, longestPause)) {
      call.signal?.throwIfAborted();
      const timeout = new AbortController();
      const timer = call.slow ? undefined : setTimeout(() => timeout.abort(), this.#timeout);
      const signal = call.signal ? AbortSignal.any([call.signal, timeout.signal]) : timeout.signal;
      let wait = pause;
      try {
        const response = await this.#request({ ...call, headers, signal });
        if (response.status === 200) {
          return await read(response);
        }
        wait = Math.max(pause, 1000 * (Number(response.headers.get("Retry-After")) || 0));
        throw await errorOf(response, this.#host);
      } catch (cause) {
        call.signal?.throwIfAborted();
        const error = this.#explain(cause, timeout.signal.aborted);
        if (!(error instanceof UnavailableError) || !repeatable || Date.now() + wait > deadline) {
          throw error;
        }
      } finally {
        clearTimeout(timer);
      }
      await sleep(wait, call.signal);
    }
  }

  #request({ method, target, headers, body, signal }: Call): Promise<Response> {
    // A browser's fetch must not be called as a method of another object.
    const send = this.#fetch ?? fetch;
    // Following a redirect would turn a write into a GET. A body that is a stream needs `duplex`.
    const options = { method, headers, body, signal, redirect: "manual", duplex: "half" } as const;
    return send(this.#base + target, options);
  }

  #explain(cause: unknown, timedOut: boolean): LoamError {
    if (timedOut) {
      return new UnavailableError(`the server at ${this.#host} did not answer within ${this.#timeout} ms`);
    }
    if (cause instanceof LoamError) {
      return cause;
    }
    // Node's fetch says only "fetch failed", and keeps the reason in the error's cause.
    const reason = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
    const detail = `cannot reach the server at ${this.#host}: ${String(reason)}; is it running?`;
    return new UnavailableError(detail, undefined, { cause });
  }

  #cutShort(options?: ErrorOptions): UnavailableError {
    return new UnavailableError(`the answer from ${this.#host} is cut short, or is not Loam's`, 200, options);
  }
}

function serverURL(server: string): URL {
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password || url.search) {
    throw new InvalidError("there is no valid server address; pass https://host:port, or set LOAM_SERVER");
  }
  return url;
}

function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Waits for some milliseconds, or until the signal aborts. */
function sleep(delay: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, Math.min(delay, longestDelay));
    signal?.addEventListener("abort", wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}
