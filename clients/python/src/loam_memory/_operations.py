"""The API's operations, each written once for both clients."""

from collections.abc import Sequence
from urllib.parse import quote

from typing_extensions import Unpack

from . import types as t
from ._call import Call, DryRunProbe, download, operation
from ._upload import Upload


def _about(id: str, suffix: str = "") -> str:
    """What is no id must still make one segment of the path, for the server to refuse."""
    return "memories/" + quote(id if id.strip(".") else id + " ", safe="", errors="replace") + suffix


class Operations:
    @operation
    def remember(self, text: str, **details: Unpack[t.Details]) -> Call[t.Remembered]:
        """Store a memory. With the key of a current one, it supersedes that."""
        return Call("memories", {"text": text, **details}, {"related": False})

    @operation
    def remember_all(self, drafts: Sequence[t.Draft]) -> Call[list[t.Remembered]]:
        """Store several memories, all or none."""
        return Call("memories/batch", {"memories": list(drafts)}, pick="results")

    @operation
    def recall(self, query: str, **options: Unpack[t.Query]) -> Call[t.Recalled]:
        """Find the memories that answer a query, best first."""
        return Call("recall", {"query": query, **options})

    @operation
    def page(self, *, limit: int = 50, cursor: str | None = None, **filter: Unpack[t.Filter]) -> Call[t.Page]:
        """List one page, newest first. `cursor` is the `next` of the page before."""
        return Call("memories", query={"limit": limit, "cursor": cursor, **filter})

    @operation
    def get(self, id: str) -> Call[t.Memory]:
        """Return one memory, of any status."""
        return Call(_about(id), pick="memory")

    @operation
    def history(self, id: str) -> Call[t.History]:
        """Return a memory's lineage, changes and uses."""
        return Call(_about(id, "/history"))

    @operation
    def lookup(self, *keys: str, scope: str = "") -> Call[list[t.Memory]]:
        """Return the nearest current memory with each key that has one."""
        return Call("lookup", {"keys": keys, "scope": scope}, pick="memories")

    @operation
    def related(self, text: str, *, scope: str = "", key: str = "", id: str = "") -> Call[list[t.Memory]]:
        """Find current facts that say something close to a text, other than the one with `id`."""
        return Call("related", {"text": text, "scope": scope, "key": key, "id": id}, pick="memories")

    @operation
    def profile(self, *, scope: str = "", budget: int = 1000) -> Call[t.Profile]:
        """Return the user's standing instructions and personal facts, within a budget of tokens."""
        return Call("profile", query={"scope": scope, "budget": budget})

    @operation
    def stats(self) -> Call[t.Stats]:
        """Count what the caller may read."""
        return Call("stats")

    @operation
    def mark_used(self, *ids: str) -> Call[list[t.Memory]]:
        """Report that memories were relied on."""
        return Call("used", {"ids": ids}, pick="memories")

    @operation
    def set(self, *ids: str, **changes: Unpack[t.Changes]) -> Call[list[t.Memory]]:
        """Change memories' importance, pin, tags or expiry."""
        return Call("set", {"ids": ids, **changes}, pick="memories")

    @operation
    def supersede(self, id: str, text: str, **revision: Unpack[t.Revision]) -> Call[t.Remembered]:
        """Replace a fact that has changed."""
        return Call(_about(id, "/supersede"), {"text": text, **revision})

    @operation
    def supersede_by(self, id: str, *, by: str, reason: str = "") -> Call[t.Memory]:
        """Have the stored fact `by` replace another, and return the one that is then current."""
        return Call(_about(id, "/supersede-by"), {"by": by, "reason": reason}, pick="memory")

    @operation
    def fork(self, id: str, text: str, **revision: Unpack[t.Revision]) -> Call[t.Remembered]:
        """Add a conditional variant of a fact, which stays current."""
        return Call(_about(id, "/fork"), {"text": text, **revision})

    @operation
    def merge(self, *ids: str, text: str, **revision: Unpack[t.Revision]) -> Call[t.Remembered]:
        """Replace several facts with one."""
        return Call("merge", {"ids": ids, "text": text, **revision})

    @operation
    def retract(self, *ids: str, reason: str = "") -> Call[list[t.Memory]]:
        """Say that facts were never true."""
        return Call("retract", {"ids": ids, "reason": reason}, pick="memories")

    @operation
    def contest(self, id: str, *, by: str, reason: str = "") -> Call[t.Memory]:
        """Dispute a fact, by another memory's id or outside evidence."""
        return Call(_about(id, "/contest"), {"by": by, "reason": reason}, pick="memory")

    @operation
    def resolve(self, id: str, *, reason: str = "") -> Call[t.Memory]:
        """Make a contested fact active again."""
        return Call(_about(id, "/resolve"), {"reason": reason}, pick="memory")

    @operation
    def restore(self, id: str, *, reason: str = "") -> Call[t.Memory]:
        """Bring back a retracted or archived memory."""
        return Call(_about(id, "/restore"), {"reason": reason}, pick="memory")

    @operation
    def brief(self, *, scope: str = "", chat_scope: str = "", budget: int = 2000) -> Call[t.Briefing]:
        """Return what an agent should know before it starts work, within a budget of tokens."""
        return Call("brief", query={"scope": scope, "chat_scope": chat_scope, "budget": budget})

    @operation
    def changes(
        self, *, since: t.Time = "", scope: str = "", subtree: bool = False, limit: int = 50
    ) -> Call[t.ChangeLog]:
        """List the facts that were added, corrected and retracted, latest first. The default is the last seven days."""
        return Call("changes", query={"since": since, "scope": scope, "subtree": subtree, "limit": limit})

    @operation
    def review(self, *, scope: str = "", subtree: bool = False, limit: int = 50) -> Call[t.Review]:
        """List likely updates, likely duplicates and contested facts, latest first."""
        return Call("review", query={"scope": scope, "subtree": subtree, "limit": limit})

    @operation
    def accept(self, *items: str, reason: str = "") -> Call[t.Review]:
        """Do what items of a review propose, all or none."""
        return Call("review/accept", {"items": items, "reason": reason})

    @operation
    def dismiss(self, *items: str, reason: str = "") -> Call[t.Review]:
        """Keep the facts of items as they are, and do not list them again."""
        return Call("review/dismiss", {"items": items, "reason": reason})

    @operation
    def erase(self, *ids: str, **erasure: Unpack[t.Erasure]) -> Call[t.Erased]:
        """Destroy memories for good, with their earlier versions: those with `ids`, or a user's or scope's."""
        return Call("erase", {"ids": ids, **erasure})

    @operation
    def import_(self, source: t.Source, **options: Unpack[t.ImportOptions]) -> Call[t.Imported]:
        """Store the memories in a JSON Lines, JSON or CSV file of at most 32 MiB, which is sent as it is read."""
        return Call("import", Upload(source), options, probe=DryRunProbe() if options.get("dry_run") else None)

    @download
    def export(self, **selection: Unpack[t.Selection]) -> Call[bytes]:
        """Yield memories and their history as JSON Lines, in chunks that need not end with a line."""
        return Call("export", query=selection)

    @operation
    def retain(self, *, dry_run: bool = False) -> Call[t.Retained]:
        """Apply the server's retention rules now."""
        return Call("retain", {"dry_run": dry_run})

    @operation
    def lint(self, *, dry_run: bool = False) -> Call[t.LintReport]:
        """Propose well-used facts for the server's docs targets, and archive unused ones."""
        return Call("lint", {"dry_run": dry_run})

    @operation
    def upkeep(self) -> Call[t.Upkept]:
        """Work off the background jobs' backlog now."""
        return Call("upkeep", {})

    @operation
    def audit(self) -> Call[list[t.AuditEntry]]:
        """List erasures, and exports of other users' private memories."""
        return Call("audit", pick="audit")

    @operation
    def check(self) -> Call[t.Checkup]:
        """Check that the tenant's memory is sound."""
        return Call("check")

    @operation
    def repair(self) -> Call[object]:
        """Finish erasures, drop broken links, and rebuild the server's indexes."""
        return Call("repair", {})

    @operation
    def add_turn(self, turn: t.Turn, **window: Unpack[t.Window]) -> Call[t.Added]:
        """Add a turn to the session's conversation. Sent twice with one id, it is stored once."""
        return Call("conversations/turns", turn, window)

    @operation
    def context(self, query: str = "", **window: Unpack[t.Window]) -> Call[t.Context]:
        """Return the messages for the model, within the budget, with what bears on `query`."""
        return Call("conversations/context", {"query": query}, window)

    @operation
    def conversation_tokens(self, **window: Unpack[t.Window]) -> Call[int]:
        """Estimate the size of the context."""
        return Call("conversations/tokens", query=window, pick="tokens")

    @operation
    def conversation_health(self, **window: Unpack[t.Window]) -> Call[t.Health]:
        """Say how the summary is doing."""
        return Call("conversations/health", query=window)

    @operation
    def snapshot(self, **window: Unpack[t.Window]) -> Call[t.Snapshot]:
        """Return every turn of the conversation, and its summary."""
        return Call("conversations/snapshot", query=window)

    @operation
    def restore_snapshot(self, snapshot: t.Snapshot, **window: Unpack[t.Window]) -> Call[object]:
        """Make the conversation what a snapshot says. What it had is retracted."""
        return Call("conversations/restore", snapshot, window)

    @operation
    def take_back(self, **window: Unpack[t.Window]) -> Call[t.Message]:
        """Retract the last message and return it, or raise NotFoundError if there is none."""
        return Call("conversations/take-back", {}, window, pick="message")

    @operation
    def clear_conversation(self, **window: Unpack[t.Window]) -> Call[int]:
        """Erase the conversation's turns and summaries, and return how many memories went."""
        return Call("conversations/clear", {}, window, pick="erased")
