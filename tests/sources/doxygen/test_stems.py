import pytest
from hypothesis import given
from hypothesis import strategies as st

from incmap_tui.sources.doxygen import stems

NAMES = st.text("abzXYZ0189_-.:/<>*&|!, {}?^%()+=$\\@][#\"~';`ößé日😀", min_size=1, max_size=7)


@given(NAMES, st.booleans())
def test_decoding_undoes_encoding(name, keep_case):
    assert stems.decode(stems.encode(name, keep_case=keep_case)) == name


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("_i_async_execution_callback_8hpp", "IAsyncExecutionCallback.hpp"),
        ("foo__8bit_8h", "foo_8bit.h"),
        ("core_2config_8h", "core/config.h"),
        ("c_09_09compat_8h", "c++compat.h"),
        ("a_0Ab_09_0l", "a+b+`"),
        ("gr_xC3_xB6_xC3_x9Fe_8h", "größe.h"),
        ("_x86_8h", "X86.h"),
        ("a00057", None),
        ("x" * 96 + "0" * 32, None),
    ],
)
def test_known_stems(stem, name):
    assert stems.decode(stem) == name


@pytest.mark.parametrize(
    ("href", "stem", "foreign"),
    [
        ("$d9/d13/a_8h.html", "a_8h", False),
        ("../../d9/d13/a_8h_source.xhtml", "a_8h", False),
        ("a_8h-source.html", "a_8h", False),
        ("$open__source.html", "open__source", False),
        ("/build/vendor.tag$a_8h.html.html", "a_8h", True),
        ("https://example.org/a_8h.html", "a_8h", True),
        ("../../other/html/a_8h.html", "a_8h", True),
    ],
)
def test_hrefs(href, stem, foreign):
    assert stems.parse_href(href)[:2] == (stem, foreign)
