"""Print through Typst."""

import logging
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

SUFFIX = ".typ"
_SIDES = {"t": "top", "b": "bottom", "l": "left", "r": "right"}
_ALIGN = {"left": "start", "justify": "start", "right": "end", "middle": "horizon"}
_ROLES = {
    Role.BOLD: 'text(weight: "bold", {})',
    Role.ITALIC: 'text(style: "italic", {})',
    Role.LINK: "underline({})",
    Role.NOTE_MARK: "super(typographic: false, {})",
    Role.DROP_CAP: "text(size: 2.4em, {})",  # raised, since Typst wraps no text around a box
}


def print_all(sources: list[Path], work: Path) -> None:
    import typst

    book = typst.Fonts(include_system_fonts=False, font_paths=[str(f) for f in fonts.fetch(work)])
    for path in sources:
        try:
            typst.compile(str(path), str(path.with_suffix(".pdf")), font_paths=book)
        except typst.TypstError as error:
            logging.warning("%s: %s", path.name, error)


def source(document: Document) -> str:
    style, writer = document.style, _Writer(document)
    top, sides, bottom = style.margins
    margin = (
        f"top: {top}pt, bottom: {bottom}pt, left: {sides}pt, right: {sides + style.note_margin}pt"
    )
    mark = document.watermark
    lines = [
        f'set text(lang: "{style.language}", font: "{style.font}", size: {style.size}pt, '
        "top-edge: .8em, bottom-edge: -.2em)",
        f"set page(width: {style.page[0]}pt, height: {style.page[1]}pt, margin: ({margin}), "
        f"columns: {style.columns}, header: {writer.furniture(document.headers, True)}, "
        f"footer: {writer.furniture(document.footers, False)}, "
        f"background: {f'rotate(-40deg, {writer.inline(mark)})' if mark else 'none'})",
        f"set columns(gutter: {style.gutter}pt)",
        "set footnote(numbering: _ => [])",
        "show footnote.entry: it => it.note.body",
        f"counter(page).update({style.first_page_number})",
    ]
    if document.line_numbers is not None:
        fill = _rgb(label_colour(document.line_numbers))
        lines.append(f"set par.line(numbering: n => text(size: 7pt, fill: {fill}, str(n)))")
        lines.append("show table: set par.line(numbering: none)")
    if document.front:
        front = writer.nodes(document.front)
        lines.append(f'place(top, scope: "parent", float: true, block(width: 100%, {front}))')
    return "#{\n" + "\n".join([*lines, writer.nodes(document.body)]) + "\n}"


def _rgb(colour: str) -> str:
    return f'rgb("{colour}")' if colour else "none"


