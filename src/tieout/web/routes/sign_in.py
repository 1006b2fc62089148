"""Signing in to the workbench, and out of it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from tieout.web.access import COOKIE, cookie_for
from tieout.web.service import Served
from tieout.web.views import Json

router = APIRouter(include_in_schema=False)


@router.post("/sign-in")
def sign_in(request: Request, service: Served, token: Annotated[str, Form()] = "") -> Response:
    if not service.access.user(f"Bearer {token}"):
        return Json({"error": "that token is not known; ask whoever runs this server for yours"}, 401)
    response, is_https = Response(status_code=204), request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, cookie_for(token.strip()), secure=is_https, httponly=True, samesite="lax")
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response
