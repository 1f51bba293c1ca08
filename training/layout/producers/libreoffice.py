"""Print through LibreOffice Writer, from flat OpenDocument text."""

import os
import re
import subprocess
from html import escape
from pathlib import Path

from training.layout import fonts
from training.layout.document import (
    PAGE,
    Cell,
    Document,
    Figure,
    Formula,
    Grid,
    Node,
    Paragraph,
    Run,
    Slots,
    label_colour,
)
from training.layout.truth import Role

SUFFIX = ".fodt"
_NAMESPACES = {name: name for name in ("office", "style", "text", "table")}
_NAMESPACES |= {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
_SIDES = {"t": "top", "b": "bottom", "l": "left", "r": "right"}
_ALIGN = {"left": "start", "right": "end"}
_BOLD = 'fo:font-weight="bold" style:font-weight-asian="bold" '
_ITALIC = 'fo:font-style="italic" '
_RAISED, _LOWERED = 'style:text-position="super 62%" ', 'style:text-position="sub 62%" '
_ROLES = {Role.BOLD: _BOLD, Role.ITALIC: _ITALIC, Role.NOTE_MARK: _RAISED}
_ROLES |= {Role.LINK: 'style:text-underline-style="solid" '}


def print_all(sources: list[Path], work: Path) -> None:
    profile = f"-env:UserInstallation={(work / 'libreoffice').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", *map(str, sources)]
    environment = os.environ | {"FONTCONFIG_FILE": str(fonts.fontconfig(work))}
    subprocess.run(command, cwd=sources[0].parent, env=environment, capture_output=True, check=True)


