"""The one conversion from bytes to text, on the files that it is likeliest to misjudge."""

import subprocess

import pytest

from incmap_tui.storage.files import to_text
from support import BIN, DEMO

MAP = (DEMO / "context_8h__incl.map").read_text().replace("core/context.h", "core/größe.h")
PAGE = (DEMO / "context_8h.html").read_text()
CODE = '#pragma once\n#include "core/clock.h"\n#include <vector>\n\nstruct Timer { int ticks; };\n'

# Only an even number of bytes can be taken for UTF-16, so each text is tried at both lengths.
either_length = pytest.mark.parametrize("end", ["", "\n"], ids=["as it is", "a byte longer"])


@either_length
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_each_encoding(encoding, end):
    assert to_text((MAP + end).encode(encoding)) == MAP + end


@either_length
@pytest.mark.parametrize(
    "above",
    [
        "\ue0b0 ~/docs \ue0a0 main \ue0b0 cat a.map\n",
        "\x1b[01;32mme@box\x1b[00m:\x1b[01;34m~/docs\x1b[00m$ cat a.map\r\n",
        f"{'─' * 7}┬{'─' * 70}\n       │ File: a.map\n",
        "".join(f"{number}\n" for number in range(1, 300)),
        "Вот карта:\n",
        "这是图：\n",
    ],
    ids=["prompt", "colours", "rule", "numbers", "Russian", "Chinese"],
)
def test_utf8_under_what_was_pasted_with_it(above, end):
    text = above + MAP + end
    assert to_text(text.encode()) == text


@either_length
@pytest.mark.parametrize("title", ["Référence du fichier", "Файл", "ファイル", "文件参考"])
def test_a_translated_page(title, end):
    text = PAGE.replace("File Reference", title) + end
    assert to_text(text.encode()) == text


@either_length
@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("cp1252", f"/{'*' * 79}\n * © Jürgen\n {'*' * 79}/\n"),
        ("shift_jis", "// これはヘッダーファイルです。初期化処理を行う。\n" * 6),
        ("gbk", "// 这是头文件，用于初始化系统。\n" * 6),
        ("cp1251", "// Заголовочный файл\n" * 6),
    ],
    ids=["cp1252", "shift_jis", "gbk", "cp1251"],
)
def test_code_survives_a_comment_in_an_old_encoding(encoding, comment, end):
    assert to_text((comment + CODE + end).encode(encoding)).endswith("\n" + CODE + end)


@either_length
def test_a_damaged_byte_does_not_stop_a_file(end):
    assert to_text(b"\x81" + (CODE + end).encode())[1:] == CODE + end


def test_an_empty_file():
    assert to_text(b"") == ""


@pytest.mark.parametrize("text", ["é", "a→b©", "src/a→b©.cpp\n", "\x1b[0m×"])
def test_valid_utf8_always_wins(text):
    assert to_text(text.encode()) == text


def test_damage_is_not_logged_onto_the_screen(tmp_path):
    (tmp_path / "x.map").write_bytes(b"\x81" + MAP.encode())
    run = subprocess.run([BIN / "incmap", "layers", tmp_path / "x.map"], capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
