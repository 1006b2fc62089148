"""Which clients' names may be one person's: by an initial, a middle name or a slip of one letter."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from tieout.intake.identity import name_in

_COMMON = 200  # clients. Those who share only a word that more of them have are not compared, or it would take too long
_SHORT = 3  # letters. In a name this short, another letter makes another name


def alike(wanted: Iterable[str], known: Iterable[str]) -> dict[str, list[str]]:
    """Return, for each wanted debtor's key, the other known keys whose name may be the same person's."""
    having = defaultdict[str, list[str]](list)
    for key in known:
        for word in _words(key):
            having[word].append(key)
    found = {}
    for key in wanted:
        own = _words(key)
        sharing = {other for word in own if len(word) > 1 and len(having[word]) <= _COMMON for other in having[word]}
        found[key] = sorted(other for other in sharing - {key} if _may_be_one(own, _words(other)))
    return found


def _words(key: str) -> set[str]:
    return set(name_in(key).split())


def _may_be_one(one: set[str], other: set[str]) -> bool:
    """Tell whether each word of the shorter name is in the longer one, or has a word there that may stand for it."""
    shorter, longer = sorted((one, other), key=len)
    return all(any(_may_stand_for(word, spare) for spare in longer - shorter) for word in shorter - longer)


def _may_stand_for(one: str, other: str) -> bool:
    least = min(len(one), len(other))
    return one[0] == other[0] if least == 1 else least > _SHORT and OSA.distance(one, other) == 1
