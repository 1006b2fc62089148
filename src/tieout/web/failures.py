"""Errors as answers: `{"error": …}` for a program, and a page for a person."""

from collections.abc import Mapping

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from tieout.core.errors import ConflictError, NotFoundError, TieoutError
from tieout.store.database import StoreError
from tieout.store.logs import fault, log
from tieout.web.advice import without_flags
from tieout.web.readers import FaultError
from tieout.web.views import Json, page

_STATUSES = {NotFoundError: 404, ConflictError: 409, FaultError: 500}


def explain_in(app: FastAPI) -> None:
    for kind in (TieoutError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, explained)


def explained(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError) and error.errors()[0]["loc"][0] == "path" and wants_page(request):
        error = HTTPException(404)  # to a person, a mistyped address
    status, message = status_and_message(error)
    is_browser = request.headers.get("referer") or wants_page(request)  # its user has no command line
    return failure(request, status, without_flags(message) if is_browser else message, getattr(error, "headers", None))


def status_and_message(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, "there is nothing at this address" if error.status_code == 404 else error.detail
    if isinstance(error, RequestValidationError):
        mistakes = (f"{'.'.join(map(str, one['loc'][1:] or one['loc']))}: {one['msg']}" for one in error.errors()[:3])
        return 422, "; ".join(mistakes)
    if isinstance(error, ClientDisconnect):
        return 400, "the request was broken off; send it again"
    if isinstance(error, StoreError):  # its message has the database's address
        log.error("the store cannot be reached", cause=str(error))
        return 503, "the store cannot be reached; try again shortly"
    if isinstance(error, TieoutError):
        return _STATUSES.get(type(error), 422), str(error)
    log.error("a request failed", cause=fault(error))
    return 500, f"tieout failed on this request ({fault(error)}); please report it"


def failure(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    if wants_page(request):
        return page(request, "failure.html", status, headers, message=message)
    return Json({"error": message}, status, headers)


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")
