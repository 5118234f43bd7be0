"""The table of the standard's names."""

import subprocess

import pytest

from incmap_tui.c_text.standard_names import standard_headers
from projects import require


@pytest.mark.parametrize("header", ["algorithm", "memory", "type_traits", "cstdio", "cstdint"])
def test_the_table_agrees_with_a_real_library(header):
    require("g++")
    names = standard_headers()[header].in_std
    uses = "".join(f"#ifndef {name}\nusing std::{name};\n#endif\n" for name in names)
    command = ["g++", "-std=c++20", "-w", "-fsyntax-only", "-xc++", "-"]
    result = subprocess.run(
        command, input=f"#include <{header}>\n{uses}", text=True, capture_output=True
    )
    assert (len(names) > 30, result.stderr) == (True, "")
