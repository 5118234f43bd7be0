"""Finding a run's output: through its Doxyfile, and as one site in several formats."""

import pytest

from benchmarks.synthetic import write_site
from support import id_edges, load

INCLUDES = {"a.c": ["b.h"], "b.h": ["map"]}
EDGES = {("a.c", "b.h"), ("b.h", "<map>")}


def write_xml(folder, names=("a.c", "b.h")):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        stem = name.replace(".", "_8")
        (folder / f"{stem}.xml").write_text(
            f'<doxygen><compounddef id="{stem}" kind="file"><compoundname>{name}</compoundname>'
            "</compounddef></doxygen>"
        )


@pytest.mark.parametrize(
    "files",
    [
        {"Doxyfile": "OUTPUT_DIRECTORY = \\\n  Out/api # here\n"},
        {"doxyfile": "OUTPUT_DIRECTORY=x\nHTML_OUTPUT=Out/api/html\nOUTPUT_DIRECTORY=\n"},
        {"Doxyfile": "HTML_OUTPUT = x\nHTML_OUTPUT =\nOUTPUT_DIRECTORY = Out/api\n"},
        {"Doxyfile": "# not continued \\\nOUTPUT_DIRECTORY = Out/api\nOUTPUT_DIRECTORY += x"},
        {"Doxyfile": "OUTPUT_DIRECTORY = Out/api\nALIASES = a \\\n OUTPUT_DIRECTORY=x\n"},
        {"Doxyfile": 'OUTPUT_DIRECTORY = "$(MILL_OUT)/api"\n'},
        {"Doxyfile": "\ufeffOUTPUT_DIRECTORY = .\\out\\API\r\nINPUT = src\r\n"},
        {"Doxyfile": 'OUTPUT_DIRECTORY = "C:\\Users\\Al B\\mill\\Out\\api"\r\n'},
        {"Doxyfile": "OUTPUT_DIRECTORY = /no/such/runner/mill/Out/api\n"},
        {"Doxyfile": "OUTPUT_DIRECTORY = x\n@INCLUDE = a.cfg", "a.cfg": "OUTPUT_DIRECTORY=Out/api"},
        {"Doxyfile": "@INCLUDE = a.cfg\nOUTPUT_DIRECTORY=Out/api", "a.cfg": "OUTPUT_DIRECTORY = x"},
        {
            "Doxyfile": '@INCLUDE_PATH = none "my conf"\n@INCLUDE = a\n',
            "my conf/a": '@INCLUDE = "my conf\\b"',
            "my conf/b": "OUTPUT_DIRECTORY = Out/api",
        },
        {"docs/Doxyfile": "@INCLUDE = docs/base", "docs/base": "OUTPUT_DIRECTORY = Out/api"},
        {"doxygen.conf": "OUTPUT_DIRECTORY = Out/api"},
    ],
)
def test_a_doxyfile_is_read_as_doxygen_reads_it(tmp_path, monkeypatch, answer, files):
    write_site(INCLUDES, tmp_path / "Out" / "api" / "html")
    write_site({"a.c": []}, tmp_path / "x" / "html")
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    monkeypatch.setenv("MILL_OUT", "Out")
    monkeypatch.chdir(tmp_path)
    assert answer("deps", "a.c")["all"] == ["b.h", "<map>"]
    assert id_edges(load(next(iter(files))).graph) == EDGES


@pytest.mark.parametrize(("name", "cause"), [("gone", "not found"), ("Doxyfile", "nested too")])
@pytest.mark.parametrize("arguments", [(), ("--docs", "Doxyfile")])
def test_an_include_that_fails_is_named(tmp_path, monkeypatch, incmap, arguments, name, cause):
    (tmp_path / "Doxyfile").write_text(f"@INCLUDE = {name}\n")
    monkeypatch.chdir(tmp_path)
    code, _, err = incmap("top", *arguments)
    assert (code, f"Doxyfile: @INCLUDE = {name}: {cause}" in err) == (2, True)


@pytest.mark.parametrize("output", [".build", "../build"])
def test_a_project_folder_leads_to_the_output_of_its_doxyfile(tmp_path, output):
    (tmp_path / "mill").mkdir()
    (tmp_path / "mill" / "Doxyfile").write_text(f"OUTPUT_DIRECTORY = {output}\n")
    write_site(INCLUDES, tmp_path / "mill" / output / "html")
    assert id_edges(load(tmp_path / "mill").graph) == EDGES


def test_a_format_that_is_turned_off_is_left_over(tmp_path):
    write_site(INCLUDES, tmp_path / "html")
    write_xml(tmp_path / "xml", ["new.c"])
    (tmp_path / "Doxyfile").write_text("GENERATE_HTML = NO\nGENERATE_XML = YES\n")
    assert load(tmp_path / "Doxyfile").graph.ids == ["new.c"]


@pytest.mark.parametrize(
    ("html", "xml", "printed"),
    [
        ("web", "data", "tex"),
        ("docs", "docs/xml", "docs/pdf"),
        ("docs/html", "docs", "docs/book"),
        ("docs", "docs/more/xml", "docs/more/latex"),
    ],
)
def test_the_formats_of_one_run_are_one_site(tmp_path, html, xml, printed):
    write_site(INCLUDES, tmp_path / html)
    write_xml(tmp_path / xml)
    (tmp_path / printed).mkdir()
    (tmp_path / printed / "a_8c__incl.dot").write_text('digraph "a.c" {\n Node1 [label="a.c"];\n}')
    if printed.endswith("book"):
        (tmp_path / printed / "a_8c.xml").write_text('<s xmlns="http://docbook.org/ns/docbook"/>')
    else:
        (tmp_path / printed / "refman.tex").write_text("")
    project = load(tmp_path)
    assert (id_edges(project.graph), len(project.folders), project.problems) == (EDGES, 1, [])


def test_folders_far_apart_are_one_site_if_their_settings_say_so(tmp_path, monkeypatch, answer):
    write_site(INCLUDES, tmp_path / "site" / "api")
    write_xml(tmp_path / "build" / "xml")
    assert len(load(tmp_path).folders) == 2
    (tmp_path / "Doxyfile").write_text("HTML_OUTPUT=site/api\nXML_OUTPUT=build/xml\nGENERATE_XML=1")
    monkeypatch.chdir(tmp_path)
    assert answer("rdeps", "b.h")["all"] == ["a.c"]
    (tmp_path / "build" / "xml" / "Doxyfile.xml").write_text(
        "<option id='HTML_OUTPUT'><value><![CDATA[site/api]]></value></option>"
        "<option id='XML_OUTPUT'><value><![CDATA[build/xml]]></value></option>"
    )
    assert len(load(tmp_path).folders) == 1


def test_the_xml_of_another_project_is_another_site(tmp_path):
    write_site(INCLUDES, tmp_path / "mill")
    write_xml(tmp_path / "pump", ["pump.c", "pump.h"])
    assert len(load(tmp_path).folders) == 2


def test_a_doxyfile_with_no_output_names_the_scan(tmp_path, incmap):
    (tmp_path / "Doxyfile").write_text("OUTPUT_DIRECTORY = docs\n")
    result = incmap("top", "--docs", tmp_path / "Doxyfile")
    assert result.code == 2
    assert "Doxyfile: a Doxyfile whose output folder is missing" in result.err
    assert "--scan DIR" in result.err
