import pypdfium2 as pdfium

import detofu


def pdfium_text(data, password=None, page=0):
    with pdfium.PdfDocument(data, password=password) as pdf:
        return pdf[page].get_textpage().get_text_range()


def pixels(data):
    with pdfium.PdfDocument(data) as pdf:
        return bytes(pdf[0].render(scale=2).buffer)


def flat(text):
    return "".join(text.split())


def repaired(data, **options):
    return detofu.open(data, **options).to_bytes()
