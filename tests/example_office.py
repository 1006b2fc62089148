"""Word and PowerPoint files with the parts that drafts have."""

from xml.sax.saxutils import escape

from saved_as import run, zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_OFFICE = "http://schemas.openxmlformats.org"
_SPACES = (
    f'xmlns:p="{_OFFICE}/presentationml/2006/main" xmlns:a="{_OFFICE}/drawingml/2006/main" '
    f'xmlns:c="{_OFFICE}/drawingml/2006/chart" xmlns:r="{_OFFICE}/officeDocument/2006/relationships"'
)


def paragraph(*runs):
    return "<w:p>" + "".join(one if one.startswith("<") else run(one) for one in runs) + "</w:p>"


def text_box(text):
    box = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    return f'<w:r><w:pict><v:textbox xmlns:v="urn:schemas-microsoft-com:vml">{box}</v:textbox></w:pict></w:r>'


def field(code, shown):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText> {code} </w:instrText></w:r>{separate}{run(shown)}{end}"


def word(body, **parts):
    """`parts` are named as in the file: header1, footer1, footnotes, comments."""
    roots = {"header": "hdr", "footer": "ftr"}
    files = {"word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>"}
    for name, content in parts.items():
        root = roots.get(name[:-1], name)
        files[f"word/{name}.xml"] = f"<w:{root} {W}>{content}</w:{root}>"
    return zipped(files)


def _lines(text):
    return "".join(f"<a:p><a:r><a:t>{escape(line)}</a:t></a:r></a:p>" for line in text.split("\n"))


def shape(text, role=None, at=(0, 0)):
    """`at` is in inches."""
    placeholder = f'<p:ph type="{role}"/>' if role else ""
    place = f'<a:xfrm><a:off x="{at[0] * 914_400}" y="{at[1] * 914_400}"/><a:ext cx="914400" cy="914400"/></a:xfrm>'
    names = f"<p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>"
    return f"<p:sp>{names}<p:spPr>{place}</p:spPr><p:txBody>{_lines(text)}</p:txBody></p:sp>"


def _frame(content):
    return f"<p:graphicFrame><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></p:graphicFrame>"


def slide_table(rows):
    cells = ("".join(f"<a:tc><a:txBody>{_lines(cell)}</a:txBody></a:tc>" for cell in row) for row in rows)
    return _frame("<a:tbl>" + "".join(f"<a:tr>{row}</a:tr>" for row in cells) + "</a:tbl>")


CHART = _frame('<c:chart r:id="chart"/>')


def chart(title, name, values):
    def points(some):
        return "".join(f'<c:pt idx="{at}"><c:v>{one}</c:v></c:pt>' for at, one in enumerate(some))

    series = f"<c:tx>{points([name])}</c:tx><c:cat>{points(values)}</c:cat><c:val>{points(values.values())}</c:val>"
    return f"<c:title>{_lines(title)}</c:title><c:ser>{series}</c:ser>"


def _relations(*related):
    each = (f'<Relationship Id="{id}" Type="{_OFFICE}/{kind}" Target="{part}"/>' for id, kind, part in related)
    return f"<Relationships>{''.join(each)}</Relationships>"


def deck(*slides, notes="", drawn=""):
    """The slides are stored in the reverse of their order. The first has the `notes`, and `CHART` shows `drawn`."""
    numbers = range(len(slides), 0, -1)
    listed = "".join(f'<p:sldId id="{255 + n}" r:id="s{n}"/>' for n in numbers)
    files = {
        "ppt/presentation.xml": f"<p:presentation {_SPACES}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": _relations(*((f"s{n}", "slide", f"slides/slide{n}.xml") for n in numbers)),
        "ppt/notesSlides/notes.xml": f"<p:notes {_SPACES}>{shape(notes, 'body')}</p:notes>",
        "ppt/charts/chart.xml": f"<c:chartSpace {_SPACES}>{drawn}</c:chartSpace>",
    }
    for number, content in zip(numbers, slides, strict=True):
        related = [("chart", "chart", "/ppt/charts/chart.xml"), ("notes", "notesSlide", "../notesSlides/notes.xml")]
        files[f"ppt/slides/slide{number}.xml"] = f"<p:sld {_SPACES}><p:spTree>{content}</p:spTree></p:sld>"
        files[f"ppt/slides/_rels/slide{number}.xml.rels"] = _relations(*related[: 1 + (number == len(slides))])
    return zipped(files)
