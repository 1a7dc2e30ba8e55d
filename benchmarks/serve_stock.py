"""The baseline of `benchmarks.serve`: our model classes behind Serve's proxy, tuned as Serve's guide advises."""

import argparse
import asyncio
import contextlib
import json
import os
import signal
import socket
from typing import Any

from starlette.responses import Response

from echoray.config import Hardware
from echoray.hardware import local_device
from echoray.pipelines.internals import keep_replica_on_loopback
from echoray.pipelines.session import ray_session
from echoray.reports.report import Report
from echoray.serve_apps.sizing import pipeline_of
from echoray.settings import load_settings
from echoray.video.decoding.reader import read_upload

# Without a port for each replica, which would need a load balancer that listens on every interface.
THROUGHPUT = {"RAY_SERVE_THROUGHPUT_OPTIMIZED": "1", "RAY_SERVE_ENABLE_DIRECT_INGRESS": "0"}
LOGGING = {"enable_access_log": False, "log_level": "WARNING"}
# The size of a batch, and the seconds for which it waits to fill.
BATCHES = {"findings": (16, 0.01), "ef": (8, 0.01), "impressions": (64, 0.1)}


class Stock:
    def __init__(self, name: Any, device: Any, size: int, wait: float) -> None:
        from ray import serve

        keep_replica_on_loopback()
        self._name, self._settings = name, load_settings()
        model = pipeline_of(name, self._settings).load_model(Hardware(device))

        @serve.batch(max_batch_size=size, batch_wait_timeout_s=wait)
        async def score(items: list[Any]) -> Any:
            # A thread keeps the replica answering, but for so short a batch it costs more than it gives.
            return model(items) if name == "findings" else await asyncio.to_thread(model, items)

        self._score = score

    async def __call__(self, request: Any) -> Response:
        if self._name == "ef":
            async with request.form() as form:
                data = await form["file"].read()
            item = await asyncio.to_thread(read_upload, data, self._settings.ef.limits)
        else:
            item = Report((await request.json())["text"])
        return Response((await self._score(item)).model_dump_json(), media_type="application/json")


def main(replicas: dict[str, int]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    os.environ.update(THROUGHPUT, no_grpc_proxy="127.0.0.1")
    with ray_session():
        from ray import serve

        serve.start(http_options={"host": "127.0.0.1", "port": port}, logging_config=LOGGING)
        targets, share = [], round(0.99 / sum(replicas.values()), 4)
        for name, count in replicas.items():
            device = "cpu" if name == "findings" else local_device("auto")
            size, wait = BATCHES[name]
            deployment = serve.deployment(
                Stock,
                name=name,
                num_replicas=count,
                max_ongoing_requests=2 * size,
                ray_actor_options={"num_cpus": share, "num_gpus": share * (device == "cuda")},
                logging_config=LOGGING,
            )
            targets.append(serve.RunTarget(deployment.bind(name, device, size, wait), name, f"/v1/{name}"))
        serve.run_many(targets)
        print(json.dumps({"url": f"http://127.0.0.1:{port}"}), flush=True)
        while True:
            signal.pause()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replicas", type=json.loads, help='such as {"ef": 2}')
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        main(parser.parse_args().replicas)
