"""The side of an HTML page that shows evidence: page pictures with boxes, or excerpts where there are no pages."""

import base64
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.read.pdf import draw_pages
from tieout.render.excerpts import Excerpt, excerpts

_SCALE = 1.8  # pixels per point


@dataclass
class View:
    """One page or excerpt. Each mark has a number, and its edges in percent of the picture."""

    title: str
    picture: str = ""
    size: tuple[int, int] = (0, 0)
    marks: list[tuple[int, Evidence, tuple[float, ...]]] = field(default_factory=list)
    excerpt: Excerpt | None = None


class Viewer:
    """Numbers each piece of evidence that a page refers to, and then draws what those need."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._documents = {source.name: source.document for source in with_attached(sources)}
        self._numbers: dict[Evidence, int] = {}

    def marks(self, evidence: Iterable[Evidence]) -> str:
        return " ".join(str(self._numbers.setdefault(piece, len(self._numbers))) for piece in evidence)

    def views(self) -> Iterator[View]:
        boxed: dict[tuple[str, int], list[Evidence]] = {}
        unpaged: dict[str, dict[Evidence, int]] = {}
        for piece, number in self._numbers.items():
            if piece.page and piece.box and piece.source in self._documents:
                boxed.setdefault((piece.source, piece.page), []).append(piece)
            else:
                unpaged.setdefault(piece.source, {})[piece] = number
        for name, numbers in unpaged.items():
            yield from self._excerpts(name, numbers)
        for (name, page), pieces in sorted(boxed.items(), key=lambda item: item[0]):
            for _, picture, scale in draw_pages(self._documents[name], [page], _SCALE):
                file = io.BytesIO()
                picture.save(file, "WEBP", quality=70, method=2)
                view = View(
                    f"{PurePath(name).name}, page {page}", base64.b64encode(file.getvalue()).decode(), picture.size
                )
                width, height = (pixels / scale / 100 for pixels in picture.size)
                for piece, box in ((piece, piece.box) for piece in pieces if piece.box):
                    edges = (
                        box.left / width,
                        box.top / height,
                        (box.right - box.left) / width,
                        (box.bottom - box.top) / height,
                    )
                    view.marks.append((self._numbers[piece], piece, tuple(round(edge, 2) for edge in edges)))
                yield view

    def _excerpts(self, name: str, numbers: dict[Evidence, int]) -> Iterator[View]:
        def title(place: str) -> str:
            return ", ".join(dict.fromkeys((PurePath(name).name, place)))

        found = list(excerpts(self._documents[name], numbers)) if name in self._documents else []
        yield from (View(title(excerpt.place), excerpt=excerpt) for excerpt in found)
        shown = {number for excerpt in found for number in excerpt.marks}
        yield from (View(title(piece.place), marks=[(n, piece, ())]) for piece, n in numbers.items() if n not in shown)


def with_attached(sources: Iterable[Source]) -> Iterator[Source]:
    for source in sources:
        yield source
        yield from with_attached(source.attached)
