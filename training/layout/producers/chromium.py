"""Print through Chromium, from HTML and paged CSS."""

import os
import shutil
from html import escape
from pathlib import Path

from training.layout import fonts
from training.layout.document import (
    PAGE,
    Document,
    Figure,
    Formula,
    Grid,
    Node,
    Paragraph,
    Run,
    Slots,
    Term,
    label_colour,
)
from training.layout.truth import Role

SUFFIX = ".html"
_SIDES = {"t": "top", "b": "bottom", "l": "inline-start", "r": "inline-end"}
_ALIGN = {"left": "start", "right": "end"}
_ROLES = {
    Role.BOLD: "font-weight:bold",
    Role.ITALIC: "font-style:italic",
    Role.LINK: "text-decoration:underline",
    Role.NOTE_MARK: "font-size:.68em;vertical-align:super;line-height:0",
}


def print_all(sources: list[Path], work: Path) -> None:
    from playwright.sync_api import sync_playwright

    environment = os.environ | {"FONTCONFIG_FILE": str(fonts.fontconfig(work))}
    with sync_playwright() as driver:
        program = shutil.which("chromium")
        browser = driver.chromium.launch(executable_path=program, env=environment, timeout=0)
        page = browser.new_page()
        for path in sources:
            page.set_content(path.read_text("utf-8"), timeout=0)
            page.pdf(
                path=path.with_suffix(".pdf"), prefer_css_page_size=True, print_background=True
            )


def source(document: Document) -> str:
    style, writer = document.style, _Writer(document)
    top, sides, bottom = style.margins
    css = f"@page{{size:{style.page[0]}pt {style.page[1]}pt;margin:{top}pt {sides}pt {bottom}pt}}"
    for edge, pair in ("top", document.headers), ("bottom", document.footers):
        for side, slots in zip(("right", "left"), pair, strict=False):
            css += f"@page :{side}{{{writer.margin_boxes(edge, slots)}}}"
    if style.bare_first_page:
        boxes = (f"@top-{slot}{{content:none}}" for slot in ("left", "center", "right"))
        css += f"@page :first{{{''.join(boxes)}}}"
    css += f"@page :first{{counter-increment:page {style.first_page_number}}}"
    css += f"body{{margin:0 {style.note_margin}pt 0 0;font:{style.size}pt '{style.font}'}}"
    css += "table{border-collapse:collapse;table-layout:fixed}tr{break-inside:avoid}"
    css += (
        "main{overflow-wrap:break-word;text-rendering:geometricPrecision}td{overflow-wrap:normal}"
    )
    front = writer.nodes(document.front, style.text_width)
    if mark := document.watermark:
        place = "position:fixed;top:40%;width:100%;text-align:center;rotate:-40deg;z-index:-1"
        front += f'<div style="{place};{writer.font(mark)}">{writer.runs(mark)}</div>'
    columns = f"columns:{style.columns};column-gap:{style.gutter}pt" * (style.columns > 1)
    return (
        f'<!doctype html><html lang="{style.language}"><meta charset="utf-8"><style>{css}</style>'
        f'<body><main dir="{"rtl" if style.right_to_left else "ltr"}">'
        f'{front}<div style="{columns}">'
        f"{writer.nodes(document.body, style.column_width)}</div></main>"
    )


