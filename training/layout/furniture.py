"""What stands outside the text: running heads and feet, page and line numbers, watermarks."""

from random import Random

from training.layout.corpus import Corpus
from training.layout.document import PAGE, Document, Slots
from training.layout.styles import pick
from training.layout.truth import Kind


def add_furniture(document: Document, corpus: Corpus, chance: Random) -> None:
    style = document.style
    numbered_edge = pick(chance, {Kind.HEADER: 3, Kind.FOOTER: 5, None: 2})
    for kind, text_share in (Kind.HEADER, 0.55), (Kind.FOOTER, 0.35):
        texts = [""] * 3
        if chance.random() < text_share:
            slots = chance.choice([[0], [1], [2], [0, 2], [0, 2]])
            for slot in slots:
                texts[slot] = _running_text(corpus, chance, document, len(slots))
        if kind is numbered_edge:
            cue = corpus.cues.page
            forms = ["#"] * 6 + ["- # -", cue, cue, "# / 48", "2-#", f"{corpus.phrase(chance)} | #"]
            slot = chance.choice([2, 2, 0] if texts[1] else [1, 2] if not any(texts) else [2])
            texts[slot] = chance.choice(forms).replace("#", PAGE)
        if any(texts):
            edge = document.headers if kind is Kind.HEADER else document.footers
            edge += _odd_and_even(document, corpus, chance, kind, texts)
    if style.genre == "paper" and style.columns == 1 and style.producer != "chromium":
        is_manuscript = chance.random() < 0.35
        document.line_numbers = document.add_block(Kind.LINE_NUMBER, "") if is_manuscript else None
    if style.producer in ("chromium", "typst") and chance.random() < 0.06:
        text = chance.choice(["DRAFT", "COPY", "CONFIDENTIAL", "SAMPLE"])
        document.watermark = document.paragraph(Kind.WATERMARK, text, "dddddd", size=56, bold=True)


def _running_text(corpus: Corpus, chance: Random, document: Document, shared_by: int) -> str:
    year, title = chance.randint(1995, 2025), chance.choice(corpus.titles)
    text = chance.choice([
        title,
        title,
        title.upper(),
        f"{corpus.cues.chapter.replace('#', str(chance.randint(1, 14)))}. {title}",
        f"{corpus.phrase(chance, 2, 4)} {year}",
        f"© {year} {corpus.phrase(chance, 2, 6)}",
        f"{corpus.phrase(chance, 2, 4)} {chance.randint(1, 60)} ({year}) {chance.randint(1, 400)}",
        f"{year}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
        f"www.example.org/{chance.randint(100, 9999)}",
        f"{corpus.phrase(chance, 1, 2)}\n{title}",
    ])  # fmt: skip
    ems = document.style.text_width / document.style.size * (0.42 if shared_by > 1 else 0.55)
    return text[: int(ems * (1 if corpus.language in ("ja", "zh", "ko") else 1.7))].strip()


def _odd_and_even(
    document: Document, corpus: Corpus, chance: Random, kind: Kind, texts: list[str]
) -> list[Slots]:
    style = document.style
    colour = chance.choice(["", "", "", "777777", style.accent])
    looks = {
        "font": chance.choice([style.font, style.heading_font]),
        "size": max(6.5, style.size - chance.choice([0, 0, 1, 2, 2, 3])),
        "italic": chance.random() < 0.2,
        "bold": chance.random() < 0.15,
        "leading": 1.15,
    }

    def slots(texts: list[str]) -> Slots:
        kinds = [Kind.PAGE_NUMBER if PAGE in text and "|" not in text else kind for text in texts]
        return [
            document.paragraph(kind, text, colour, align=align, **looks) if text else None
            for kind, text, align in zip(kinds, texts, ("left", "center", "right"), strict=True)
        ]

    odd = slots(texts)
    if chance.random() > (0.7 if style.genre in ("book", "magazine", "paper") else 0.2):
        return [odd, odd]
    even = [t if PAGE in t or not t else _running_text(corpus, chance, document, 2) for t in texts]
    return [odd, slots(even[::-1])]