def _string(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + text.replace(PAGE, '" + str(counter(page).get().first()) + "') + '"'


class _Writer:
    def __init__(self, document: Document) -> None:
        self.style = document.style

    def furniture(self, pair: list[Slots], is_header: bool) -> str:
        def line(slots: Slots) -> str:
            cells = ", ".join(self.inline(text) if text else "[]" for text in slots)
            rule = (
                f"({'bottom' if is_header else 'top'}: .5pt)" if self.style.header_rule else "none"
            )
            looks = f"align: (start, center, end), inset: (y: 2pt), stroke: {rule}"
            columns = "(1fr, auto, 1fr)" if slots[1] else "(auto, 1fr, auto)"
            return f"set par(leading: .15em); grid(columns: {columns}, {looks}, {cells})"

        if not pair:
            return "none"
        first = 2 if is_header and self.style.bare_first_page else 1
        sides = f"if calc.odd(here().page()) {{ {line(pair[0])} }} else {{ {line(pair[1])} }}"
        return f"context if here().page() >= {first} {{ {sides} }}"

    def nodes(self, nodes: list[Node]) -> str:
        return "{" + "\n".join(["[]", *map(self.node, nodes)]) + "}"

    def node(self, node: Node) -> str:
        match node:
            case Paragraph():
                return self.paragraph(node)
            case Grid():
                return self.grid(node)
            case Figure():
                return self.figure(node)
        return self.formula(node)

    def run(self, text: Paragraph, run: Run) -> str:
        forms = _ROLES | {Role.CODE: f'text(font: "{self.style.code_font}", size: .92em, {{}})'}
        content = forms.get(run.role, "{}").format(_string(run.text))
        return f"text(fill: {_rgb(label_colour(text.block, run.role))}, {content})"

    def inline(self, text: Paragraph) -> str:
        parts = ["[]", *(self.run(text, run) for run in text.runs)]
        if text.marker:
            marker = self.run(text, Run(text.marker, Role.MARKER))
            parts.insert(1, f"box(width: {-text.indent}pt, {marker})")
        if text.leader:
            parts.append(
                f"box(width: 1fr, repeat(gap: .2em, {self.run(text, Run('.', Role.LEADER))}))"
            )
        if text.tail:
            parts += ["h(2pt)" if text.leader else "h(1fr)", self.run(text, Run(text.tail))]
        if text.footnote:
            parts.append(f"footnote({self.paragraph(text.footnote)})")
        face = 'weight: "bold", ' * text.bold + 'style: "italic", ' * text.italic
        font = f'font: ("{text.font}", "DejaVu Sans"), size: {text.size}pt'
        return f"text({font}, {face}{' + '.join(parts)})"

    def paragraph(self, text: Paragraph) -> str:
        if text.turned:
            return f"align(center, rotate(-90deg, reflow: true, box({self.inline(text)})))"
        leading = (text.leading - 1) * text.size
        content = (
            f"align({_ALIGN.get(text.align, text.align)}, par(leading: {leading:.2f}pt, "
            f"justify: {str(text.align == 'justify').lower()}, "
            f"first-line-indent: (amount: {max(text.indent, 0)}pt, all: true), "
            f"hanging-indent: {max(-text.indent, 0)}pt, {self.inline(text)}))"
        )
        if note := text.margin_note:
            room, width = self.style.note_margin, self.style.column_width
            content += (
                f"; place(top + left, dx: {width + 14}pt, "
                f"box(width: {room - 14}pt, {self.paragraph(note)}))"
            )
        start = "right" if self.style.right_to_left else "left"
        inset = f"{start}: {text.inset + min(text.indent, 0):.2f}pt"
        looks = f"above: {text.before + leading:.2f}pt, below: {text.after + leading:.2f}pt"
        looks += f", fill: {_rgb(text.fill)}, outset: 2pt" * bool(text.fill)
        looks += (
            ", stroke: (bottom: .75pt)" * text.underlined + ", sticky: true" * text.keep_with_next
        )
        return f"block(width: 100%, inset: ({inset}), {looks}, {{ {content} }})"

    def grid(self, grid: Grid) -> str:
        stroke = f"{grid.rule}pt + {_rgb(grid.rule_colour)}"
        sides = _SIDES | ({"l": "right", "r": "left"} if self.style.right_to_left else {})
        head, body = [], []
        for cell in grid.cells:
            strokes = ", ".join(f"{sides[side]}: {stroke}" for side in cell.borders) or ":"
            (head if cell.row < grid.repeated_rows else body).append(
                f"table.cell(rowspan: {cell.rowspan}, colspan: {cell.colspan}, breakable: false, "
                f"align: {_ALIGN.get(cell.valign, cell.valign)}, fill: {_rgb(cell.fill)}, "
                f"stroke: ({strokes}), {self.nodes(cell.content)})"
            )
        cells = ",\n".join([f"table.header({', '.join(head)})"] * bool(head) + body)
        columns = "".join(f"{width:.2f}pt, " for width in grid.widths)
        inset = f"x: {grid.padding[0]}pt, y: {grid.padding[1] + 1}pt"
        table = f"table(columns: ({columns}), inset: ({inset}), stroke: none, {cells})"
        looks = f"above: {grid.before + 2:.2f}pt, below: {grid.after + 2:.2f}pt"
        looks += ", breakable: false" * (self.style.columns > 1)
        return (
            f"block(width: 100%, {looks}, align({'center' if grid.centred else 'start'}, {table}))"
        )

    def figure(self, figure: Figure) -> str:
        def placed(x: float, y: float, content: str) -> str:
            return f"place(top + left, dx: {x:.2f}pt, dy: {y:.2f}pt, {content})"

        parts = [
            placed(x, y, f"rect(width: {w:.2f}pt, height: {h:.2f}pt, fill: {_rgb(fill)})")
            for x, y, w, h, fill in figure.rectangles
        ]
        parts += [
            placed(x, y, f"box(width: {w:.2f}pt, {self.paragraph(t)})")
            for x, y, w, t in figure.labels
        ]
        size = f"width: {figure.width:.2f}pt, height: {figure.height:.2f}pt"
        content = "; ".join(["set text(dir: ltr)", "set par.line(numbering: none)", *parts])
        return f"align(center, block({size}, breakable: false, sticky: true, {{ {content} }}))"

    def formula(self, formula: Formula) -> str:
        number = f'text(fill: {_rgb(label_colour(formula.block, Role.MARKER))}, "{formula.number}")'
        numbering = f"_ => {number}" if formula.number else "none"
        terms = " ".join(map(_math, formula.terms))
        equation = f"set math.equation(numbering: {numbering}); $ {terms} $"
        return f"text(fill: {_rgb(label_colour(formula.block))}, {{ {equation} }})"


def _math(term: Term) -> str:
    base, below, above, denominator = (" ".join(part) for part in term)
    if denominator:
        return f"frac({base}, {denominator})"
    return base + f"_({below})" * bool(below) + f"^({above})" * bool(above)
