"""What a slide does not show: hidden shapes, and text in the colour of what it stands on."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from xml.etree.ElementTree import Element

from tieout.read.colours import WHITE, Colour, blends_in

_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill", "noFill")
_BARE = "no fill"


def remove_unseen(slide: Element, beneath: Sequence[Element], theme: Element) -> list[str]:
    """Empty the runs that do not show, and return their texts. `beneath` has the slide's layout and master."""
    colours, unseen = _Colours([slide, *beneath], theme), list[Element]()
    for shape in slide.iter():
        if (name := shape.find("./*/cNvPr")) is not None and name.get("hidden") in ("1", "true"):
            unseen += shape.iter("t")
        elif shape.tag in ("sp", "tc"):
            unseen += colours.blending_in(shape)
    texts = [one.text or "" for one in dict.fromkeys(unseen)]
    for one in unseen:
        one.text = ""
    return texts


class _Colours:
    def __init__(self, layers: Sequence[Element], theme: Element) -> None:
        scheme = {
            one.tag: said.get("lastClr") or said.get("val") for one in theme.iterfind(".//clrScheme/*") for said in one
        }
        roles = next((one.attrib for layer in layers for one in layer.iter() if "bg1" in one.attrib), {})
        self._named = scheme | {role: scheme.get(name) for role, name in roles.items()}
        self._layers = layers

    def blending_in(self, shape: Element) -> Iterator[Element]:
        for run in shape.iter("r"):
            if (ink := self._colour(run.find("rPr/solidFill"))) and blends_in(ink, self._ground(shape)):
                yield from run.iter("t")

    def _ground(self, shape: Element) -> Colour:
        return own if (own := self._fill(shape)) != _BARE else self._background

    @cached_property
    def _background(self) -> Colour:
        """What a shape without a fill stands on. It is not known if anything is drawn that may lie between."""
        drawn = (one for layer in self._layers for one in layer.iter() if one.tag in ("sp", "pic", "graphicFrame"))
        if any(one.tag != "sp" or self._fill(one) != _BARE for one in drawn):
            return None
        background = next((one for layer in self._layers for one in layer.iterfind("cSld/bg/*")), None)
        if background is None:
            return WHITE
        return self._colour(background if background.get("idx") == "1001" else background.find("solidFill"))

    def _fill(self, shape: Element) -> Colour:
        fill = next((one for path in ("spPr/*", "tcPr/*") for one in shape.iterfind(path) if one.tag in _FILLS), None)
        if fill is None:
            return None if shape.find("style/fillRef") is not None else _BARE
        return _BARE if fill.tag == "noFill" else self._colour(fill) if fill.tag == "solidFill" else None

    def _colour(self, holder: Element | None) -> Colour:
        """One that is made lighter, darker or transparent is not known."""
        if holder is None or len(holder) != 1 or len(colour := holder[0]):
            return None
        value = colour.get("val", "")
        return self._named.get(value, value) if colour.tag == "schemeClr" else colour.get("lastClr", value)
