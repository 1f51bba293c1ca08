import pikepdf
import pytest

import detofu
from detofu._pdf.objects import legible
from tests.builders import Builder
from tests.texts import FIGURES

NAMES = {
    "utf-8": "宋体 Café",
    "cp932": "ＭＳ明朝 ＭＳＰゴシック HG丸ｺﾞｼｯｸM-PRO メイリオ 游明朝 HGP創英角ﾎﾟｯﾌﾟ体 ふい字",
    "gbk": "宋体 黑体 ABCDEE+仿宋_GB2312 楷体,Bold 微软雅黑 等线 幼圆 方正小标宋简体 汉仪旗",
    "cp950": "新細明體 標楷體 微軟正黑體",
    "cp949": "바탕 굴림체 맑은고딕 휴먼명조",
}


def named(name):
    builder, font = Builder.of("serif", FIGURES, "cff")
    spelt = pikepdf.Object.parse(b"/" + b"".join(b"#%02x" % byte for byte in name))
    font.dictionary.BaseFont = font.dictionary.FontDescriptor.FontName = spelt
    font.map(builder.pdf, {"9": "7"})
    return builder.bytes()


@pytest.mark.parametrize(
    "line",
    ["text", "text --json", "check", "check --json", "fonts --export fonts", "glyphs --json",
     "inspect", "inspect --page 1", "inspect --font F0", "inspect --font none"],
)  # fmt: skip
def test_no_control_in_a_fonts_name_reaches_the_terminal(command, write, line):
    done = command(*line.split(), write("a.pdf", named("Odd\x9b2J\x1b[2J\x7f".encode())))
    assert "Odd" in done.out + done.err or line == "text"
    assert not set(done.out + done.err) & set("\x9b\x1b\x7f")


def test_a_fonts_name_in_shift_jis_is_shown():
    assert detofu.open(named("ＭＳ明朝".encode("cp932"))).fonts[0].name == "ＭＳ明朝"


@pytest.mark.parametrize("encoding", NAMES)
def test_names_are_read_in_their_own_encodings(encoding):
    names = NAMES[encoding].split()
    assert [legible(name.encode(encoding)) for name in names] == names


def test_a_western_name_is_not_taken_for_an_eastern_one():
    assert legible("Helvética".encode("latin-1")) == r"Helv\xe9tica"
