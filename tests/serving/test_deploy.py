"""The application behind Serve's own proxy."""

import pkgutil
import re
import sys
import time
from pathlib import Path

import httpx
import pytest
import yaml

import echoray
from echoray.errors import UsageError
from echoray.settings import Settings
from tests.commands import running
from tests.serving.deploy import TOKEN

REPORT = {"text": "Findings: LVEF 35%. Severe mitral regurgitation."}


@pytest.fixture(scope="module")
def client():
    command = [sys.executable, "-P", str(Path(__file__).with_name("deploy.py"))]
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with (
        running(command) as server,
        httpx.Client(base_url=server.url, headers=headers, timeout=300) as client,
    ):
        while httpx.get(f"{server.url}/healthz", timeout=300).status_code != 200:
            time.sleep(0.2)
        yield client


def test_it_answers_with_the_token_only(client):
    assert client.post("/v1/findings", json=REPORT).json() == echoray.map_report(REPORT["text"]).model_dump()
    wrong = {"Authorization": "Bearer wrong"}
    assert client.post("/v1/findings", json=REPORT, headers=wrong).status_code == 401
    assert client.get("/metrics", headers=wrong).status_code == 401
    assert 'echoray_requests_total{code="401",endpoint="/v1/findings"} 1.0' in client.get("/metrics").text


def test_a_subset_offers_only_its_own_endpoints(client):
    assert client.get("/healthz").json() == {"ready": True, "models": {"findings": 1}}
    document = client.get("/openapi.json").json()
    assert set(document["paths"]) == {"/v1/findings", "/healthz"}
    assert document["components"]["securitySchemes"]["bearer"]["scheme"] == "bearer"
    reply = client.post("/v1/impressions", json=REPORT)
    assert (reply.status_code, reply.json()["reason"]) == (404, "not_served")


def test_a_stalled_upload_gives_up_its_place(client):
    def stalling():
        yield b'{"text": "'
        while 'echoray_requests_total{code="408"' not in client.get("/metrics").text:
            time.sleep(0.2)

    reply = client.post("/v1/findings", content=stalling(), headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.json()["reason"]) == (408, "stalled")


def test_the_manuals_config_builds():
    from ray import serve
    from ray.serve.schema import ServeDeploySchema

    manual = (Path(__file__).parents[2] / "docs/serving.md").read_text()
    (config,) = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    (application,) = ServeDeploySchema.model_validate(yaml.safe_load(config)).applications
    assert isinstance(pkgutil.resolve_name(application.import_path)(application.args), serve.Application)


def test_the_gateway_does_not_start_on_an_open_proxy_without_a_token(monkeypatch):
    from echoray.serve_apps import app

    monkeypatch.setattr(app, "serve_host", lambda: "0.0.0.0")
    monkeypatch.delenv("ECHORAY_TOKEN", raising=False)
    with pytest.raises(UsageError, match="ECHORAY_TOKEN"):
        app.Gateway(Settings(), [], [])
