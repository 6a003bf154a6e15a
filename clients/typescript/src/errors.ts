// The kinds of error, and how a refusal becomes one.

import type { components } from "./openapi.js";

type Problem = components["schemas"]["Problem"];

/** A call that failed. */
export class LoamError extends Error {
  override name = "LoamError";
  /** The HTTP status, or undefined if there was no answer. */
  readonly status: number | undefined;

  constructor(detail: string, status?: number, options?: ErrorOptions) {
    super(detail, options);
    this.status = status;
  }
}

/** The request is malformed, and will never succeed as it is. */
export class InvalidError extends LoamError {
  override name = "InvalidError";
}

/** There is no key, a bad one, or no user or session where one is needed. */
export class IdentityRequiredError extends LoamError {
  override name = "IdentityRequiredError";
}

/** The key's role or scope does not allow it. */
export class ForbiddenError extends LoamError {
  override name = "ForbiddenError";
}

/** It does not exist, or the caller may not see it. */
export class NotFoundError extends LoamError {
  override name = "NotFoundError";
}

/** The memory has changed, or an id was used before for something else. */
export class ConflictError extends LoamError {
  override name = "ConflictError";
}

/** That kind of memory cannot be revised. */
export class ImmutableError extends LoamError {
  override name = "ImmutableError";
}

/** The request is past a limit, which the message names. */
export class TooLargeError extends LoamError {
  override name = "TooLargeError";
}

/** The server or its store is out of reach or busy. A write may have happened all the same. */
export class UnavailableError extends LoamError {
  override name = "UnavailableError";
}

const kinds: Record<NonNullable<Problem["kind"]>, typeof LoamError> = {
  invalid: InvalidError,
  identity_required: IdentityRequiredError,
  forbidden: ForbiddenError,
  not_found: NotFoundError,
  conflict: ConflictError,
  immutable: ImmutableError,
  too_large: TooLargeError,
  unavailable: UnavailableError,
  closed: UnavailableError,
};

/** Returns the error for a refusal by `host`, be it Loam's or a proxy's. */
export async function errorOf(response: Response, host: string): Promise<LoamError> {
  const { status } = response;
  const problem = (await response.json().catch(() => null)) as Partial<Problem> | null;
  if (typeof problem?.detail === "string") {
    if (problem.kind && Object.hasOwn(kinds, problem.kind)) {
      return new kinds[problem.kind](problem.detail, status);
    }
    if (response.headers.get("Content-Type") === "application/problem+json") {
      return new LoamError(problem.detail, status);
    }
  }
  const Kind = status >= 500 || status === 429 ? UnavailableError : InvalidError;
  const advice = "check its address, and whether it takes https";
  return new Kind(`${host} answered ${status}, and not as a Loam server does; ${advice}`, status);
}
