"""Anonymous font programs made from another font's outlines. `glyphs` maps new names to glyphs."""

import io

from fontTools import cffLib
from fontTools.fontBuilder import FontBuilder
from fontTools.misc import eexec
from fontTools.misc.psCharStrings import T1CharString
from fontTools.pens.basePen import BasePen
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import replayRecording
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen


def truetype(glyphs, cmap=None, symbolic=False):
    builder = _builder(glyphs, is_truetype=True)
    outlines = {}
    for name, glyph in glyphs.items():
        pen = TTGlyphPen(None)
        replayRecording(glyph.outline, Cu2QuPen(pen, 0.5))
        outlines[name] = pen.glyph()
    builder.setupGlyf(outlines)
    lefts = {name: getattr(outline, "xMin", 0) for name, outline in outlines.items()}
    builder.setupHorizontalMetrics({n: (g.advance, lefts[n]) for n, g in glyphs.items()})
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    if cmap:
        builder.setupCharacterMap(cmap)
        table = builder.font["cmap"]
        table.tables = [subtable for subtable in table.tables if subtable.platformID == 3]
        table.tables[0].platEncID = 0 if symbolic else 1
    return _saved(builder)


def cff(glyphs, cid_keyed=False, wrapped=False, collection="Identity"):
    builder = _builder(glyphs, is_truetype=False)
    programs = {}
    for name, glyph in glyphs.items():
        pen = T2CharStringPen(glyph.advance, None)
        replayRecording(glyph.outline, pen)
        programs[name] = pen.getCharString()
    builder.setupCFF("Anonymous", {}, programs, {})
    builder.font.recalcBBoxes = False
    if cid_keyed:
        top, shared = builder.font["CFF "].cff.topDictIndex[0], cffLib.FontDict()
        shared.Private = top.Private
        del top.Private
        top.ROS, top.CIDCount = ("Adobe", collection, 0), 65535
        top.FDArray = cffLib.FDArrayIndex()
        top.FDArray.append(shared)
        top.FDSelect = cffLib.FDSelect(format=3)
        top.FDSelect.gidArray = [0] * len(glyphs)
    if not wrapped:
        return builder.font["CFF "].compile(builder.font)
    builder.setupHorizontalMetrics({name: (glyph.advance, 0) for name, glyph in glyphs.items()})
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    return _saved(builder)


def type1(glyphs):
    entries = []
    for name, glyph in glyphs.items():
        program, x, y = [0, glyph.advance, "hsbw"], 0, 0
        for operator, points in segments(glyph):
            for px, py in points:
                program += [px - x, py - y]
                x, y = px, py
            program.append(
                {"m": "rmoveto", "l": "rlineto", "c": "rrcurveto", "h": "closepath"}[operator]
            )
        charstring = T1CharString(program=[*program, "endchar"])
        charstring.compile()
        code, _ = eexec.encrypt(b"\0\0\0\0" + charstring.bytecode, 4330)
        entries.append(b"/%b %d RD %b ND\n" % (name.encode(), len(code), code))
    private = b"dup /Private 6 dict dup begin\n/BlueValues [] def\n/password 5839 def\n"
    private += (
        b"2 index /CharStrings %d dict dup begin\n%bend end\n"
        b"readonly put noaccess put\nmark currentfile closefile\n"
        % (len(entries), b"".join(entries))
    )
    clear = (
        b"%!PS-AdobeFont-1.0: Anonymous\n10 dict begin\n/FontName /Anonymous def\n/FontType 1 def\n"
        b"/FontMatrix [0.001 0 0 0.001 0 0] def\n/FontBBox {0 -200 1000 900} def\n"
        b"/Encoding StandardEncoding def\ncurrentdict end\ncurrentfile eexec\n"
    )
    return (
        clear + eexec.encrypt(b"font" + private, 55665)[0] + b"\n" + b"0" * 512 + b"\ncleartomark\n"
    )


def segments(glyph):
    """The outline as PDF path operators with whole points."""
    pen = _PathPen(None)
    replayRecording(glyph.outline, pen)
    return [(op, [(round(x), round(y)) for x, y in points]) for op, points in pen.segments]


class _PathPen(BasePen):
    def __init__(self, glyph_set):
        super().__init__(glyph_set)
        self.segments = []

    def _moveTo(self, point):
        self.segments.append(("m", [point]))

    def _lineTo(self, point):
        self.segments.append(("l", [point]))

    def _curveToOne(self, *points):
        self.segments.append(("c", points))

    def _closePath(self):
        self.segments.append(("h", []))


def _builder(glyphs, is_truetype):
    builder = FontBuilder(1000, isTTF=is_truetype)
    builder.setupGlyphOrder(list(glyphs))
    return builder


def _saved(builder):
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
