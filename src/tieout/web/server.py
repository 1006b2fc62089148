"""Putting the application together, and serving it."""

import logging
import socket
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

import tieout.render
from tieout.core.errors import UsageError
from tieout.web import failures
from tieout.web.access import Access
from tieout.web.guard import Guard
from tieout.web.routes import api, intake_pages, monitoring, pages, sign_in
from tieout.web.service import Service

_GRACE = 5  # seconds for requests under way when it is stopped


def application(service: Service) -> FastAPI:
    app = FastAPI(
        title="tieout",
        version=version("tieout"),
        description="Tie every number to its source. Amounts are decimal strings in base units.",
        docs_url=None,  # these two pages load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service, app.state.meter = service, monitoring.Meter(service.intake)
    for router in (api, monitoring.router, sign_in.router, intake_pages.router, pages.router):
        app.include_router(router)
    app.mount("/static/evidence", StaticFiles(directory=Path(tieout.render.__file__).with_name("assets")))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    failures.explain_in(app)
    app.add_middleware(Guard, access=service.access, intake=service.intake, meter=app.state.meter)
    return app


def listening(access: Access, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(access.host, port, type=socket.SOCK_STREAM)[0]
        bound = socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "not an address").partition(" (")[0].lower()
        raise UsageError(f"{access.host}, port {port}: {cause}; give another --port or --host") from error
    return socket.socket(family, kind, protocol, bound.detach())  # asyncio sends without delay only if TCP is named


def run(service: Service, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM."""
    config = uvicorn.Config(
        application(service),
        log_config=None,
        log_level=logging.CRITICAL,  # the guard logs requests, without their names and texts
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE,
    )
    host, port = listener.getsockname()[:2]
    print(f"tieout is at http://{f'[{host}]' if ':' in host else host}:{port} until Ctrl-C.", flush=True)
    uvicorn.Server(config).run([listener])
