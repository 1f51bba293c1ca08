"""Set text on pages."""

import io
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name

from tests.builders import fonts

PAGE = (600, 800)


class Builder:
    def __init__(self):
        self.pdf = pikepdf.new()
        self.resources = self.pdf.make_indirect(Dictionary(Font=Dictionary(), XObject=Dictionary()))

    def font(self, face, text, kind="cid-cff", **options):
        typeface = fonts.face(face) if isinstance(face, str | Path) else face
        font = fonts.embed(self.pdf, typeface, text.replace("\n", ""), kind, **options)
        font.resource = f"/F{len(self.resources.Font)}"
        self.resources.Font[font.resource] = font.dictionary
        return font

    def page(self, *contents):
        page = self.pdf.add_blank_page(page_size=PAGE)
        page.Resources, page.Contents = (
            self.resources,
            self.pdf.make_stream("\n".join(contents).encode()),
        )
        return page

    def form(self, content, **entries):
        """Returns its resource name."""
        name = f"/X{len(self.resources.XObject)}"
        self.resources.XObject[name] = self.pdf.make_stream(
            content.encode(), Type=Name.XObject, Subtype=Name.Form, BBox=[0, 0, *PAGE], **entries
        )
        return name

    @staticmethod
    def show(font, text, x=40, y=750, size=10):
        """A line below another for each line of the text."""
        lines = " T* ".join(f"{font.string(line)} Tj" for line in text.split("\n"))
        return f"BT {font.resource} {size} Tf {1.6 * size} TL {x} {y} Td {lines} ET"

    @classmethod
    def of(cls, face, text, kind="cid-cff", **options):
        """One page in one font."""
        builder = cls()
        font = builder.font(face, text, kind, **options)
        builder.page(builder.show(font, text))
        return builder, font

    def bytes(self, **options):
        return saved(self.pdf, **options)


def saved(pdf, **options):
    file = io.BytesIO()
    pdf.save(file, **options)
    return file.getvalue()


def broken(face, text, kind="cid-cff", **options):
    return Builder.of(face, text, kind, **options)[0].bytes()


def healthy(face, text, kind="cid-cff", but=None, **options):
    """With a true map, but for the lies and gaps given."""
    builder, font = Builder.of(face, text, kind, **options)
    font.map(builder.pdf, but)
    return builder.bytes()
