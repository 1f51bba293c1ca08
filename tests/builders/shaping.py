"""Set text in the scripts that need shaping, glyph by glyph, under codes that tell nothing."""

import re
from dataclasses import dataclass

import uharfbuzz
from fontTools.ttLib import TTFont

from tests.builders.documents import Builder
from tests.builders.fonts import Face

FIRST_KEY = 0xF0000  # the builder knows glyphs by characters, so each gets a private one
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_NUMBER = re.compile(r"(\d+(?:[.,]\d+)*)")


@dataclass(frozen=True)
class Mark:
    key: str
    x: float  # in ems
    y: float
    said: str  # its share of its cluster's characters, dealt out in drawing order


class ShapingFace(Face):
    def __init__(self, path):
        super().__init__(path)
        self.characters = set(map(chr, self.names))
        self.names = dict(enumerate(TTFont(path).getGlyphOrder(), FIRST_KEY))
        self._font = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(path))))

    def line(self, text):
        """Its marks from the left. A number runs rightwards in any script."""
        runs, marks, pen, em = [text], [], 0, self._font.face.upem
        if right_to_left := _RIGHT_TO_LEFT.search(text):
            runs = _NUMBER.split(text)[::-1]
        for run in filter(None, runs):
            buffer = uharfbuzz.Buffer()
            buffer.add_codepoints(list(map(ord, run)))
            buffer.guess_segment_properties()
            buffer.direction = "rtl" if right_to_left and not _NUMBER.match(run) else "ltr"
            buffer.flags = (
                uharfbuzz.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
                | uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
            )
            uharfbuzz.shape(self._font, buffer)
            shares = _dealt(run, [info.cluster for info in buffer.glyph_infos])
            for info, at, said in zip(
                buffer.glyph_infos, buffer.glyph_positions, shares, strict=True
            ):
                key = chr(FIRST_KEY + info.codepoint)
                marks.append(Mark(key, (pen + at.x_offset) / em, at.y_offset / em, said))
                pen += at.x_advance
        return marks


def _dealt(text, clusters):
    """As Word deals them: true where each glyph is a letter, and false where glyphs are moved."""
    starts = sorted(set(clusters))
    left = {start: text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)}
    for at, cluster in enumerate(clusters):
        count = 1 if cluster in clusters[at + 1 :] else len(left[cluster])
        yield left[cluster][:count]
        left[cluster] = left[cluster][count:]


def typeset(face, text, kind="cid-cff", mapped=False, lies=None, copies=((0, 0),), size=12):
    """One page. Each line is drawn once for each of the offsets in `copies`."""
    builder, lines = Builder(), [face.line(line) for line in text.split("\n")]
    marks = [mark for line in lines for mark in line]
    font = builder.font(face, "".join(mark.key for mark in marks), kind)
    if mapped:
        said = {mark.key: (lies or {}).get(mark.said, mark.said) for mark in reversed(marks)}
        font.map(builder.pdf, {key: text or None for key, text in said.items()})
    content = []
    for number, line in enumerate(lines):
        for right, up in copies:
            x, y = 20 + right, 770 - 2.2 * size * number + up
            steps = (
                f"1 0 0 1 {x + m.x * size:.2f} {y + m.y * size:.2f} Tm {font.string(m.key)} Tj"
                for m in line
            )
            content.append(f"BT {font.resource} {size} Tf {' '.join(steps)} ET")
    builder.page(*content)
    return builder.bytes()
