import base64
import random

import pytest
from agents import Agent, Model, ModelResponse, Runner, SessionSettings, SQLiteSession, Usage, function_tool
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

from loam_memory import AsyncClient
from loam_memory.agents import LoamSession

pytestmark = pytest.mark.anyio


def says(role, text):
    return {"role": role, "content": text}


def call(id):
    return {"type": "function_call", "call_id": id, "name": "forecast", "arguments": "{}"}


def result(id, output="Sunny"):
    return {"type": "function_call_output", "call_id": id, "output": output}


def reply(text):
    content = [ResponseOutputText(type="output_text", text=text, annotations=[])]
    return ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=content)


RUN = [says("user", "Weather?"), call("c1"), call("c2"), result("c1"), result("c2"), says("assistant", "Fine.")]


NOISE = base64.urlsafe_b64encode(random.Random(1).randbytes(90_000)).decode()
EVERY_KIND = [
    says("developer", "Be brief."),
    says("user", ""),
    says("user", "  Spaces, ünïcode 画,\r\nand lines\n\n"),
    says("user", "A NUL \0 byte"),
    says("user", [{"type": "input_image", "image_url": "data:image/png;base64," + NOISE, "detail": "low"}]),
    says("user", [{"type": "input_text", "text": text} for text in ("One\ntwo", "", "three\n")]),
    {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "gAAAAAB" + NOISE[:3000]},
    {"type": "reasoning", "id": "rs_2", "summary": [{"type": "summary_text", "text": "I should look."}]},
    {**call("c1"), "id": "fc_1", "namespace": "weather", "status": "completed"},
    {**reply("Looking.").model_dump(), "phase": "commentary"},
    {**call("c2"), "arguments": ""},
    result("c2", [{"type": "input_text", "text": "A map"}, {"type": "input_file", "file_id": "f1"}]),
    result("c1", ""),
    call("unanswered"),
    result("unasked"),
    {"type": "web_search_call", "id": "ws_1", "action": {"type": "search", "query": "rain"}},
    {"type": "custom_tool_call", "call_id": "c3", "name": "sql", "input": "select 1"},
    {"type": "custom_tool_call_output", "call_id": "c3", "output": "1"},
    {"type": "computer_call_output", "call_id": "c4", "output": {"type": "computer_screenshot"}},
    {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": "No."}]},
    {**says("assistant", "Done."), "phase": "final_answer", "unknown": {"a": [1, 2.5, None, True, 2**70]}},
    {"type": "not_invented_yet", "content": 3},
    {"id": "msg_1"},
]


class Scripted(Model):
    def __init__(self, *outputs):
        self.outputs, self.input = iter(outputs), None

    async def get_response(self, system_instructions, input, *args, **kwargs):
        self.input = input
        return ModelResponse(output=next(self.outputs), usage=Usage(), response_id=None)

    def stream_response(self, *args, **kwargs):
        raise NotImplementedError


@pytest.fixture
async def client(login):
    async with AsyncClient(**login) as client:
        yield client


@pytest.mark.parametrize("needs_approval", [False, True])
async def test_a_run_is_told_the_one_before(client, needs_approval):
    @function_tool(needs_approval=needs_approval)
    def forecast() -> str:
        return "Sunny"

    calls = [ResponseFunctionToolCall(**call(id)) for id in ("c1", "c2")]
    model = Scripted(calls, [reply("Fine.")], [reply("Welcome.")])
    agent = Agent(name="guide", model=model, tools=[forecast])
    run = await Runner.run(agent, "Weather?", session=LoamSession(client, "trip"))
    assert bool(run.interruptions) == needs_approval
    while run.interruptions:
        state = run.to_state()
        state.approve(run.interruptions[0])
        run = await Runner.run(agent, state, session=LoamSession(client, "trip"))
    await Runner.run(agent, "Thanks", session=LoamSession(client, "trip"))
    assert model.input == [*RUN[:5], reply("Fine.").model_dump(exclude_unset=True), says("user", "Thanks")]
    assert await LoamSession(client, "other").get_items() == []


async def test_a_budget_never_parts_a_call_from_its_result(client):
    session = LoamSession(client, "s", strategy="truncation")
    for items in [RUN[:1], RUN[1:3], [result("c1", "Sunny. " * 60), result("c2")], RUN[5:]]:
        await session.add_items(items)
    seen = set()
    for budget in range(10, 400, 10):
        items = await LoamSession(client, "s", strategy="truncation", budget=budget).get_items()
        seen.add(tuple(item["call_id"] for item in items if "call_id" in item))
    assert seen == {(), ("c1", "c2", "c1", "c2")}


async def test_clearing_erases(client):
    session = LoamSession(client, "s", strategy="truncation")
    await session.add_items(RUN)
    await session.clear_session()
    assert (await session.get_items(), (await client.stats())["memories"]) == ([], 0)


@pytest.fixture
def sqlite():
    session = SQLiteSession("s")
    yield session
    session.close()


@pytest.mark.parametrize("batch", [1, 4, len(EVERY_KIND)])
async def test_items_come_back_as_they_do_from_sqlite(client, sqlite, batch):
    session = LoamSession(client, "s", strategy="truncation")
    for start in range(0, len(EVERY_KIND), batch):
        await session.add_items(EVERY_KIND[start : start + batch])
        await sqlite.add_items(EVERY_KIND[start : start + batch])
    assert await session.get_items() == EVERY_KIND
    for limit in range(len(EVERY_KIND) + 2):
        assert await session.get_items(limit) == await sqlite.get_items(limit)
    for _ in range(len(EVERY_KIND) + 1):
        assert await session.pop_item() == await sqlite.pop_item()
        assert await session.get_items() == await sqlite.get_items()


@pytest.mark.parametrize("seed", range(3))
async def test_any_order_of_operations_agrees_with_sqlite(client, sqlite, seed):
    session, rng = LoamSession(client, "s", strategy="truncation"), random.Random(seed)
    for _ in range(30):
        if rng.random() < 0.4:
            assert await session.pop_item() == await sqlite.pop_item()
        else:
            items = rng.choices(EVERY_KIND, k=rng.randrange(4))
            await session.add_items(items)
            await sqlite.add_items(items)
        assert await session.get_items() == await sqlite.get_items()


async def test_more_items_than_a_turn_holds(client):
    session = LoamSession(client, "s", strategy="truncation", budget=100_000)
    items = [call(f"c{n}") for n in range(1001)]
    await session.add_items(items)
    assert await session.get_items() == items


@pytest.mark.parametrize("settings", [{"limit": 1}, SessionSettings(limit=1)])
async def test_settings_limit_the_history(client, settings):
    session = LoamSession(client, "s", session_settings=settings)
    await session.add_items(RUN)
    assert (await session.get_items(), await session.get_items(2)) == (RUN[5:], RUN[4:])


async def test_a_misspelt_setting_is_refused(client):
    with pytest.raises(TypeError, match="limt"):
        LoamSession(client, "s", session_settings={"limt": 1})


async def test_a_limited_run_is_not_told_a_result_without_its_call(client):
    session, model = LoamSession(client, "s", session_settings={"limit": 4}), Scripted([reply("Welcome.")])
    await session.add_items(RUN)
    await Runner.run(Agent(name="guide", model=model), "Thanks", session=session)
    assert model.input == [call("c2"), result("c2"), RUN[5], says("user", "Thanks")]


async def test_a_session_of_the_first_release_is_read_continued_and_popped(client):
    calls = [{"id": id, "function": {"name": "forecast", "arguments": "{}"}} for id in ("c1", "c2")]
    results = [{"role": "tool", "tool_call_id": id, "content": "Sunny"} for id in ("c1", "c2")]
    stored = [RUN[0], {"role": "assistant", "tool_calls": calls}, *results, RUN[5]]
    await client.using(session="s").add_turn({"messages": stored}, recent=12)
    session = LoamSession(client, "s")
    await session.add_items(EVERY_KIND[5:8])
    items = [*RUN, *EVERY_KIND[5:8]]
    assert await session.get_items() == items
    assert [await session.pop_item() for _ in range(len(items) + 1)] == [*reversed(items), None]


async def test_secrets_are_masked_and_the_other_fields_kept(client):
    def items(secret):
        summary = [{"type": "summary_text", "text": f"Use API_TOKEN={secret} here"}]
        parts = [{"type": "input_text", "text": text} for text in (f"API_TOKEN={secret}", "Go on")]
        return [says("user", parts), {"type": "reasoning", "id": "rs_1", "summary": summary}]

    session = LoamSession(client, "s")
    await session.add_items(items("k8Zq2LmX9vRt4WpB"))
    assert await session.get_items() == items("[REDACTED]")


async def test_an_erased_call_is_gone_and_hides_its_result(client):
    session = LoamSession(client, "s")
    await session.add_items([RUN[0], {**call("c1"), "arguments": '{"city": "Lisbon"}'}, result("c1"), RUN[5]])
    [found] = [memory async for memory in client.memories() if "Lisbon" in memory["text"]]
    await client.erase(found["id"])
    assert await session.get_items() == [RUN[0], RUN[5]]
    assert b"Lisbon" not in b"".join([chunk async for chunk in client.export()])
