"""Whether the server is well, and its figures for Prometheus."""

from collections.abc import Iterator

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tieout.api.intake import Intake
from tieout.web import shapes
from tieout.web.service import Served
from tieout.web.views import Json

router = APIRouter(tags=["monitoring"])


class Meter(Collector):
    """Requests are counted by their route's name, so that no label holds a caller's text."""

    def __init__(self, intake: Intake) -> None:
        self._intake, self.registry = intake, CollectorRegistry()
        self._requests = Counter("tieout_requests", "Requests.", ["route", "status"], registry=self.registry)
        self._times = Histogram("tieout_request_seconds", "Time to answer.", ["route"], registry=self.registry)
        self.registry.register(self)

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._times.labels(route).observe(seconds)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        figures = self._intake.status().to_dict()
        figures["open"] = figures["review"] + figures["failed_in_review"]
        for name, label, values in (
            ("documents", "status", ("pending", "done", "failed")),
            ("reviews", "state", ("open", "approved", "corrected", "rejected", "auto_closed")),
        ):
            family = GaugeMetricFamily(f"tieout_{name}", f"Stored {name}, by {label}.", labels=[label])
            for value in values:
                family.add_metric([value], figures[value])
            yield family
        if (wait := figures["median_wait_seconds"]) is not None:
            yield GaugeMetricFamily("tieout_review_median_wait_seconds", "From the queue to a decision.", wait)


@router.get("/healthz", response_model=shapes.Health, responses={503: {"model": shapes.Failure}})
def health(service: Served) -> Response:
    """Whether the store answers and documents are being worked on. It needs no token."""
    service.intake._db.probe()
    try:
        if service.workers:
            service.workers.wait(0)
    except Exception as error:
        raise HTTPException(503, "the workers have stopped; see the log, and start the server again") from error
    return Json({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(request.app.state.meter.registry), media_type="text/plain; version=0.0.4")
