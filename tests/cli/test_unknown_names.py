import shutil

from incmap_tui.sources.doxygen.discovery import demo_folder
from support import SAMPLES, needs_shared, write_files


@needs_shared
def test_a_header_that_only_fits_unnamed_boxes_is_offered_as_a_guess(incmap):
    code, _, err = incmap("why", "Threadpool.cpp", "<mutex>", "--docs", SAMPLES)
    assert code == 2
    assert "3 includes of Threadpool.hpp, in the map of Threadpool.cpp" in err
    assert ("guess" in err, "--source DIR" in err, "Permute" in err) == (True, True, False)


@needs_shared
def test_a_header_that_fits_none_may_still_be_unnamed(incmap):
    assert "--source DIR" in incmap("rdeps", "<CL/cl.h>", "--docs", SAMPLES).err
    assert "Permute.hpp" in incmap("rdeps", "Permut.hpp", "--docs", SAMPLES).err


def test_a_scan_does_not_speak_of_docs(incmap, tmp_path):
    result = incmap("deps", "--scan", write_files(tmp_path, {"a.c": ""}), "nothing.h")
    assert "nothing.h: no such file in the checkout" in result.err


def test_a_name_of_the_code_leads_to_its_file_in_a_checkout_and_in_docs(incmap, tmp_path):
    write_files(tmp_path, {"s.h": "class Slice {};\n", "m.cpp": '#include "s.h"\nSlice s;\n'})
    result = incmap("rdeps", "Slice", "--scan", tmp_path)
    assert (result.code, "It is declared in s.h." in result.err) == (2, True)
    assert "journal.h" in incmap("rdeps", "Journal", "--demo").err.partition("declared in")[2]


def test_docs_of_a_small_part_of_the_checkout_come_with_the_offer_of_a_scan(
    incmap, tmp_path, monkeypatch
):
    shutil.copytree(demo_folder(), tmp_path / "html")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.c").touch()
    assert incmap("top").err == ""
    for number in range(200):
        (tmp_path / f"{number}.c").touch()
    assert "--scan . reads the checkout" in incmap("top").err
    assert incmap("top", "--docs", "html").err == ""
