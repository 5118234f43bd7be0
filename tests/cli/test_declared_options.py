"""One declaration gives an option its flag, its key and its field of `Settings`."""

import pickle

from checkouts import write_files

from incmap_tui.cli.finding import choose_input
from incmap_tui.cli.main import build_parser
from incmap_tui.cli.options import join_flag_values, read_settings
from incmap_tui.model.options import OptionGroup, options_of
from incmap_tui.model.settings import Settings

KEYS = """exclude = ["key"]
include = ["key"]
never = ["key"]
undefines = ["B"]
defines = ["A=1"]
weight = "lines"
commits = 7
"""


def parse(text):
    return build_parser(["prove"]).parse_args(join_flag_values(["prove", *text.split()]))


def test_no_flags_give_the_defaults():
    assert read_settings(parse("")) == Settings()


def test_flags_give_settings_that_can_be_hashed_and_pickled():
    flags = "--no-cache --no-conditional --add-flag -DX --timeout 1.5 --jobs 2 -UA -DA=1 -UB"
    settings = read_settings(parse(flags))
    expected = Settings(
        use_cache=False,
        hide_conditional=True,
        add_flags=("-DX",),
        timeout=1.5,
        jobs=2,
        macros=("-UA", "-DA=1", "-UB"),
    )
    assert {settings, pickle.loads(pickle.dumps(settings))} == {expected}


def test_a_flag_replaces_its_key_or_joins_it_on_the_winning_side(tmp_path):
    top = write_files(tmp_path.resolve(), {"a.c": "", ".incmap.toml": KEYS})
    args = parse("--exclude flag -I flag --never flag -DB --weight files")
    assert choose_input(args, [str(top)]).settings == Settings(
        exclude=("flag",),
        include_folders=("flag", str(top / "key")),
        never=("key", "flag"),
        macros=("-DA=1", "-UB", "-DB"),
        weight="files",
        commits=7,
    )


def test_no_key_decides_what_is_run():
    of_builds = [option for _, option in options_of(Settings) if option.group is OptionGroup.BUILD]
    assert "--compiler" in [option.flag for option in of_builds]
    assert [option.key for option in of_builds if option.key] == []


def test_another_project_keeps_only_what_is_not_about_the_first():
    kept = Settings(use_cache=False, jobs=2, compiler="cc", system_headers=True)
    first = kept._replace(roots=("a",), builds=("b",), macros=("-DA",), scan=True, source="s")
    assert first.for_another_project() == kept
