"""Print through pdfTeX, with the classes of several publishers."""

import logging
import subprocess
import unicodedata
from itertools import groupby
from pathlib import Path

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
    Term,
    label_colour,
)
from training.layout.fonts import MONOSPACED, SANS_SERIF
from training.layout.truth import Role

SUFFIX = ".tex"
_FONT_PACKAGES = {"Liberation Serif": "mathptmx", "Charis SIL": "charter", "Roboto": "mathptmx"}
_FONT_PACKAGES |= {"Caladea": "mathpazo", "Lato": "newcent", "Open Sans": "mathptmx"}
_ESCAPES = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\xa0": "~",
    "−": "$-$", "±": r"$\pm$", "\n": r"\\\mbox{}", PAGE: r"\thepage{}",
    "[": "{[}", "-": "-{}",
}  # fmt: skip
_TYPOGRAPHIC = "‘’“”–—…•†€"
_SYMBOLS = "alpha beta gamma lambda mu sigma theta sum int prod leq".split()
_MATH = {c: rf"\{name} " for c, name in zip("αβγλμσθ∑∫∏≤", _SYMBOLS, strict=True)} | {"−": "-"}
_ALIGN = {"left": r"\raggedright", "right": r"\raggedleft", "center": r"\centering", "justify": ""}
_ROLES = {Role.BOLD: r"\textbf", Role.ITALIC: r"\textit", Role.CODE: r"\texttt"}
_ROLES |= {Role.NOTE_MARK: r"\textsuperscript"}
_MOST_FLOATING_ROWS = 20
_PREAMBLE = r"""
\usepackage[T1]{fontenc}\usepackage{lmodern,graphicx,xcolor,colortbl,booktabs,longtable,geometry}
\protected\def\Ink#1#2{\leavevmode{\color[HTML]{#1}#2}}
\sloppy\raggedbottom\setlength{\LTpre}{2pt}\setlength{\LTpost}{0pt}\makeatletter
\long\def\Note#1{\insert\footins{\reset@font\interlinepenalty\@M\hsize\columnwidth\@parboxrestore#1}}
"""


def print_all(sources: list[Path], work: Path) -> None:
    for path in sources:
        command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", path.name]
        if subprocess.run(command, cwd=path.parent, capture_output=True).returncode:
            path.with_suffix(".pdf").unlink(missing_ok=True)
            log = path.with_suffix(".log").read_text("latin-1")
            logging.warning("%s: %s", path.name, log.partition("\n!")[2][:200])


def source(document: Document) -> str:
    style, writer = document.style, _Writer(document)
    top, sides, bottom = style.margins
    options = f"{style.size}pt,twoside" + ",twocolumn" * (style.columns > 1)
    options += ",onecolumn" * (style.columns == 1 and style.tex_class == "IEEEtran")
    lines = [
        rf"\documentclass[{options}]{{{style.tex_class}}}{_PREAMBLE}",
        rf"\usepackage{{{_FONT_PACKAGES.get(style.font, 'lmodern')}}}",
        rf"\geometry{{papersize={{{style.page[0]}bp,{style.page[1]}bp}},top={top}bp,asymmetric,"
        rf"bottom={bottom}bp,left={sides}bp,right={sides + style.note_margin}bp,footskip=28bp,"
        rf"columnsep={style.gutter}bp,headheight=24bp,headsep={4 + style.gutter / 2}bp,"
        rf"marginparsep=12bp,marginparwidth={max(style.note_margin - 12, 0)}bp}}",
        writer.page_style("all", document.headers, document.footers),
        writer.page_style(
            "first", [] if style.bare_first_page else document.headers, document.footers
        ),
    ]
    if document.line_numbers is not None:
        colour = label_colour(document.line_numbers).upper()
        lines.append(r"\usepackage{lineno}\linenumbers")
        lines.append(rf"\def\linenumberfont{{\normalfont\tiny\sffamily\color[HTML]{{{colour}}}}}")
    front = writer.nodes(document.front)
    lines += [
        r"\begin{document}\@mparswitchfalse\pagestyle{all}",
        rf"\twocolumn[{{{front}\vspace{{8pt}}}}]" if style.columns > 1 and front else front,
        rf"\setcounter{{page}}{{{style.first_page_number}}}\thispagestyle{{first}}",
        writer.body(document),
        r"\end{document}",
    ]
    return "\n".join(lines)


def _escape(text: str) -> str:
    def is_printable(character: str) -> bool:
        return (character <= "ÿ" and character.isprintable()) or character in _TYPOGRAPHIC

    text = unicodedata.normalize("NFC", text)
    return "".join(_ESCAPES.get(c, c if is_printable(c) else "") for c in text)


def _ink(block: int, role: Role, content: str) -> str:
    return rf"\Ink{{{label_colour(block, role).upper()}}}{{{content}}}"


