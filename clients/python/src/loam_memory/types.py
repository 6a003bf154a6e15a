"""The shapes of arguments and answers.

An answer is the server's JSON, as plain dicts: an empty field is left out, a time is an
RFC 3339 string, and a field that a newer server adds is passed on.
"""

from collections.abc import AsyncIterable, Iterable
from datetime import datetime
from typing import Literal

from typing_extensions import NotRequired, Required, TypedDict

Kind = Literal["fact", "episode", "summary", "working"]
Status = Literal["active", "contested", "superseded", "retracted", "archived"]
Time = datetime | str
"""A datetime with a time zone, or an RFC 3339 string."""
Source = bytes | Iterable[bytes] | AsyncIterable[bytes]
"""A file to import: its bytes, the file opened with "rb", or its chunks. Only an AsyncClient takes async chunks."""


class Caller(TypedDict, total=False):
    """Who is calling, beside the key. `tenant` and `agent` are for a server without keys."""

    user: str
    session: str
    scope: str
    within: str
    shared: bool
    tenant: str
    agent: str
    time_zone: str
    idempotency_key: str


class Filter(TypedDict, total=False):
    """Which memories a read sees. Its times may also be plain dates, as YYYY-MM-DD."""

    scope: str
    subtree: bool
    kinds: list[Kind]
    tags: list[str]
    metadata: dict[str, str]
    of_agent: str
    of_user: str
    of_session: str
    file: str
    after: Time
    before: Time
    all: bool
    statuses: list[Status]
    as_of: Time
    known_at: Time


class Query(Filter, total=False):
    """The options of a recall."""

    limit: int
    budget: int
    explain: bool
    strict: bool
    rerank: bool


class Anchor(TypedDict):
    kind: str
    name: str
    path: str
    bound: NotRequired[bool]
    defined: NotRequired[bool]
    hash: NotRequired[str]


class Anchors(TypedDict):
    """What a fact named in the code. The loam command makes them, in a checkout."""

    repository: str
    commit: NotRequired[str]
    items: NotRequired[list[Anchor]]


class Stale(TypedDict):
    name: str
    why: str
    now: NotRequired[str]
    other_branch: NotRequired[bool]


class _Attributes(TypedDict, total=False):
    anchors: Anchors
    importance: int
    pinned: bool
    tags: list[str]
    expires_at: Time
    reason: str


class Changes(_Attributes, total=False):
    """What can change in place. An `expires_at` of "0001-01-01T00:00:00Z" means never."""

    add_tags: list[str]
    remove_tags: list[str]


class Revision(_Attributes, total=False):
    """What a revision may say beside its text."""

    scope: str
    key: str
    private: bool
    metadata: dict[str, str]
    at: Time
    ref: str


class Details(Revision, total=False):
    """What a new memory may have beside its text."""

    kind: Kind
    speaker: str
    derived_from: list[str]
    learn: bool


class Draft(Details):
    """A memory that is yet to be stored."""

    text: str


class Erasure(TypedDict, total=False):
    """What to erase, other than by id, and how."""

    of_user: str
    of_scope: str
    subtree: bool
    shared: bool
    dry_run: bool
    approved: list[str]


class Link(TypedDict):
    type: str
    to: str


class Contest(TypedDict):
    by: str
    reason: NotRequired[str]


class Memory(TypedDict, total=False):
    id: Required[str]
    text: Required[str]
    scope: Required[str]
    kind: Required[Kind]
    status: Required[Status]
    at: Required[str]
    key: str
    private: bool
    tags: list[str]
    metadata: dict[str, str]
    importance: int
    pinned: bool
    until: str
    recorded_at: str
    retired_at: str
    expires_at: str
    agent: str
    user: str
    session: str
    speaker: str
    ref: str
    links: list[Link]
    seq: int
    hits: int
    contests: list[Contest]
    salience: float
    newer: list[str]
    conflicts: list[str]
    duplicates: list[str]
    anchors: Anchors
    stale: list[Stale]


class Profile(TypedDict):
    memories: list[Memory]
    omitted: NotRequired[int]


class ReviewItem(TypedDict):
    """`memories` is the fact that accepting the item would end, and then any that would replace it."""

    id: str
    kind: str
    memories: list[Memory]
    reason: str
    model: NotRequired[str]


class Review(TypedDict):
    items: list[ReviewItem]
    more: NotRequired[bool]


class Remembered(TypedDict):
    """`masked` names each secret that was masked."""

    memory: Memory
    outcome: str
    masked: NotRequired[list[str]]


class Result(Memory, total=False):
    score: Required[float]
    cut: bool
    via: str
    signals: dict[str, float]


class Recalled(TypedDict, total=False):
    results: Required[list[Result]]
    omitted: Required[int]
    archived: int
    backlog: int
    damaged: int
    words_only: str


class Page(TypedDict):
    memories: list[Memory]
    next: NotRequired[str]
    damaged: NotRequired[int]


class Actor(TypedDict, total=False):
    agent: str
    user: str
    session: str


class AuditEntry(TypedDict, total=False):
    action: Required[str]
    time: Required[str]
    id: str
    actor: Actor
    status: Status
    change: str
    reason: str
    ref: str
    at: str
    until: str


class Use(TypedDict):
    time: str
    actor: NotRequired[Actor]


