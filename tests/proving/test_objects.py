"""Which object files count as the same."""

import subprocess

import pytest

from incmap_tui.proving.objects import difference, read_object
from projects import require


def compiled(folder, names, level, value=1):
    require("g++")
    classes = "".join(
        f"struct {name} : Base {{ ~{name}() {{ log({value} + '{name}'); }} }};\n" for name in names
    )
    text = f"void log(int);\nstruct Base {{ virtual ~Base(); }};\nnamespace {{\n{classes}}}\n"
    text += "Base *make(int n) { if (n) return new A; return new B; }\n"
    flags = [level, "-ffunction-sections", "-fdata-sections", "-c", "-o", folder / "a.o"]
    subprocess.run(["g++", "-xc++", "-", *flags], input=text.encode(), check=True)
    return read_object((folder / "a.o").read_bytes(), keeps_unused=level == "-O0")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_order_of_local_functions_is_no_change_but_their_code_is(tmp_path, level):
    before = compiled(tmp_path, "AB", level)
    assert difference(before, compiled(tmp_path, "BA", level)) == ""
    assert "it changes" in difference(before, compiled(tmp_path, "BA", level, value=2))