def source(document: Document) -> str:
    style, writer = document.style, _Writer(document)
    body = writer.nodes(document.body, style.column_width)
    if style.columns > 1:
        columns = (
            f'<style:columns fo:column-count="{style.columns}" fo:column-gap="{style.gutter}pt"/>'
        )
        name = writer.named(
            "section", f"<style:section-properties>{columns}</style:section-properties>"
        )
        body = f'<text:section text:name="body" text:style-name="{name}">{body}</text:section>'
    body = writer.nodes(document.front, style.text_width) + body
    master = writer.furniture("header", document.headers) + writer.furniture(
        "footer", document.footers
    )
    common = '<style:style style:name="Frame" style:family="graphic"/>'
    if document.line_numbers is not None:
        looks = f'fo:color="#{label_colour(document.line_numbers)}" fo:font-size="8pt"'
        common += (
            f'<style:style style:name="Line" style:family="text"><style:text-properties {looks}/>'
            "</style:style>"
            '<text:linenumbering-configuration text:style-name="Line" text:offset="14pt"'
            f' text:number-position="left" text:increment="{(1, 1, 5)[style.gutter % 3]}"/>'
        )
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in _NAMESPACES.items()
    )
    styles = "".join(
        f'<style:style style:name="{name}" {definition}</style:style>'
        for definition, name in writer.styles.items()
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {namespaces} office:version="1.3" '
        'office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<office:styles>{common}</office:styles>"
        f"<office:automatic-styles>{styles}{_page_layout(document)}</office:automatic-styles>"
        "<office:master-styles>"
        '<style:master-page style:name="Standard" style:page-layout-name="Page">'
        f"{master}</style:master-page></office:master-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    )


def _page_layout(document: Document) -> str:
    style = document.style
    top, sides, bottom = style.margins
    gap = 4 + style.gutter / 2
    # A header or footer lies within the page's margins here, and not in them.
    top -= (gap + 12) * bool(document.headers)
    bottom -= (gap + 12) * bool(document.footers)
    rule = 'fo:border-bottom="0.5pt solid #000000"' * style.header_rule
    return (
        f'<style:page-layout style:name="Page"><style:page-layout-properties '
        f'fo:page-width="{style.page[0]}pt" fo:page-height="{style.page[1]}pt" '
        f'fo:margin-top="{top}pt" fo:margin-bottom="{bottom}pt" fo:margin-left="{sides}pt" '
        f'fo:margin-right="{sides + style.note_margin}pt"><style:footnote-sep style:width="0.5pt" '
        'style:rel-width="25%" style:color="#000000" style:distance-before-sep="5pt" '
        'style:distance-after-sep="3pt"/></style:page-layout-properties><style:header-style>'
        f'<style:header-footer-properties fo:min-height="0pt" fo:margin-bottom="{gap}pt" {rule}/>'
        "</style:header-style><style:footer-style>"
        '<style:header-footer-properties fo:min-height="0pt" '
        f'fo:margin-top="{gap}pt"/></style:footer-style></style:page-layout>'
    )


def _text(text: str) -> str:
    text = re.sub(r"(?m)^ +| {2,}", lambda run: f'<text:s text:c="{len(run[0])}"/>', escape(text))
    return text.replace("\n", "<text:line-break/>").replace(PAGE, "<text:page-number/>")


def _family(font: str) -> str:
    return f'fo:font-family="{font}" style:font-family-asian="{font}" '


class _Writer:
    def __init__(self, document: Document) -> None:
        self.style = document.style
        self.styles: dict[str, str] = {}

    def named(self, family: str, properties: str, attributes: str = "") -> str:
        definition = f'style:family="{family}" {attributes}>{properties}'
        return self.styles.setdefault(definition, f"S{len(self.styles)}")

    def simple(self, family: str, attributes: str) -> str:
        return self.named(family, f"<style:{family}-properties {attributes}/>")

    def furniture(self, edge: str, pair: list[Slots]) -> str:
        def line(slots: Slots) -> str:
            shown = [text for text in slots if text]
            share = [self.style.text_width / len(shown)] * len(shown)
            if slots[1] and len(shown) > 1:
                shown, share = slots, [self.style.text_width * part for part in (0.2, 0.6, 0.2)]
            cells = [Cell(0, i, [text] if text else []) for i, text in enumerate(shown)]
            return self.grid(Grid(share, cells, (0, 0), before=0, after=0))

        if not pair:
            return ""
        parts = {edge: line(pair[0]), f"{edge}-left": line(pair[1])}
        if edge == "header" and self.style.bare_first_page:
            parts["header-first"] = "<text:p/>"
        return "".join(f"<style:{tag}>{content}</style:{tag}>" for tag, content in parts.items())

    def nodes(self, nodes: list[Node], width: float) -> str:
        return "".join(self.node(node, width) for node in nodes)

    def node(self, node: Node, width: float) -> str:
        match node:
            case Paragraph():
                return self.paragraph(node, width)
            case Grid():
                return self.grid(node)
            case Figure():
                return self.figure(node)
        return self.formula(node, width)

    def span(self, block: int, run: Run, looks: str = "") -> str:
        looks += (
            _family(self.style.code_font) if run.role is Role.CODE else _ROLES.get(run.role, "")
        )
        name = self.simple("text", f'{looks}fo:color="#{label_colour(block, run.role)}"')
        content = "<text:tab/>" if run.text == "\t" else _text(run.text)
        return f'<text:span text:style-name="{name}">{content}</text:span>'

    def paragraph(self, text: Paragraph, width: float, content: str = "", stops: str = "") -> str:
        turn = 'style:text-rotation-angle="90" ' * text.turned
        runs = [self.span(text.block, run, turn) for run in text.runs]
        if text.marker:
            runs.insert(0, self.span(text.block, Run(text.marker, Role.MARKER)) + "<text:tab/>")
        if text.tail or text.leader:
            dots = 'style:leader-style="dotted" style:leader-text="."' * text.leader
            stops = (
                f'<style:tab-stop style:position="{width - text.inset - 1:.1f}pt" '
                f'style:type="right" {dots}/>'
            )
            runs += [self.span(text.block, Run("\t", Role.LEADER)), _text(text.tail)]
        if text.footnote:
            # The marks are runs of their own, so Writer's citation is a zero-width space.
            citation = '<text:note-citation text:label="\u200b">\u200b</text:note-citation>'
            note = f"<text:note-body>{self.paragraph(text.footnote, width)}</text:note-body>"
            runs.append(f'<text:note text:note-class="footnote">{citation}{note}</text:note>')
        if text.margin_note:
            runs.insert(0, self.margin_note(text.margin_note, width))
        name = self.paragraph_style(text, stops)
        return f'<text:p text:style-name="{name}">{content}{"".join(runs)}</text:p>'

    def paragraph_style(self, text: Paragraph, stops: str) -> str:
        shape = (
            f'fo:text-align="{_ALIGN.get(text.align, text.align)}" '
            f'fo:text-indent="{text.indent:.1f}pt" '
            f'fo:margin-left="{text.inset:.1f}pt" fo:margin-right="0pt" '
            f'fo:orphans="2" fo:widows="2" '
            f'fo:margin-top="{text.before:.1f}pt" fo:margin-bottom="{text.after:.1f}pt" '
            f'fo:line-height="{max(100, round(text.leading / 0.012))}%" '
        )
        shape += 'fo:keep-with-next="always" ' * text.keep_with_next
        shape += f'fo:background-color="#{text.fill}" fo:padding="2pt" ' * bool(text.fill)
        shape += f'fo:border-bottom="0.75pt solid #{self.style.accent}" ' * text.underlined
        inner = f"<style:tab-stops>{stops}</style:tab-stops>"
        if text.runs and text.runs[0].role is Role.DROP_CAP:
            inner += '<style:drop-cap style:lines="3" style:length="1" style:distance="3pt"/>'
        font = _family(text.font) + _BOLD * text.bold + _ITALIC * text.italic
        font += f'fo:font-size="{text.size}pt" style:font-size-asian="{text.size}pt" '
        font += f'style:letter-kerning="true" fo:color="#{label_colour(text.block)}"'
        properties = f"<style:paragraph-properties {shape}>{inner}</style:paragraph-properties>"
        return self.named("paragraph", f"{properties}<style:text-properties {font}/>")

    def margin_note(self, note: Paragraph, width: float) -> str:
        looks = (
            '<style:graphic-properties style:wrap="run-through" style:horizontal-pos="from-left" '
            'style:horizontal-rel="paragraph" style:vertical-pos="top" '
            'style:vertical-rel="paragraph" '
            'fo:border="none" fo:padding="0pt"/>'
        )
        name = self.named("graphic", looks, 'style:parent-style-name="Frame"')
        room = self.style.note_margin - 14
        return (
            f'<draw:frame draw:style-name="{name}" text:anchor-type="paragraph" '
            f'svg:x="{width + 14}pt" '
            f'svg:width="{room}pt"><draw:text-box fo:min-height="8pt">{self.paragraph(note, room)}'
            "</draw:text-box></draw:frame>"
        )

    def cell(self, grid: Grid, cell: Cell) -> str:
        across, down = grid.padding
        looks = (
            f'fo:padding-left="{across}pt" fo:padding-right="{across}pt" fo:padding-top="{down}pt" '
            f'fo:padding-bottom="{down}pt" style:vertical-align="{cell.valign}" '
        )
        looks += f'fo:background-color="#{cell.fill}" ' * bool(cell.fill)
        for side in cell.borders:
            looks += f'fo:border-{_SIDES[side]}="{grid.rule}pt solid #{grid.rule_colour}" '
        content = self.nodes(
            cell.content or [Paragraph(0, [], self.style.font, 4)], grid.inner_width(cell)
        )
        return (
            f'<table:table-cell table:style-name="{self.simple("table-cell", looks)}" '
            f'table:number-rows-spanned="{cell.rowspan}" '
            f'table:number-columns-spanned="{cell.colspan}">'
            f"{content}</table:table-cell>"
        )

    def grid(self, grid: Grid) -> str:
        unsplit = self.simple("table-row", 'fo:keep-together="always"')
        rows = [
            f'<table:table-row table:style-name="{unsplit}">'
            + "".join(
                self.cell(grid, cell)
                if (cell.row, cell.column) == (row, column)
                else "<table:covered-table-cell/>"
                for column, cell in enumerate(slots)
            )
            + "</table:table-row>"
            for row, slots in enumerate(grid.slots())
        ]
        if count := grid.repeated_rows:
            rows[:count] = [
                "<table:table-header-rows>",
                *rows[:count],
                "</table:table-header-rows>",
            ]
        names = [
            self.simple("table-column", f'style:column-width="{w:.1f}pt"') for w in grid.widths
        ]
        columns = "".join(f'<table:table-column table:style-name="{name}"/>' for name in names)
        looks = (
            f'style:width="{sum(grid.widths):.1f}pt" '
            f'table:align="{"center" if grid.centred else "left"}" '
            f'fo:margin-top="{grid.before:.1f}pt" fo:margin-bottom="{grid.after:.1f}pt" '
            'table:border-model="collapsing" '
        )
        looks += 'style:may-break-between-rows="false"' * (self.style.columns > 1)
        name = self.simple("table", looks)
        return f'<table:table table:style-name="{name}">{columns}{"".join(rows)}</table:table>'

    def figure(self, figure: Figure) -> str:
        def shape(
            x: float, y: float, width: float, height: float, fill: str, text: str = ""
        ) -> str:
            looks = f'draw:fill="solid" draw:fill-color="#{fill}"' if fill else 'draw:fill="none"'
            looks += ' draw:stroke="none" fo:padding="0pt" draw:textarea-horizontal-align="justify"'
            box = (
                f'svg:x="{x:.1f}pt" svg:y="{y:.1f}pt" '
                f'svg:width="{width:.1f}pt" svg:height="{height:.1f}pt"'
            )
            return (
                f'<draw:rect draw:style-name="{self.simple("graphic", looks)}" '
                f"{box}>{text}</draw:rect>"
            )

        shapes = [shape(*rectangle) for rectangle in figure.rectangles]
        shapes += [shape(x, y, w, t.size, "", self.paragraph(t, w)) for x, y, w, t in figure.labels]
        name = self.simple("graphic", 'style:vertical-pos="top" style:vertical-rel="baseline"')
        group = (
            f'<draw:g text:anchor-type="as-char" draw:style-name="{name}">'
            f"{''.join(shapes)}</draw:g>"
        )
        holder = Paragraph(0, [], self.style.font, 8, align="center", before=8, keep_with_next=True)
        return self.paragraph(holder, figure.width, group)

    def formula(self, formula: Formula, width: float) -> str:
        """Typed on one line, as a word processor's users often do."""
        content = "<text:tab/>"
        for base, below, above, denominator in formula.terms:
            base = f"{base}/{denominator}" if denominator else base
            for text, looks in (f" {base}", ""), (below, _LOWERED), (above, _RAISED):
                content += self.span(formula.block, Run(text), _ITALIC + looks)
        content += "<text:tab/>" + self.span(formula.block, Run(formula.number, Role.MARKER))
        stops = "".join(
            f'<style:tab-stop style:position="{position:.1f}pt" style:type="{kind}"/>'
            for position, kind in ((width / 2, "center"), (width - 1, "right"))
        )
        holder = Paragraph(
            formula.block, [], "Liberation Serif", self.style.size, before=6, after=6
        )
        return self.paragraph(holder, width, content, stops)
