"""A tie-out as an HTML panel: the report's pages with a tick mark on each figure."""

from collections.abc import Sequence

from markupsafe import Markup

from tieout.facts.source import Source
from tieout.jobs.tie.results import TieOut
from tieout.render.html import templates
from tieout.render.marks import LEGEND, marks_of
from tieout.render.ties import KIND_NAMES
from tieout.render.viewer import View, Viewer
from tieout.render.wording import unbroken


def ticks_panel(result: TieOut, sources: Sequence[Source]) -> Markup:
    """Return the findings beside the marked pages. Those of the earlier report come last."""
    viewer, marks = Viewer(sources), marks_of(result)
    numbered = {int(viewer.marks([piece])): mark for piece, mark in marks.items()}
    untied = (*result.coverage.untied_tables, *result.coverage.untied_totals)
    shown = (*(piece for finding in result.findings for piece in finding.evidence), *(one.evidence for one in untied))
    own = {int(viewer.marks([piece])) for piece in (*marks, *shown) if piece.source == result.source}

    def is_earlier(view: View) -> bool:
        return own.isdisjoint(view.excerpt.marks if view.excerpt else (number for number, *_ in view.marks))

    ties = [(tie.holds, unbroken(tie.message), tie.working, viewer.marks(tie.evidence)) for tie in result.ties]
    views = sorted(viewer.views(), key=is_earlier)
    sections = {
        int(viewer.marks([fact.evidence])): fact.section for tie in result.ties for fact in tie._relation.figures
    }
    for view in views:  # an excerpt is shown without the title that its page would have
        section = (
            next((sections[at] for at in sorted(view.excerpt.marks) if at in sections), ()) if view.excerpt else ()
        )
        view.title = " · ".join((*section[:1], view.title))
    values = {"result": result, "viewer": viewer, "views": views, "marks": numbered, "ties": ties}
    return Markup(templates().get_template("ticks.html").render(**values, legend=LEGEND, kind_names=KIND_NAMES))
