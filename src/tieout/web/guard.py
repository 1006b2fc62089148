"""What every request passes through, whatever its route: the host, the origin, the token and the size."""

import time

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tieout.api.intake import Intake
from tieout.read.limits import MEGABYTE
from tieout.store import sign_ins
from tieout.store.logs import log
from tieout.web.access import COOKIE, Access
from tieout.web.failures import explained, failure, wants_page
from tieout.web.routes.monitoring import Meter
from tieout.web.views import page

_HEADERS = {
    # Pages' pictures come inside them, and the boxes on those are placed by style attributes.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_HEALTH, _STATIC = "/healthz", "/static/"
_OPEN = (_HEALTH, "/sign-in")
_MOST_FROM_STRANGERS = 10_000  # bytes


class Guard:
    def __init__(self, app: ASGIApp, access: Access, intake: Intake, meter: Meter) -> None:
        self._app, self._access, self._intake, self._meter = app, access, intake, meter

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, started, status, size = Request(scope), time.perf_counter(), 0, 0
        user = self._access.user(request.headers.get("authorization", ""))
        request.state.user = None  # until it is let in, so that a refusal names nobody

        async def counted() -> Message:
            nonlocal size
            most = self._access.max_upload * MEGABYTE if user else _MOST_FROM_STRANGERS
            if int(request.headers.get("content-length", 0)) <= most:
                message = await receive()
                if (size := size + len(message.get("body", b""))) <= most:
                    return message
            raise HTTPException(413, f"the request is over the limit of {most / MEGABYTE:g} MB; send less at a time")

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                headers.update(_HEADERS | ({"Cache-Control": "no-cache"} if scope["path"].startswith(_STATIC) else {}))
            await send(message)

        try:
            if not user and COOKIE in request.cookies and not scope["path"].startswith((_STATIC, _HEALTH)):
                user = await run_in_threadpool(self._signed_in, request.cookies[COOKIE])
            await (self._refusal(request, user) or self._app)(scope, counted, stamped)
        except Exception as error:
            answer = explained(request, error)
            if not status:
                await answer(scope, receive, stamped)
        route, seconds = getattr(scope.get("route"), "name", None) or "other", time.perf_counter() - started
        self._meter.count(route, status, seconds)
        log.info("request", route=route, status=status, user=user, ms=round(1000 * seconds))

    def _signed_in(self, cookie: str) -> str | None:
        db, tokens = self._intake._db, self._access.tokens
        return tokens.get(db.read(lambda connection: sign_ins.secret_of(connection, cookie, tokens, db.now())) or "")

    def _refusal(self, request: Request, user: str | None) -> Response | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        if not self._access.is_ours(host):
            return failure(request, 400, f"this server does not go by {host!r:.80}; start it with --allow-host NAME")
        if _is_from_another_site(request, host):
            return failure(request, 403, "the request comes from another site; open the workbench itself")
        if user or path in _OPEN or path.startswith(_STATIC):
            request.state.user = user
            return None
        challenge = {"WWW-Authenticate": "Bearer"}
        if wants_page(request):
            return page(request, "sign_in.html", 401, challenge)
        return failure(request, 401, "this needs a token; sign in, or send `Authorization: Bearer SECRET`", challenge)


def _is_from_another_site(request: Request, host: str) -> bool:
    """A link from elsewhere may open a page. Programs send neither of these headers."""
    if (origin := request.headers.get("origin")) is not None:
        return origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}")
    is_link = request.method == "GET" and request.headers.get("sec-fetch-mode") == "navigate"
    return request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
