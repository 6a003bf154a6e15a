"""A client for Loam, memory for AI agents. The shapes of its arguments and answers are in `loam_memory.types`."""

from ._client import AsyncClient, Client
from ._errors import (
    ConflictError,
    ForbiddenError,
    IdentityRequiredError,
    ImmutableError,
    InvalidError,
    LoamError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
)

__all__ = [
    "AsyncClient",
    "Client",
    "ConflictError",
    "ForbiddenError",
    "IdentityRequiredError",
    "ImmutableError",
    "InvalidError",
    "LoamError",
    "NotFoundError",
    "TooLargeError",
    "UnavailableError",
]