class History(TypedDict):
    memories: list[Memory]
    audit: list[AuditEntry]
    uses: NotRequired[dict[str, list[Use]]]
    damaged: NotRequired[int]


class Recap(TypedDict, total=False):
    """What came of a conversation. The text of each memory is only the part that matters."""

    session: Required[str]
    task: Memory
    last_request: Memory
    outcome: list[Memory]
    files: list[str]
    work_left: list[Memory]


class Briefing(TypedDict):
    """The first `standing` of `memories` are pinned facts and standing instructions."""

    memories: list[Memory]
    standing: int
    omitted: int
    review: int
    more_review: NotRequired[bool]
    last_conversation: NotRequired[Recap]


class Change(TypedDict):
    """`replacement` is the fact that corrected `memory`, if the caller may read it."""

    kind: str
    time: str
    memory: Memory
    replacement: NotRequired[Memory]
    actor: NotRequired[Actor]
    reason: NotRequired[str]


class ChangeLog(TypedDict):
    changes: list[Change]
    more: NotRequired[bool]


class Erased(TypedDict, total=False):
    erased: Required[int]
    memories: list[Memory]
    shared: list[Memory]
    blanked: int
    unlinked: int


class Week(TypedDict):
    start: str
    written: int
    promoted: int
    archived: int


class TimeToPromotion(TypedDict):
    facts: int
    median_hours: float
    p90_hours: float


class JobStatus(TypedDict):
    name: str
    done: int
    backlog: int
    error: NotRequired[str]
    failing_since: NotRequired[str]


class Stats(TypedDict):
    memories: int
    private: int
    hits: int
    backlog: int
    by_kind: dict[str, int]
    by_scope: dict[str, int]
    by_status: dict[str, int]
    model: NotRequired[str]
    jobs: NotRequired[list[JobStatus]]
    weeks: NotRequired[list[Week]]
    time_to_promotion: NotRequired[TimeToPromotion]
    current_shared: NotRequired[dict[str, int]]
    current_private: NotRequired[dict[str, int]]


class Selection(TypedDict, total=False):
    """What to export. The default is all that the caller may read."""

    of_user: str
    of_scope: str
    subtree: bool
    no_private: bool


class ImportOptions(TypedDict, total=False):
    """How to import. `scope` and `private_unscoped` are for rows that name no scope."""

    scope: str
    private_unscoped: bool
    private: bool
    date_order: Literal["dmy", "mdy"]
    learn: bool
    dry_run: bool
    sections: bool
    prune: bool


class Rejection(TypedDict):
    line: int
    reason: str


class RemovedLine(TypedDict):
    id: str
    ref: str
    text: str
    archived: NotRequired[bool]


class Imported(TypedDict, total=False):
    created: Required[int]
    duplicates: Required[int]
    rejected: Required[list[Rejection]]
    more_rejected: int
    changed: int
    masked: int
    began: str
    behind: list[str]
    ignored: list[str]
    removed: list[RemovedLine]
    scopes: dict[str, int]
    dry_run: bool


class Dropped(TypedDict):
    id: str
    rule: str
    scope: str


class Retained(TypedDict):
    archived: list[Dropped]
    erased: list[Dropped]
    kept: dict[str, int]


class LintItem(TypedDict, total=False):
    id: Required[str]
    path: str
    reason: str
    text: str


class Merge(TypedDict):
    ids: list[str]


class Proposal(TypedDict):
    branch: str
    scope: str
    diff: NotRequired[str]
    url: NotRequired[str]


class LintReport(TypedDict):
    archived: list[LintItem]
    declined: list[LintItem]
    drift: list[LintItem]
    merges: list[Merge]
    promoted: list[LintItem]
    proposals: list[Proposal]
    proposed: list[LintItem]
    skipped: list[LintItem]
    warnings: NotRequired[list[str]]


class Upkept(TypedDict):
    jobs: list[JobStatus]


class Finding(TypedDict):
    check: str
    detail: str
    id: NotRequired[str]


class Checkup(TypedDict):
    memories: int
    problems: list[Finding]
    jobs: NotRequired[list[JobStatus]]
    set_aside: NotRequired[list[str]]


class Window(TypedDict, total=False):
    """How a conversation is kept."""

    scope: str
    strategy: Literal["rolling_summary", "truncation", "none"]
    budget: int
    recent: int
    learn: bool
    extras: bool


class Function(TypedDict):
    name: str
    arguments: str


class ToolCall(TypedDict):
    id: str
    function: Function
    type: NotRequired[str]


class Message(TypedDict, total=False):
    """A message in OpenAI's chat form."""

    role: Required[Literal["system", "developer", "user", "assistant", "tool"]]
    content: str
    speaker: str
    tool_calls: list[ToolCall]
    tool_call_id: str
    extra: str


class Turn(TypedDict, total=False):
    messages: Required[list[Message]]
    id: str
    at: str


class Added(TypedDict, total=False):
    ids: Required[list[str]]
    duplicate: bool
    masked: list[str]


class Context(TypedDict):
    messages: list[Message]
    tokens: int
    health: str
    summary: NotRequired[str]
    recalled: NotRequired[list[str]]


class Health(TypedDict):
    health: str
    turns: int
    backlog: int
    dropped: int


class Snapshot(TypedDict, total=False):
    turns: Required[list[Turn]]
    scope: str
    summary: str
    summarised: int
    health: str
