"""The gateway's queue, with a handle whose calls the test ends itself."""

import asyncio
from types import SimpleNamespace

import pytest
from ray.serve import context

from echoray.serve_apps.fleet import ModelClient
from echoray.serve_apps.messages import Answer, Question
from echoray.serve_apps.metrics import Metrics
from echoray.serve_apps.problems import Refused
from echoray.serve_apps.sizing import plan_models
from echoray.settings import load_settings


class Stream:
    def __init__(self, reply):
        self.reply, self.cancel = reply, reply.cancel

    async def __aiter__(self):
        yield await self.reply


class Handle:
    def __init__(self):
        self.calls = asyncio.Queue()

    def options(self, **_):
        return self

    def remote(self, questions):
        reply = asyncio.get_running_loop().create_future()
        parent = context._get_serve_request_context()._internal_request_id
        self.calls.put_nowait(SimpleNamespace(questions=questions, reply=reply, parent=parent))
        return Stream(reply)


def findings_client():
    (plan,) = plan_models(load_settings(None, ['serve.models=["findings"]']), {"CPU": 1}, "cpu")
    client = ModelClient(plan, handle := Handle(), 60, Metrics())
    client.replicas = 1
    return client, handle.calls


def test_each_caller_gets_its_own_answer_whoever_else_hangs_up():
    async def scenario():
        client, calls = findings_client()
        context._set_request_context(_internal_request_id="a request that Serve may cancel")
        asked = [asyncio.create_task(client.ask(Question(str(number)))) for number in range(50)]
        await asyncio.sleep(0)
        for task in asked[::3]:
            task.cancel()
        scored = []
        while "49" not in scored:
            call = await calls.get()
            assert not call.parent
            scored += [question.content for question in call.questions]
            call.reply.set_result([Answer(question.content, "ok", None, 1) for question in call.questions])
        await asyncio.wait(asked)
        kept = [str(number) for number in range(50) if number % 3]
        assert [task.result().record for task in asked if not task.cancelled()] == kept
        assert scored == ["0", *kept]  # the first had left already

    asyncio.run(scenario())


def test_a_call_that_serve_cancels_is_answered_at_once():
    async def scenario():
        client, calls = findings_client()
        asked = asyncio.create_task(client.ask(Question("text")))
        (await calls.get()).reply.cancel()
        with pytest.raises(Refused, match="stopped while it worked"):
            await asked

    asyncio.run(scenario())
