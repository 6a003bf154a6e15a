// What each route takes and answers, according to the OpenAPI document.

import type { paths } from "./openapi.js";

/** A method and a path, such as "GET /v1/memories/{id}". */
export type Route = {
  [Path in keyof paths]:
    | (paths[Path] extends { get: object } ? `GET ${Path}` : never)
    | (paths[Path] extends { post: object } ? `POST ${Path}` : never);
}[keyof paths];

type Operation<R extends Route> = R extends `${infer Method} ${infer Path extends keyof paths}`
  ? paths[Path][Lowercase<Method> & keyof paths[Path]]
  : never;

type JSONContent<T> = { content: { "application/json": T } };
type TimeField = "at" | "expires_at" | "after" | "before" | "as_of" | "known_at" | "since";

/** Fields as a caller gives them: a time may be a Date as well as an RFC 3339 string. */
export type WithDates<T> = {
  [Field in keyof T]: Field extends TimeField
    ? T[Field] | Date
    : T[Field] extends (infer Item extends object)[]
      ? WithDates<Item>[]
      : T[Field];
};

export type Params<R extends Route> = Operation<R> extends { parameters: { query?: infer T } } ? WithDates<T> : never;
export type Body<R extends Route> = Operation<R> extends { requestBody?: JSONContent<infer T> } ? WithDates<T> : never;
export type Answer<R extends Route> = Operation<R> extends { responses: { 200: JSONContent<infer T> } } ? T : never;