class _Writer:
    def __init__(self, document: Document) -> None:
        self.style = document.style

    def font(self, text: Paragraph) -> str:
        face = "italic " * text.italic + "bold " * text.bold
        font = f"{face}{text.size}pt/{text.leading} '{text.font}','DejaVu Sans'"
        return f"font:{font};color:#{label_colour(text.block)}"

    def margin_boxes(self, edge: str, slots: Slots) -> str:
        rule = f"border-{'bottom' if edge == 'top' else 'top'}:.5pt solid #000;"
        inner = "bottom" if edge == "top" else "top"
        common = f"vertical-align:{inner};margin-{inner}:{6 + self.style.gutter / 2}pt;"
        common += "white-space:pre;" + rule * self.style.header_rule
        boxes = ""
        for name, text in zip(("left", "center", "right"), slots, strict=True):
            content = text.runs[0].text.replace("\\", "").replace('"', "") if text else ""
            content = content.replace("\n", r"\A ").replace(PAGE, '" counter(page) "')
            boxes += (
                f'@{edge}-{name}{{content:"{content}";{common}{self.font(text) if text else ""}}}'
            )
        return boxes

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
        return self.formula(node)

    def run(self, text: Paragraph, run: Run, css: str = "") -> str:
        css += _ROLES.get(run.role, "")
        if run.role is Role.CODE:
            css = f"font:.92em '{self.style.code_font}'"
        elif run.role is Role.DROP_CAP:
            css = f"float:left;font-size:{text.leading * 3}em;line-height:.85;padding-right:3pt"
        colour = label_colour(text.block, run.role)
        return f'<span style="color:#{colour};{css}">{escape(run.text)}</span>'

    def runs(self, text: Paragraph) -> str:
        return "".join(self.run(text, run) for run in text.runs)

    def paragraph(self, text: Paragraph, width: float) -> str:
        css = (
            f"{self.font(text)};text-align:{_ALIGN.get(text.align, text.align)};"
            f"margin:{text.before}pt 0 {text.after}pt;margin-inline-start:{text.inset}pt;"
            f"text-indent:{text.indent}pt;white-space:pre-wrap;"
        )
        css += "break-after:avoid;" * text.keep_with_next
        css += f"background:#{text.fill};padding:3pt 4pt;" * bool(text.fill)
        css += f"border-bottom:.75pt solid #{self.style.accent};" * text.underlined
        css += "writing-mode:vertical-rl;rotate:180deg;white-space:pre;margin:auto;" * text.turned
        content = self.runs(text)
        if text.marker:
            hang = f"display:inline-block;text-indent:0;min-width:{-text.indent}pt;"
            content = self.run(text, Run(text.marker, Role.MARKER), hang) + content
        if text.tail or text.leader:
            # Dots that overflowed would be hidden, yet still be in the PDF, so they are counted.
            words = "".join(run.text for run in text.runs) + text.tail
            room = width - text.inset - fonts.text_width(words, text.font, text.size * 1.1) - 8
            dots = ". " * int(room / (0.66 * text.size)) * text.leader
            stretch = "flex:1;white-space:nowrap;text-align-last:justify;padding:0 1pt;"
            leader = self.run(text, Run(dots, Role.LEADER), stretch)
            content = (
                f'<span>{content}</span>{leader}<span style="flex:none">{escape(text.tail)}</span>'
            )
            css += "display:flex;align-items:last baseline;"
        if note := text.margin_note:
            room = self.style.note_margin
            place = f"float:right;clear:right;width:{room - 14}pt;margin-right:{-room}pt"
            content = f'<div style="{place}">{self.paragraph(note, room)}</div>{content}'
        return f'<div style="{css}">{content}</div>'

    def grid(self, grid: Grid) -> str:
        rows = []
        for row in grid.rows():
            cells = ""
            for cell in row:
                css = (
                    f"padding:{grid.padding[1]}pt {grid.padding[0]}pt;vertical-align:{cell.valign};"
                )
                css += f"background:#{cell.fill};" * bool(cell.fill)
                for side in cell.borders:
                    css += f"border-{_SIDES[side]}:{grid.rule}pt solid #{grid.rule_colour};"
                content = self.nodes(cell.content, grid.inner_width(cell))
                cells += (
                    f'<td rowspan={cell.rowspan} colspan={cell.colspan} style="{css}">'
                    f"{content}</td>"
                )
            rows.append(f"<tr>{cells}</tr>")
        head, body = "".join(rows[: grid.repeated_rows]), "".join(rows[grid.repeated_rows :])
        columns = "".join(f'<col style="width:{width}pt">' for width in grid.widths)
        margin = f"{grid.before}pt {'auto' if grid.centred else 0} {grid.after}pt"
        css = f"width:{sum(grid.widths)}pt;margin:{margin};"
        css += "break-inside:avoid" * (self.style.columns > 1)
        return f'<table style="{css}">{columns}<thead>{head}</thead><tbody>{body}</tbody></table>'

    def figure(self, figure: Figure) -> str:
        def placed(x: float, y: float, width: float, css: str, content: str = "") -> str:
            place = f"position:absolute;left:{x}pt;top:{y}pt;width:{width}pt"
            return f'<div style="{place};{css}">{content}</div>'

        parts = [
            placed(x, y, width, f"height:{height}pt;background:#{fill}")
            for x, y, width, height, fill in figure.rectangles
        ]
        parts += [placed(x, y, w, "", self.paragraph(text, w)) for x, y, w, text in figure.labels]
        css = (
            f"position:relative;width:{figure.width}pt;height:{figure.height}pt;"
            f"margin:10pt auto 2pt"
        )
        return f'<div dir=ltr style="{css};contain:size;break-after:avoid">{"".join(parts)}</div>'

    def formula(self, formula: Formula) -> str:
        number = (
            f'<span style="color:#{label_colour(formula.block, Role.MARKER)}">'
            f"{formula.number}</span>"
        )
        terms = "".join(map(_mathml, formula.terms))
        math = f"<math display=block style=\"flex:1;font-family:'Liberation Serif'\">{terms}</math>"
        css = f"display:flex;align-items:center;margin:7pt 0;color:#{label_colour(formula.block)}"
        return (
            f'<div style="{css};break-inside:avoid"><div style="flex:1">{math}</div>{number}</div>'
        )


def _mathml(term: Term) -> str:
    def row(text: str) -> str:
        italic = '<mi mathvariant=normal style="font-style:italic">{}</mi>'
        tokens = (italic.format(c) if c.isalpha() else f"<mo>{c}</mo>" for c in text)
        return f"<mrow>{''.join(tokens)}</mrow>"

    if term.denominator:
        return f"<mfrac>{row(term.base)}{row(term.denominator)}</mfrac>"
    if not term.below and not term.above:
        return (
            row(term.base) if len(term.base) > 1 or term.base.isalpha() else f"<mo>{term.base}</mo>"
        )
    tag = "msubsup" if term.base.isalpha() else "munderover"
    return f"<{tag}>{row(term.base)}{row(term.below)}{row(term.above)}</{tag}>"
