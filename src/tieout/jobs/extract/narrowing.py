"""A schema's looks, narrowed to the core of a long report: its statements and its overview."""

from tieout.facts.parts import CORE, STATEMENTS
from tieout.jobs.extract.schema import ExtractionRule, Schema


def narrowed(schema: Schema) -> Schema | None:
    """None unless every field is derived or read from the statements, and rows elsewhere only confirm."""
    if schema.unassigned or not all(map(_is_confined, schema.looks)):
        return None
    agents = {
        agent: tuple(look for look in map(_in_core, looks) if look.parts or look.by == "period")
        for agent, looks in schema.agents.items()
    }
    return schema.model_copy(update={"agents": agents})


def _is_confined(look: ExtractionRule) -> bool:
    in_place = look.role == "confirms" or set(STATEMENTS).issuperset(look.parts)
    return look.by in ("period", "tag") or (look.by in ("row", "terms") and bool(look.parts) and in_place)


def _in_core(look: ExtractionRule) -> ExtractionRule:
    return look.model_copy(update={"parts": tuple(kind for kind in look.parts if kind in CORE)})
