"""The routes. Those under /api, /healthz and /metrics are public; the workbench's own may change."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from tieout.web import shapes
from tieout.web.routes import debts, documents, jobs, queue, sessions

api = APIRouter(
    prefix="/api",
    # This only tells OpenAPI of tokens. The guard has checked them before any route is reached.
    dependencies=[Depends(HTTPBearer(auto_error=False, description="Needed if the server has tokens."))],
    responses={
        "4XX": {"model": shapes.Failure, "description": "It was refused."},
        503: {"model": shapes.Failure, "description": "The store cannot be reached."},
    },
)
for module in (debts, documents, jobs, queue, sessions):
    api.include_router(module.router)
