"""One real `echoray serve`, with a tiny language model, for every test that needs a server."""

import os
import socket

import httpx
import pytest

from tests.commands import ECHORAY, running
from tests.language.conftest import make_model, tiny_model  # noqa: F401


@pytest.fixture(scope="package")
def model_options(tiny_model):  # noqa: F811
    """What the server and the batch jobs that it is compared with share."""
    settings = [
        f"summarize.model={tiny_model}",
        "summarize.precision=float32",
        "summarize.decoding.max_new_tokens=12",
        "runner.device=cpu",
    ]
    return [word for setting in settings for word in ("--set", setting)]


@pytest.fixture(scope="package")
def server(model_options):
    settings = [
        "runner.cpus=2",
        f"serve.max_request_bytes={8 * 2**20}",
        f"serve.held_bytes={24 * 2**20}",
        "serve.ef.queue=16",
        "serve.impressions.batch_size=32",
        *(f"serve.{model}.max_replicas=1" for model in ("ef", "findings", "impressions")),
    ]
    command = [*ECHORAY, "serve", "--port", "0", "--json", *model_options]
    command += [word for setting in settings for word in ("--set", setting)]
    with socket.socket() as proxy:  # it refuses all, so a call that took the site's proxy would fail
        proxy.bind(("127.0.0.1", 0))
        site = {"grpc_proxy": f"http://127.0.0.1:{proxy.getsockname()[1]}", "no_proxy": ""}
        with running(command, env=os.environ | site | {"ECHORAY_TOKEN": ""}) as server:
            yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, timeout=300) as client:
        yield client


@pytest.fixture(scope="package")
def videos(synthetic_archive):
    return sorted((synthetic_archive / "Videos").iterdir())
