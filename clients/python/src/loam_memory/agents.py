"""A session for the OpenAI Agents SDK. It needs the extra `agents`."""

from typing import Any, cast

from agents import SessionSettings, TResponseInputItem
from typing_extensions import Unpack

from . import AsyncClient, NotFoundError
from ._items import history_of, items_of, turns_of
from .types import Window

__all__ = ["LoamSession"]


class LoamSession:
    """The history of an agent's runs, as the conversation `session_id` of the client's user.

    A run adds a turn for its input and one for each answer of the model, so `recent` defaults to 12.
    """

    def __init__(
        self,
        client: AsyncClient,
        session_id: str,
        *,
        session_settings: SessionSettings | dict[str, Any] | None = None,
        **window: Unpack[Window],
    ) -> None:
        if isinstance(session_settings, dict):
            session_settings = SessionSettings().resolve(session_settings)
        self.session_id = session_id
        self.session_settings = session_settings or SessionSettings()
        self._client = client.using(session=session_id)
        self._window: Window = {"recent": 12, **window, "extras": True}

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        """Return the context, or at most its last `limit` items."""
        if limit is None:
            limit = self.session_settings.limit
        context = await self._client.context(**self._window)
        items = history_of(context["messages"])
        if limit is not None:
            items = items[max(0, len(items) - limit) :]
        return cast(list[TResponseInputItem], items)

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        """Store items of any kind, with all their fields."""
        for turn in turns_of(items):
            await self._client.add_turn(turn, **self._window)

    async def pop_item(self) -> TResponseInputItem | None:
        """Retract the last item and return it, or None if there is none."""
        try:
            message = await self._client.take_back(**self._window)
        except NotFoundError:
            return None
        *rest, last = items_of(message)
        if rest:  # another client stored several calls as one message, which goes whole
            message["tool_calls"].pop()
            await self._client.add_turn({"messages": [message]}, **self._window)
        return cast(TResponseInputItem, last)

    async def clear_session(self) -> None:
        """Erase the conversation."""
        await self._client.clear_conversation(**self._window)
