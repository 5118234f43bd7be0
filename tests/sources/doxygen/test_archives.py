import gzip
import io
import os
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from benchmarks.synthetic import write_site
from driving import User
from incmap_tui.sources.doxygen.inputs import DoxygenInputs
from incmap_tui.storage import archives, unpacked
from incmap_tui.storage.cache import cache_folder
from support import DEMO, id_edges, load


def pack(folder, kind, source=DEMO):
    return Path(shutil.make_archive(folder / "docs", kind, source.parent, source.name))


def copies():
    return list(Path(cache_folder()).glob("unpacked/*/files/*"))


@pytest.fixture
def site(tmp_path):
    return write_site({"a.c": ["b.h"], "b.h": ["map"]}, tmp_path / "html")


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_opens_as_its_folder_under_any_name(tmp_path, site, kind):
    project = load(pack(tmp_path, kind, site).rename(tmp_path / "artifact"))
    assert (id_edges(project.graph), project.notes) == (id_edges(load(site).graph), [])


def test_a_tar_of_the_oldest_format(tmp_path, site):
    archive = tmp_path / "docs.tar"
    subprocess.run(["tar", "--format=v7", "-cf", archive, "-C", tmp_path, site.name], check=True)
    project = load(archive)
    assert (id_edges(project.graph), project.notes) == (id_edges(load(site).graph), [])


def test_an_archive_of_a_hidden_folder(tmp_path, site):
    site = site.rename(tmp_path / ".docs")
    assert id_edges(load(pack(tmp_path, "zip", site)).graph) == {("a.c", "b.h"), ("b.h", "<map>")}


def test_a_tar_inside_a_zip(tmp_path, site):
    with zipfile.ZipFile(tmp_path / "pages.zip", "w") as outer:
        outer.write(pack(tmp_path, "tar", site), "artifact.tar")
    assert id_edges(load(tmp_path / "pages.zip").graph) == id_edges(load(site).graph)


def test_the_explorer_draws_from_an_archive(tmp_path):
    shown = User(pack(tmp_path, "zip")).jump("context.h").pane("main")
    assert shown == User(DEMO).jump("context.h").pane("main")


def test_as_a_baseline(tmp_path, site, incmap):
    baseline = pack(tmp_path, "tar", site)
    write_site({"a.c": ["b.h"], "b.h": ["a.c"]}, site)
    code, out, _ = incmap("check", "--docs", site, "--baseline", baseline)
    assert (code, "cycle" in out) == (1, True)


def test_a_second_run_neither_unpacks_nor_reads(tmp_path, site, answer, monkeypatch):
    archive = pack(tmp_path, "gztar", site)
    first = answer("deps", "a.c", "--docs", archive)
    monkeypatch.delattr(archives.Unpacker, "unpack")
    monkeypatch.delattr(DoxygenInputs, "read")
    assert answer("deps", "a.c", "--docs", archive) == first


def test_a_changed_archive_or_a_cleaned_copy_is_unpacked_again(tmp_path, site, answer):
    answer("deps", "a.c", "--docs", pack(tmp_path, "zip", site))
    archive = pack(tmp_path, "zip", write_site({"a.c": ["b.h"], "b.h": ["set"]}, site))
    assert answer("deps", "a.c", "--docs", archive)["all"] == ["b.h", "<set>"]
    (copy,) = copies()
    (copy / "html" / "b_8h.html").unlink()
    assert answer("deps", "a.c", "--docs", archive)["all"] == ["b.h", "<set>"]


def test_copies_do_not_pile_up_but_those_in_use_stay(tmp_path, site):
    packed = pack(tmp_path, "zip", site)
    many = [shutil.copy(packed, tmp_path / f"{n}.zip") for n in range(unpacked.MAX_COPIES + 3)]
    assert len(load(*many).folders) == len(many)
    load(packed)
    assert len(copies()) == unpacked.MAX_COPIES


