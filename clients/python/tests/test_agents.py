import pytest
from agents import Agent, Model, ModelResponse, Runner, SessionSettings, Usage, function_tool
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
    assert model.input == [*RUN, says("user", "Thanks")]
    assert await LoamSession(client, "other").get_items() == []


async def test_a_limit_never_parts_a_call_from_its_result(client):
    session = LoamSession(client, "s", session_settings=SessionSettings(limit=1))
    await session.add_items(RUN)
    assert await session.get_items() == RUN[5:]
    got = [await session.get_items(limit) for limit in range(8)]
    assert got == [[], RUN[5:], RUN[5:], RUN[5:], [call("c2"), result("c2"), RUN[5]], RUN[1:], RUN, RUN]


async def test_items_are_popped_one_at_a_time_and_the_rest_stay_paired(client):
    session = LoamSession(client, "s")
    await session.add_items(RUN)
    left = [RUN[:5], [RUN[0], call("c1"), result("c1")], RUN[:1], RUN[:1], RUN[:1], []]
    for popped, rest in zip(reversed(RUN), left, strict=True):
        assert (await session.pop_item(), await session.get_items()) == (popped, rest)
    assert await session.pop_item() is None


async def test_a_budget_never_parts_a_call_from_its_result(client):
    session = LoamSession(client, "s", strategy="truncation")
    for items in [RUN[:1], RUN[1:3], [result("c1", "Sunny. " * 60), result("c2")], RUN[5:]]:
        await session.add_items(items)
    seen = set()
    for budget in range(10, 400, 10):
        items = await LoamSession(client, "s", strategy="truncation", budget=budget).get_items()
        seen.add(tuple(item["call_id"] for item in items if "call_id" in item))
    assert seen == {(), ("c1", "c2", "c1", "c2")}


async def test_text_after_a_call_goes_before_it(client):
    session = LoamSession(client, "s")
    await session.add_items([call("c1"), says("assistant", "Looking."), result("c1")])
    assert await session.get_items() == [says("assistant", "Looking."), call("c1"), result("c1")]


async def test_what_loam_cannot_hold_is_left_out_with_a_warning(client):
    session = LoamSession(client, "s")
    parts = [{"type": "input_text", "text": "Look"}, {"type": "input_image", "image_url": "data:,"}]
    with pytest.warns(UserWarning) as warned:
        await session.add_items([says("user", parts), {"type": "reasoning"}, {"type": "web_search_call"}])
    assert len(warned) == 2
    assert await session.get_items() == [says("user", "Look\n[input_image]")]


async def test_clearing_erases(client):
    session = LoamSession(client, "s", strategy="truncation")
    await session.add_items(RUN)
    await session.clear_session()
    assert (await session.get_items(), (await client.stats())["memories"]) == ([], 0)