class _Writer:
    def __init__(self, document: Document) -> None:
        self.style = document.style

    def page_style(self, name: str, headers: list[Slots], footers: list[Slots]) -> str:
        definitions = ""
        for edge, pair in ("head", headers), ("foot", footers):
            for side, slots in zip(("odd", "even"), pair or [[None] * 3] * 2, strict=True):
                left, centre, right = (
                    rf"\parbox[b]{{\textwidth}}{{{self.paragraph(text)}}}" if text else ""
                    for text in slots
                )
                is_ruled = self.style.header_rule and edge == "head" and pair
                rule = r"\rlap{\rule[-4pt]{\textwidth}{.4pt}}" if is_ruled else ""
                line = rf"{rule}\rlap{{{left}}}\rlap{{{centre}}}\rlap{{{right}}}\hfil"
                definitions += rf"\def\@{side}{edge}{{\normalcolor{line}}}"
        return rf"\def\ps@{name}{{{definitions}}}"

    def body(self, document: Document) -> str:
        """Each table stays on one page with its caption and notes, unless it is long."""

        def table_of(node: Node) -> int | None:
            if isinstance(node, Grid):
                texts = [n for c in node.cells for n in c.content if isinstance(n, Paragraph)]
                return table_of(texts[0]) if texts else None
            return document.blocks[node.block].table if isinstance(node, Paragraph) else None

        parts = []
        for table, group in groupby(document.body, table_of):
            nodes = list(group)
            if table is None:
                parts.append(self.nodes(nodes))
            elif document.tables[table].rows > _MOST_FLOATING_ROWS and self.style.columns == 1:
                parts += [
                    self.grid(n, True) if isinstance(n, Grid) else self.node(n) for n in nodes
                ]
            else:
                box = rf"\begin{{minipage}}{{\linewidth}}{self.nodes(nodes)}\end{{minipage}}"
                parts.append(rf"\par\addvspace{{9pt}}\noindent{box}\par\addvspace{{11pt}}")
        return "\n".join(parts)

    def nodes(self, nodes: list[Node]) -> str:
        return "%\n".join(map(self.node, nodes))

    def node(self, node: Node) -> str:
        match node:
            case Paragraph() if node.level and self.style.headings == "class":
                command = "sub" * (node.level - 1) + "section"
                return rf"\{command}*{{{self.runs(node)}}}"
            case Paragraph():
                before = rf"\par\addvspace{{{node.before:.1f}pt}}" * (node.before > 0)
                after = r"\nopagebreak" * node.keep_with_next
                after += rf"\vskip{node.after:.1f}pt\relax" * (node.after > 0)
                return before + self.paragraph(node) + after
            case Grid():
                return self.grid(node)
            case Figure():
                return self.figure(node)
        return self.formula(node)

    def runs(self, text: Paragraph) -> str:
        return "".join(self.run(text, run) for run in text.runs)

    def run(self, text: Paragraph, run: Run) -> str:
        content = _escape(run.text)
        if text.font in MONOSPACED:
            content = content.replace(" ", "~")
        if run.role is Role.DROP_CAP:
            initial = _ink(
                text.block, run.role, rf"\fontsize{{{text.size * 2.7}}}{{0}}\selectfont {content}"
            )
            return (
                rf"\setbox0\hbox{{{initial}\,}}\hangindent\wd0\hangafter-2"
                r"\llap{\smash{\lower\baselineskip\box0}}"
            )
        return _ink(text.block, run.role, f"{_ROLES.get(run.role, '')}{{{content}}}")

    def font(self, text: Paragraph) -> str:
        is_sans = text.font in SANS_SERIF and text.font != self.style.font
        family = r"\ttfamily" if text.font in MONOSPACED else r"\sffamily" * is_sans
        face = r"\bfseries" * text.bold + r"\itshape" * text.italic
        size = rf"\fontsize{{{text.size}}}{{{text.size * text.leading:.1f}}}"
        return rf"\normalfont{family}{face}{size}\selectfont"

    def inline(self, text: Paragraph) -> str:
        content = self.runs(text)
        if text.marker:
            marker = self.run(text, Run(text.marker, Role.MARKER))
            content = rf"\makebox[{-text.indent:.1f}pt][l]{{{marker}}}{content}"
        if text.leader or text.tail:
            dot = rf"\hbox to.5em{{\hss{self.run(text, Run('.', Role.LEADER))}\hss}}"
            content += rf"\nobreak\leaders{dot}" * text.leader
            content += rf"\hfill\mbox{{{self.run(text, Run(text.tail))}}}"
        if text.footnote:
            content += rf"\Note{{\kern2pt{self.paragraph(text.footnote)}\kern2pt}}"
        if text.margin_note:
            content = rf"\marginpar{{{self.paragraph(text.margin_note)}}}{content}"
        return content

    def paragraph(self, text: Paragraph) -> str:
        content = self.inline(text)
        if text.fill:
            box = rf"\parbox{{\dimexpr\linewidth-7pt-{text.inset}pt}}{{\raggedright{content}}}"
            content = rf"\colorbox[HTML]{{{text.fill.upper()}}}{{{box}}}"
        shape = rf"{_ALIGN[text.align]}\advance\leftskip{text.inset:.1f}pt\parskip0pt"
        rule = r"\nobreak\kern2pt\hrule" * text.underlined
        start = rf"\noindent\hskip{text.indent:.1f}pt\relax"
        return rf"{{{self.font(text)}{shape}\relax{start}{content}\par{rule}}}"

    def cell(self, grid: Grid, cell: Cell, row: int) -> str:
        """A tabular has no row spans, so such a cell's text goes in one of its rows."""
        offset = {"top": 0, "middle": (cell.rowspan - 1) // 2, "bottom": cell.rowspan - 1}
        shown = cell.content if row == cell.row + offset[cell.valign] else []
        content = self.nodes(shown)
        if len(shown) == 1 and isinstance(text := shown[0], Paragraph):
            shape = rf"{self.font(text)}{_ALIGN[text.align]}\advance\leftskip{text.inset}pt\relax"
            content = rf"{shape}\hspace{{0pt}}{self.inline(text)}"
            if text.turned:
                content = rf"{self.font(text)}\centering\rotatebox{{90}}{{{self.runs(text)}}}"
        kind = {"top": "p", "middle": "m", "bottom": "b"}[cell.valign]
        left = "|" * ("l" in cell.borders and cell.column == 0)
        column = f"{left}{kind}{{{grid.inner_width(cell):.1f}pt}}{'|' * ('r' in cell.borders)}"
        fill = rf"\cellcolor[HTML]{{{cell.fill.upper()}}}" * bool(cell.fill)
        return rf"\multicolumn{{{cell.colspan}}}{{{column}}}{{{fill}{content}}}"

    def rule_below(self, grid: Grid, slots: list[Cell], row: int, is_last: bool) -> str:
        ruled = [c for c in slots if "b" in c.borders and c.row + c.rowspan == row + 1]
        if len(ruled) == len(slots):
            return (r"\bottomrule" if is_last else r"\midrule") if grid.booktabs else r"\hline"
        command = r"\cmidrule(lr)" if grid.booktabs else r"\cline"
        spans = dict.fromkeys((c.column + 1, c.column + c.colspan) for c in ruled)
        return "".join(f"{command}{{{first}-{last}}}" for first, last in spans)

    def grid(self, grid: Grid, is_long: bool = False) -> str:
        slots, rows = list(grid.slots()), []
        for index, row in enumerate(slots):
            cells = [
                self.cell(grid, c, index) for column, c in enumerate(row) if c.column == column
            ]
            rule = self.rule_below(grid, row, index, index == len(slots) - 1)
            rows.append("&".join(cells) + r"\tabularnewline" + rule)
            rows[-1] += r"\endhead" * (is_long and index + 1 == grid.repeated_rows)
        top = (r"\toprule" if grid.booktabs else r"\hline") * ("t" in grid.cells[0].borders)
        texts = [n for cell in grid.cells for n in cell.content if isinstance(n, Paragraph)]
        size = min((text.size for text in texts), default=self.style.size)
        setup = (
            rf"\fontsize{{{size}}}{{{size * 1.2:.1f}}}\selectfont\tabcolsep{grid.padding[0]}pt"
            rf"\def\arraystretch{{{1 + (grid.padding[1] - 0.5) / 8}}}"
        )
        name = "longtable" if is_long else "tabular"
        content = "\n".join([top, *rows])
        table = rf"\begin{{{name}}}{{{'l' * len(grid.widths)}}}{content}\end{{{name}}}"
        start = "" if is_long else r"\centering\noindent" if grid.centred else r"\noindent"
        return (
            rf"\par\addvspace{{{grid.before:.1f}pt}}{{{setup}{start}{table}\par}}"
            rf"\vskip{grid.after:.1f}pt\relax"
        )

    def figure(self, figure: Figure) -> str:
        parts = [
            rf"\put({x:.1f},{figure.height - y - h:.1f})"
            rf"{{\Ink{{{fill.upper()}}}{{\rule{{{w:.1f}pt}}{{{h:.1f}pt}}}}}}"
            for x, y, w, h, fill in figure.rectangles
        ]
        parts += [
            rf"\put({x:.1f},{figure.height - y - text.size * 0.8:.1f})"
            rf"{{\parbox[t]{{{w:.1f}pt}}{{{self.paragraph(text)}}}}}"
            for x, y, w, text in figure.labels
        ]
        picture = (
            rf"\begin{{picture}}({figure.width:.1f},{figure.height:.1f})"
            rf"{''.join(parts)}\end{{picture}}"
        )
        return rf"\par\addvspace{{10pt}}{{\centering\unitlength1pt{picture}\par}}\nopagebreak"

    def formula(self, formula: Formula) -> str:
        terms = "".join(map(_math, formula.terms))
        number = rf"\eqno\hbox{{{_ink(formula.block, Role.MARKER, formula.number)}}}"
        colour = label_colour(formula.block).upper()
        display = rf"$${{\color[HTML]{{{colour}}}{terms}}}{number * bool(formula.number)}$$"
        return rf"\par\noindent{display}\par"


def _math(term: Term) -> str:
    base, below, above, denominator = ("".join(_MATH.get(c, c) for c in part) for part in term)
    if denominator:
        return rf"\frac{{{base}}}{{{denominator}}}"
    return base + f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)
