// A client for Loam, memory for AI agents.

export { Client } from "./client.js";
export {
  ConflictError,
  ForbiddenError,
  IdentityRequiredError,
  ImmutableError,
  InvalidError,
  LoamError,
  NotFoundError,
  TooLargeError,
  UnavailableError,
} from "./errors.js";
export type * from "./types.js";
