"""`echoray serve`: the models on Ray Serve, and the gateway in this process.

Serve's proxy stays off. It reads every body into memory as fast as it arrives, whatever the application would
allow, and it adds a hop that costs more than mapping a report.
"""

import asyncio
import contextlib
import logging
import os
import socket
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING
from unittest import mock

import uvicorn

from echoray.errors import JobError, UsageError
from echoray.pipelines.session import ray_session, session_device
from echoray.serve_apps.sizing import Plan, check_fit, pipeline_of, plan_models
from echoray.settings import Settings
from echoray.web.guard import TOKEN_VARIABLE, check_address

if TYPE_CHECKING:
    from echoray.serve_apps.fleet import Fleet

_REMINDER_SECONDS = 60
_DRAIN_SECONDS = 20
_PRIVATE_SERVE = {
    # Serve's processes would wake ten times a second, partly for metrics that a private Ray does not collect.
    "RAY_SERVE_CONTROL_LOOP_INTERVAL_S": "0.5",
    "RAY_SERVE_METRICS_EXPORT_INTERVAL_MS": "60000",
    "no_grpc_proxy": "127.0.0.1",  # gRPC would send even these calls to a site's `http_proxy`
}


def serve_until_stopped(settings: Settings, address: str | None, on_ready: Callable[[str], None]) -> None:
    """`on_ready` gets the server's URL. SIGINT or SIGTERM lets running requests finish, then has its effect."""
    host = settings.serve.host
    check_address(host, os.environ.get(TOKEN_VARIABLE))
    with _bound(host, settings.serve.port) as listener:
        port = listener.getsockname()[1]
        print(f"Loading {', '.join(settings.serve.served)}", file=sys.stderr)
        with (
            _muted_serve(),
            mock.patch.dict(os.environ, {} if address else _PRIVATE_SERVE),
            ray_session(address, settings.runner.cpus),
            _deployed(settings, address, port) as fleet,
        ):
            from echoray.serve_apps.api import create_api

            config = uvicorn.Config(
                create_api(settings, fleet, host),
                access_log=False,
                log_level="error",
                proxy_headers=False,  # the guard must see the real peer
                server_header=False,
                ws="none",
                timeout_keep_alive=90,
                timeout_graceful_shutdown=_DRAIN_SECONDS,
            )
            url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
            with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
                runner.run(_run(uvicorn.Server(config), listener, fleet, lambda: on_ready(url)))


def _bound(host: str, port: int) -> socket.socket:
    """Taken before Ray starts, so that a port in use is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise UsageError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    return listener


@contextlib.contextmanager
def _muted_serve() -> Iterator[None]:
    """Serve sets its logger's level and handlers anew, and complains of every busy replica."""
    logger, nothing = logging.getLogger("ray.serve"), logging.Filter("echoray")
    logger.addFilter(nothing)
    try:
        yield
    finally:
        logger.removeFilter(nothing)


@contextlib.contextmanager
def _deployed(settings: Settings, address: str | None, port: int) -> Iterator["Fleet"]:
    import ray
    from ray import serve

    from echoray.serve_apps.fleet import Fleet
    from echoray.serve_apps.replicas import LOGGING, bind_model

    resources = ray.cluster_resources()
    plans = plan_models(settings, resources, session_device(settings.runner.device))
    if not address:
        check_fit(plans, resources)
    for plan in plans:
        pipeline_of(plan.name, settings).fingerprint(plan.hardware.device)  # checks and downloads the model
    # A cluster's own Serve is left as it is.
    found = serve.status()
    is_ours = not found.applications and not found.proxies
    if is_ours:
        serve.start(proxy_location="Disabled", logging_config=LOGGING)
    targets = [
        serve.RunTarget(bind_model(settings, plan), _application_name(plan, port), route_prefix=None)
        for plan in plans
    ]
    try:
        handles = serve.run_many(targets, wait_for_applications_running=False)
        yield Fleet(plans, handles, settings.serve.timeout_seconds, is_local=not address)
    finally:
        if address:  # a private Ray ends with this process
            for target in targets:
                serve.delete(target.name)
            if is_ours and not serve.status().applications:
                serve.shutdown()


def _application_name(plan: Plan, port: int) -> str:
    """Servers that share a cluster keep apart, and one that was killed is replaced by its next start."""
    return f"echoray-{socket.gethostname()}-{port}-{plan.name}"


async def _run(
    server: uvicorn.Server, listener: socket.socket, fleet: "Fleet", on_ready: Callable[[], None]
) -> None:
    serving = asyncio.create_task(server.serve([listener]))
    reminded = time.monotonic()
    while not (fleet.is_ready or serving.done()):
        if failed := next((model for model in fleet.models.values() if model.failure), None):
            server.should_exit = True
            await serving
            cause = str(failed.failure).strip().splitlines()[-1]
            raise JobError(f"the {failed.plan.name} model did not load: {cause}")
        if time.monotonic() - reminded > _REMINDER_SECONDS:
            reminded = time.monotonic()
            waiting = ", ".join(name for name, model in fleet.models.items() if not model.replicas)
            print(f"Still waiting for {waiting} to load, or for Ray to find room", file=sys.stderr)
        await asyncio.wait([serving], timeout=0.1)
    if not serving.done():
        on_ready()
    await serving
