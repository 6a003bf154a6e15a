// How arguments become the parts of a request. What would be lost or changed on the way is refused.

import { InvalidError, TooLargeError } from "./errors.js";
import type { Caller } from "./types.js";

const maxBodyBytes = 32 << 20;

const headerNames: Record<keyof Caller, string> = {
  user: "Loam-User",
  session: "Loam-Session",
  scope: "Loam-Scope",
  within: "Loam-Within",
  shared: "Loam-Shared",
  tenant: "Loam-Tenant",
  agent: "Loam-Agent",
  timeZone: "Loam-Time-Zone",
  idempotencyKey: "Idempotency-Key",
};

/** Returns a caller's headers. A misspelt or undefined `user` is refused, as the key would act with its whole role. */
export function callerHeaders(caller: Caller): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(caller) as [keyof Caller, unknown][]) {
    if (!Object.hasOwn(headerNames, name)) {
      throw new InvalidError(`unknown option "${name}"; a caller has ${Object.keys(headerNames).join(", ")}`);
    }
    if (value === undefined && name !== "user" && name !== "within") {
      continue;
    }
    const isFlag = name === "shared" && typeof value === "boolean";
    headers[headerNames[name]] = isFlag ? String(value) : headerValue(name, value);
  }
  return headers;
}

/** Returns a header's value as UTF-8, with a character for each byte, which is how fetch takes bytes. */
export function headerValue(name: string, value: unknown): string {
  if (typeof value !== "string" || value === "" || value !== value.trim() || /[\p{Cc}\p{Cs}]/u.test(value)) {
    throw new InvalidError(`${name} must be a string that is not blank, without control characters or outer spaces`);
  }
  return Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte)).join("");
}

/** Returns an id as one segment of a path. What is no id must still make one, for the server to refuse. */
export function pathSegment(id: string): string {
  return percentEncode(/^\.*$/.test(id) ? id + " " : id);
}

/** Returns a query string, with its "?" if it is not empty. A list repeats its name. */
export function queryString(query: object): string {
  const fields = JSON.parse(toJSON(query)) as Record<string, string | number | boolean | string[] | null>;
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => `${percentEncode(name)}=${percentEncode(item)}`),
  );
  return pairs.length > 0 ? "?" + pairs.join("&") : "";
}

/** Returns a filter by metadata as a URL takes it, each entry as KEY=VALUE. */
export function metadataEntries(metadata: Record<string, string>): string[] {
  return Object.entries(metadata).map(([key, value]) => {
    if (key.includes("=") || typeof value !== "string") {
      throw new InvalidError(`cannot filter by the metadata "${key}": a key cannot contain =, and a value is a string`);
    }
    return `${key}=${value}`;
  });
}

/** Returns a JSON body. */
export function jsonBody(body: object): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode(toJSON(body));
  if (bytes.length > maxBodyBytes) {
    throw new TooLargeError("the request is over a server's limit of 32 MiB; split it up");
  }
  return bytes;
}

function percentEncode(value: string | number | boolean): string {
  try {
    return encodeURIComponent(value);
  } catch {
    throw new InvalidError("the text has a lone surrogate, so it is not valid Unicode; repair it first");
  }
}

/** JSON.stringify alone would lose NaN, a bad date or an undefined entry of metadata, and so widen a filter. */
function toJSON(fields: object): string {
  return JSON.stringify(fields, function (this: Record<string, unknown>, name, value: unknown) {
    const given = this[name];
    if (given instanceof Date && Number.isNaN(given.getTime())) {
      throw new InvalidError(`${name} is an invalid date`);
    }
    if (value === undefined && this === (fields as { metadata?: unknown }).metadata) {
      throw new InvalidError(`the metadata "${name}" is undefined, and must be a string`);
    }
    if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) {
      throw new InvalidError(`${name} is ${value}, which cannot be sent as a JSON number`);
    }
    return value;
  });
}
