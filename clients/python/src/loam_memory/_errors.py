"""The kinds of error, and how a refusal becomes one."""

import httpx


class LoamError(Exception):
    """A call that failed. `status` is the HTTP status, or None if there was no answer."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status


class InvalidError(LoamError):
    """The request is malformed, and will never succeed as it is."""


class IdentityRequiredError(LoamError):
    """There is no key, a bad one, or no user or session where one is needed."""


class ForbiddenError(LoamError):
    """The key's role or scope does not allow it."""


class NotFoundError(LoamError):
    """It does not exist, or the caller may not see it."""


class ConflictError(LoamError):
    """The memory has changed, or an id was used before for something else."""


class ImmutableError(LoamError):
    """That kind of memory cannot be revised."""


class TooLargeError(LoamError):
    """The request is past a limit, which the message names."""


class UnavailableError(LoamError):
    """The server or its store is out of reach or busy. A write may have happened all the same."""


_KINDS: dict[str, type[LoamError]] = {
    "invalid": InvalidError,
    "identity_required": IdentityRequiredError,
    "forbidden": ForbiddenError,
    "not_found": NotFoundError,
    "conflict": ConflictError,
    "immutable": ImmutableError,
    "too_large": TooLargeError,
    "unavailable": UnavailableError,
    "closed": UnavailableError,
}


def error_of(response: httpx.Response) -> LoamError:
    """Return the error for a refusal, be it Loam's or a proxy's."""
    status = response.status_code
    try:
        problem = response.json()
        if "kind" in problem or response.headers.get("Content-Type") == "application/problem+json":
            return _KINDS.get(problem.get("kind"), LoamError)(problem["detail"], status)
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    kind = UnavailableError if status >= 500 or status == 429 else InvalidError
    advice = "check its address, and whether it takes https"
    return kind(f"{response.url.host} answered {status}, and not as a Loam server does; {advice}", status)
