"""Self-contained HTML pages. Everything is escaped, and the page may load nothing and run only its own script."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tieout.facts.source import Source
from tieout.jobs.ask.results import Answer
from tieout.jobs.check.results import Check
from tieout.jobs.extract.results import Extraction
from tieout.jobs.extract.values import in_words
from tieout.render import answers, claims
from tieout.render.facts import findings_of
from tieout.render.viewer import Viewer, with_attached
from tieout.render.wording import MARKS, measure, places, printable, report_of, summary, unbroken, value_lines

if TYPE_CHECKING:
    from tieout.panel.results import Briefing
    from tieout.render.briefings import Exhibits


@cache
def templates() -> Environment:
    shared = Environment(
        loader=PackageLoader("tieout.render", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared.globals.update(MARKS=MARKS, places=places, summary=summary, value_lines=value_lines)
    shared.filters["unbroken"] = unbroken
    shared.globals.update(in_words=in_words, measure=measure, file_name=lambda path: PurePath(path).name)
    return shared


def _render(template: str, **values: Any) -> Markup:
    return Markup(templates().get_template(template).render(**values))


def fields_panel(result: Extraction, source: Source) -> Markup:
    """One document's fields beside its pages."""
    return _render("fields.html", result=result, viewer=Viewer([source]))


def facts_panel(source: Source, pages: Sequence[int]) -> Markup:
    facts = [fact for fact in source.facts if not pages or fact.evidence.page in pages]
    about = {"report": report_of(source), "findings": findings_of(source)}
    return _render("facts.html", source=source, facts=facts, viewer=Viewer([source]), **about)


def claims_panel(result: Check, sources: Sequence[Source], to_decide: bool = False) -> Markup:
    """A draft beside its sources. With `to_decide`, each correction has a button for the workbench's script."""
    from tieout.render import draft  # other pages need not load Markdown

    shown = {"marked": claims.marked_claims(result), "skipped": claims.skipped_in(result), "to_decide": to_decide}
    return _render(
        "claims.html", result=result, viewer=Viewer(sources), draft=draft, answer_line=claims.answer_line, **shown
    )


def briefing_panel(result: "Briefing", sources: Sequence[Source], exhibits: "Exhibits | None" = None) -> Markup:
    """A briefing beside its charts and its sources. One that was stored brings its `exhibits` along."""
    from tieout.render import briefings  # other pages need not load the panel

    exhibits = exhibits or briefings.exhibits_of(result)
    return _render(
        "briefing.html",
        result=result,
        viewer=Viewer(sources),
        standing=briefings.standing(result),
        blocks=briefings.blocks_of(result),
        notes=briefings.notes_of(result),
        data_sets=exhibits.data_sets,
        charts=exhibits.charts,
    )


def answers_panel(given: Sequence[Answer], sources: Sequence[Source]) -> Markup:
    """A conversation beside its sources."""
    owners = {source.name: source.entity.short_name for source in with_attached(sources) if source.entity}
    whose = partial(answers.owners_of, owners=owners)
    return _render("answers.html", answers=given, viewer=Viewer(sources), what=answers.what, whose=whose)


def failure_panel(message: str) -> Markup:
    return Markup('<section class="panel"><p class="finding high">{}</p></section>').format(message)


def page(panels: Sequence[tuple[str, Markup]], extra: Sequence[str] = ()) -> bytes:
    """A page of one or more titled panels. `extra` names further pairs of a style and a script."""
    assets, names = files("tieout.render") / "assets", ("page", *extra)
    style, script = ("".join((assets / f"{n}.{kind}").read_text("utf-8") for n in names) for kind in ("css", "js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return printable(
        _render("page.html", panels=panels, style=Markup(style), script=Markup(script), digest=digest)
    ).encode()