def test_nothing_lands_outside_and_messages_name_the_archive(tmp_path, site, incmap):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "secret_8h.html").write_text((site / "b_8h.html").read_text())
    with tarfile.open(tmp_path / "docs.tar", "w") as tar:
        tar.add(site, "html")
        for name, kind, target in (
            ("out", tarfile.SYMTYPE, str(outside)),
            ("html/c_8h.html", tarfile.SYMTYPE, str(outside / "secret_8h.html")),
            ("html/d_8h.html", tarfile.LNKTYPE, "../" * 30 + str(outside / "secret_8h.html")),
            ("html/pipe", tarfile.FIFOTYPE, ""),
            ("out/through_link", tarfile.REGTYPE, ""),
            ("../" * 30 + str(outside / "climbed"), tarfile.REGTYPE, ""),
            (str(outside / "absolute"), tarfile.REGTYPE, ""),
            ("html/empty_8h.html", tarfile.REGTYPE, ""),
        ):
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, target
            tar.addfile(member, io.BytesIO())
    code, _, err = incmap("top", "--docs", tmp_path / "docs.tar")
    assert (code, os.listdir(outside)) == (0, ["secret_8h.html"])
    assert f"{tmp_path}/docs.tar: 3 members left out" in err
    assert f"{tmp_path}/docs.tar/html/empty_8h.html: an empty file" in err
    assert not any(path.is_symlink() or path.is_fifo() for path in copies()[0].rglob("*"))


def test_a_zip_from_windows_or_macos(tmp_path, site):
    with zipfile.ZipFile(tmp_path / "docs.zip", "w") as packed:
        for file in site.iterdir():
            packed.write(file, f"html\\{file.name}")
            packed.writestr(f"__MACOSX/html/._{file.name}", b"\0\5\26\7")
    project = load(tmp_path / "docs.zip")
    assert (id_edges(project.graph), project.notes) == (id_edges(load(site).graph), [])


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_a_cut_archive_is_refused(tmp_path, incmap, kind):
    archive = pack(tmp_path, kind)
    size = archive.stat().st_size // 2
    if kind == "tar":  # between two members, where nothing else shows it
        with tarfile.open(archive) as tar:
            size = tar.getmembers()[50].offset
    os.truncate(archive, size)
    code, _, err = incmap("check", "--docs", archive, "--baseline", DEMO)
    assert (code, f"{archive}: cannot be unpacked" in err, copies()) == (2, True, [])


def test_sizes_past_the_limit_are_refused_from_the_headers(tmp_path, incmap):
    member = tarfile.TarInfo("html/a_8h.html")
    member.size = 3 << 30
    (tmp_path / "big.tgz").write_bytes(gzip.compress(member.tobuf()))
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as packed:
        packed.writestr("a_8h.html", "")
        packed.infolist()[0].file_size = 3 << 30
    (tmp_path / "big.map.gz").write_bytes(gzip.compress(bytes(1 << 20)) * 100)
    for name, limit in (("big.tgz", "2 GB"), ("big.zip", "2 GB"), ("big.map.gz", "64 MB")):
        code, _, err = incmap("top", "--docs", tmp_path / name)
        assert (code, f"{name}: unpacks to more than the limit of {limit}" in err) == (2, True)


def test_a_gzipped_map(tmp_path, answer):
    plain = DEMO / "clock_8h__dep__incl.map"
    packed = tmp_path / f"{plain.name}.gz"
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    assert answer("layers", packed) == answer("layers", shutil.copy(plain, tmp_path))


def test_an_archive_inside_a_folder_is_not_misread(tmp_path, site, incmap):
    (tmp_path / "downloads").mkdir()
    pack(tmp_path / "downloads", "tar", site)
    code, _, err = incmap("top", "--docs", tmp_path / "downloads")
    assert (code, "docs.tar: an archive: it is opened only when named" in err) == (2, True)


def test_a_format_that_cannot_be_opened_is_named(tmp_path, incmap):
    (tmp_path / "docs.tar.zst").write_bytes(b"\x28\xb5\x2f\xfd" + bytes(99))
    code, _, err = incmap("top", "--docs", tmp_path / "docs.tar.zst")
    assert (code, "packed with Zstandard" in err) == (2, True)
