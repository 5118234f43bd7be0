"""The table of the standard's names."""

import subprocess

import pytest

from incmap_tui.c_text.libraries import libraries_giving, was_checked
from incmap_tui.c_text.standard_names import c_form, cxx_form, standard_headers
from projects import require


def _errors(text):
    require("g++")
    command = ["g++", "-std=c++20", "-w", "-fsyntax-only", "-xc++", "-"]
    return subprocess.run(command, input=text, text=True, capture_output=True).stderr


@pytest.mark.parametrize("header", ["algorithm", "memory", "type_traits", "cstdio", "cstdint"])
def test_the_table_agrees_with_a_real_library(header):
    names = standard_headers()[header].in_std
    uses = "".join(f"#ifndef {name}\nusing std::{name};\n#endif\n" for name in names)
    assert (len(names) > 30, _errors(f"#include <{header}>\n{uses}")) == (True, "")


def test_only_the_headers_of_c_have_two_forms():
    assert [c_form(name) for name in ("cstdio", "chrono", "complex")] == [
        "stdio.h",
        "chrono",
        "complex",
    ]
    assert [cxx_form(name) for name in ("time.h", "unistd.h")] == ["ctime", "unistd.h"]


def test_what_a_header_is_said_to_bring_comes_with_it_in_both_current_libraries():
    table, wrong = standard_headers(), []
    for header, entry in table.items():
        if was_checked(f"<{header}>"):
            names = entry.also_gives.union(*(table[other].in_std for other in entry.brings))
            for name in names - table["iosfwd"].in_std:  # those are only declared
                is_usable = libraries_giving(map("<{}>".format, table), f"std::{name}") == {0, 1}
                if is_usable and libraries_giving([f"<{header}>"], f"std::{name}") != {0, 1}:
                    wrong.append((header, name))
    assert wrong == []


def test_the_libraries_differ_where_they_are_known_to():
    assert libraries_giving(["<vector>"], "std::fill") == {0}
    assert libraries_giving(["<string>"], "uint32_t") == {1}
    assert libraries_giving(["<iosfwd>"], "std::string") == set()


@pytest.mark.parametrize("header", ["sys/wait.h", "sys/socket.h", "sys/stat.h", "pthread.h"])
def test_posix_names_are_in_this_systems_headers(header):
    names = standard_headers()[header].global_names
    uses = "".join(f"#ifndef {name}\nnamespace n {{ using ::{name}; }}\n#endif\n" for name in names)
    assert (len(names) > 10, _errors(f"#include <{header}>\n{uses}")) == (True, "")
