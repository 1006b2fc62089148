"""Storing documents, and getting them and their results back."""

from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from tieout.core.errors import UsageError
from tieout.intake.admission import is_saved_mail
from tieout.intake.items import Item, ItemStatus, ReviewState, State
from tieout.intake.status import Status
from tieout.render.export import export
from tieout.web import shapes
from tieout.web.bodies import Locale, ReplayRequest, SchemaName
from tieout.web.jobs import File
from tieout.web.service import PAGE, RATED, Cursor, Id, Limit, Served, User, file_name
from tieout.web.views import Json

router = APIRouter(tags=["documents"])
_BYTES, _ANY = {"type": "string", "format": "binary"}, "application/octet-stream"
_FORM = {"type": "object", "properties": {"file": {"type": "array", "items": _BYTES}}, "required": ["file"]}
_UPLOADS = {"multipart/form-data": {"schema": _FORM}, "message/rfc822": {"schema": _BYTES}, _ANY: {"schema": _BYTES}}
_DOWNLOAD: dict[int | str, dict[str, Any]] = {200: {"content": {_ANY: {"schema": _BYTES}}}}
Named = Annotated[str | None, Query(max_length=200, description="Part of the file's name.")]
About = Annotated[
    str | None, Query(max_length=200, description="Words of its name, subject, parties, numbers or amounts.")
]


def record_of(item: Item) -> dict[str, Any]:
    return item.to_dict() | {"revision": item._revision}


@router.post(
    "/documents",
    status_code=202,
    response_model=shapes.Receipts,
    dependencies=RATED,
    openapi_extra={"requestBody": {"required": True, "content": _UPLOADS}},
)
async def submit_documents(
    request: Request,
    service: Served,
    name: Annotated[str | None, Query(description="For a file that is the whole body.")] = None,
    schema_name: Annotated[SchemaName | None, Query(alias="schema")] = None,
    locale: Locale | None = None,
) -> Response:
    """Store files, mails or mboxes, and return at once. Poll each one until its `status` is no longer `pending`."""
    files = await _files_in(request, name)

    def store() -> list[dict[str, Any]]:
        stored = (service.intake.submit(file.data, file.name, schema_name, locale=locale) for file in files)
        return [receipt.to_dict() for receipts in stored for receipt in receipts]

    return Json({"receipts": await run_in_threadpool(store)}, 202)


async def _files_in(request: Request, name: str | None) -> list[File]:
    kind = request.headers.get("content-type", "").lower()
    if kind.startswith("multipart/form-data"):
        async with request.form() as form:
            if stray := next((key for key, part in form.multi_items() if not isinstance(part, UploadFile)), None):
                raise UsageError(f"the form's part {stray!r:.40} is not a file; put settings in the address")
            parts = [part for _, part in form.multi_items() if isinstance(part, UploadFile)]
            files = [File(file_name(part.filename), await part.read()) for part in parts]
    elif kind.startswith("application/json") and not name:
        raise UsageError("the body is JSON, and the server fetches nothing; send the file itself, with ?name=")
    else:
        files = [File(file_name(name, "mail.eml" if "rfc822" in kind else "document"), await request.body())]
    if empty := next((file.name for file in files if not file.data), None if files else "the form"):
        raise UsageError(f"{empty} is empty; download or save it again")
    return files


@router.get("/documents", response_model=shapes.Page[shapes.Document])
def list_documents(
    service: Served,
    status: ItemStatus | None = None,
    review: ReviewState | None = None,
    state: State | None = None,
    named: Named = None,
    about: About = None,
    cursor: Cursor = None,
    limit: Limit = PAGE,
) -> Response:
    """The newest first."""
    found = service.documents(cursor, limit, status=status, review=review, state=state, named=named, about=about)
    return Json(found.to_dict(record_of))


@router.get("/documents/{id}", response_model=shapes.DocumentWithEvents)
def get_document(id: Id, service: Served) -> Response:
    """Its status, its fields with people's corrections, and what has happened to it."""
    item, events = service.intake.item(id), service.intake.events(id)
    return Json(record_of(item) | {"events": [event.to_dict() for event in events]})


@router.get("/documents/{id}/original", response_class=Response, responses=_DOWNLOAD)
def get_original(id: Id, service: Served) -> Response:
    """The bytes as they came."""
    name, data = PurePath(service.intake.item(id).source).name, service.intake.original(id)
    needs_ending = is_saved_mail(data) and not name.lower().endswith(".eml")
    return _download(data, name + ".eml" * needs_ending)


@router.post("/documents/{id}/replay", status_code=202, response_model=shapes.Document, dependencies=RATED)
def replay_document(id: Id, service: Served, user: User, body: ReplayRequest | None = None) -> Response:
    """Read it again from the start, such as with another schema. People's decisions are kept."""
    service.intake.replay("classify", [id], schema=body.schema_name if body else None, by=user)
    return Json(record_of(service.intake.item(id)), 202)


@router.get("/export", response_class=Response, responses=_DOWNLOAD)
def export_documents(
    service: Served,
    format: Literal["jsonl", "csv", "xlsx"] = "jsonl",
    status: ItemStatus | None = None,
    review: ReviewState | None = None,
    state: State | None = None,
    named: Named = None,
    about: About = None,
    claims: Annotated[bool, Query(description="All the debts on file, in place of the documents.")] = False,
) -> Response:
    """What `tieout export` writes."""
    intake = service.intake
    records = (
        intake.claims() if claims else intake.items(status=status, review=review, state=state, named=named, about=about)
    )
    with TemporaryDirectory(prefix="tieout-") as folder:
        export(path := Path(folder, f"{'claims' if claims else 'documents'}.{format}"), records, claims)
        return _download(path.read_bytes(), path.name)


@router.get("/status", response_model=Status)
def get_status(service: Served) -> Response:
    """The counts of `tieout status`."""
    return Json(service.intake.status().to_dict())


def _download(data: bytes, name: str) -> Response:
    """Never shown by the browser, whatever it holds."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=_ANY, headers={"Content-Disposition": disposition})
