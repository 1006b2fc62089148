"""Signing in to the workbench, and out of it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from tieout.intake import review
from tieout.store import sign_ins
from tieout.web.access import COOKIE
from tieout.web.service import Served, User
from tieout.web.views import Json, page

router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
def sign_in_page(request: Request, service: Served) -> Response:
    return page(request, "sign_in.html") if service.access.has_tokens else RedirectResponse("/", 303)


@router.post("/sign-in")
def sign_in(request: Request, service: Served, token: Annotated[str, Form()] = "") -> Response:
    if not service.access.user(f"Bearer {token}"):
        return Json({"error": "that token is not known; ask whoever runs this server for yours"}, 401)
    db = service.intake._db

    def start(connection: Connection) -> str:
        sign_ins.end(connection, request.cookies.get(COOKIE, ""), service.access.tokens)
        return sign_ins.start(connection, token.strip(), db.now())

    response, is_https = Response(status_code=204), request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, db.write(start), secure=is_https, httponly=True, samesite="lax")
    return response


@router.post("/sign-out")
def sign_out(request: Request, service: Served, user: User) -> Response:
    """End the sign-in, so that a copy of its cookie is worthless, and free what the user holds."""

    def end(connection: Connection) -> None:
        sign_ins.end(connection, request.cookies.get(COOKIE, ""), service.access.tokens)
        review.release(connection, None, user)

    service.intake._db.write(end)
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response
