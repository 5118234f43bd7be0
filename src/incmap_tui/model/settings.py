"""The options that say what is loaded and what counts as cost. Both commands share them."""

from typing import Annotated, NamedTuple

from incmap_tui.model.option_values import (
    CompilerFlags,
    Duration,
    FileGlobs,
    ForcedHeaders,
    MacroWords,
    OneOf,
    OnePath,
    PartFolders,
    Paths,
    PositiveNumber,
    PrefixFolders,
    Program,
    Strings,
    Switch,
)
from incmap_tui.model.options import Option, OptionGroup, Precedence, options_of
from incmap_tui.model.units import SECONDS, UNITS

DEFAULT_COMMITS = 500


class Settings(NamedTuple):
    """`--help` lists each group's flags in this order.

    The values reach the indexing process as JSON, so each is a string, a number or a tuple of them.
    """

    exclude: Annotated[
        tuple[str, ...],
        Option(
            FileGlobs(),
            "--exclude",
            metavar="GLOB",
            help="leave these files out (repeatable)",
            key="exclude",
            group=OptionGroup.LOADING,
        ),
    ] = ()
    roots: Annotated[
        tuple[str, ...],
        Option(
            FileGlobs(drops_other_folders=True),
            "--roots",
            metavar="GLOB",
            help="the files whose costs add up to the total (default: the source files)",
            key="roots",
            group=OptionGroup.COST,
        ),
    ] = ()
    include_folders: Annotated[
        tuple[str, ...],
        Option(
            Paths(),
            "-I",
            metavar="DIR",
            help="in a scan, search this folder for includes (repeatable)",
            key="include",
            precedence=Precedence.FLAG_BEFORE_KEY,
            group=OptionGroup.SCAN,
        ),
    ] = ()
    never: Annotated[
        tuple[str, ...],
        Option(
            Strings(),
            "--never",
            metavar="GLOB",
            help="neither edit nor remove these files; !GLOB allows it (repeatable)",
            key="never",
            precedence=Precedence.FLAG_AFTER_KEY,
            group=OptionGroup.PATCH,
        ),
    ] = ()
    include_for: Annotated[
        tuple[tuple[str, str], ...],
        Option(PartFolders(), key="include-for", group=OptionGroup.SCAN),
    ] = ()
    prefixes: Annotated[
        tuple[tuple[str, str], ...],
        Option(PrefixFolders(), key="prefixes", group=OptionGroup.SCAN),
    ] = ()
    forced: Annotated[
        tuple[tuple[str, str], ...],
        Option(ForcedHeaders(), key="forced", group=OptionGroup.SCAN),
    ] = ()
    public: Annotated[
        bool,
        Option(
            Switch(),
            "--public",
            help="let a patch edit public headers, whose users cannot be checked",
            key="public",
            group=OptionGroup.PATCH,
        ),
    ] = False
    # These are words such as -DA, -DB=1 and -UC. The last word on a name wins.
    macros: Annotated[
        tuple[str, ...],
        Option(
            MacroWords("-D"),
            "-D",
            metavar="NAME[=VALUE]",
            help="in a scan, take this macro as defined (repeatable)",
            key="defines",
            precedence=Precedence.FLAG_AFTER_KEY,
            group=OptionGroup.SCAN,
        ),
        Option(
            MacroWords("-U"),
            "-U",
            metavar="NAME",
            help="in a scan, take this macro as undefined (repeatable)",
            key="undefines",
            precedence=Precedence.FLAG_AFTER_KEY,
            group=OptionGroup.SCAN,
        ),
    ] = ()
    # Timing runs compilers, so a project's file cannot ask for seconds.
    weight: Annotated[
        str | None,
        Option(
            OneOf(UNITS, flag_only=(SECONDS.name,)),
            "--weight",
            help="the unit of cost (default: the first of bytes, lines and files that is known)",
            key="weight",
            group=OptionGroup.COST,
        ),
    ] = None
    commits: Annotated[
        int | None,
        Option(
            PositiveNumber(),
            "--commits",
            metavar="N",
            help="to see what changes, read this much of git's history "
            f"(default: {DEFAULT_COMMITS})",
            key="commits",
            group=OptionGroup.COST,
        ),
    ] = None

    all_branches: Annotated[
        bool,
        Option(
            Switch(),
            "--all-branches",
            help="count every #if branch in a scan's costs; in docs, add those not taken",
            group=OptionGroup.LOADING,
            outlives_project=True,
        ),
    ] = False
    use_cache: Annotated[
        bool,
        Option(
            Switch(flag_sets=False),
            "--no-cache",
            help="neither read nor write the index cache",
            group=OptionGroup.LOADING,
            outlives_project=True,
        ),
    ] = True
    source: Annotated[
        str | None,
        Option(
            OnePath(),
            "--source",
            metavar="DIR",
            help="a checkout: it names unnamed headers and gives lines; a build's top folder",
        ),
    ] = None
    hide_conditional: Annotated[
        bool,
        Option(
            Switch(),
            "--no-conditional",
            help="in a scan, hide includes under an #if",
            group=OptionGroup.SCAN,
        ),
    ] = False
    product_only: Annotated[
        bool,
        Option(
            Switch(),
            "--product-only",
            help="leave out tests, examples, benchmarks and vendored code",
            key="product-only",
            group=OptionGroup.LOADING,
        ),
    ] = False
    # A scan weighs the files, and reads this machine's system headers, only if they are wanted.
    wants_costs: bool = True
    wants_system_headers: bool = True
    # The paths are folders of source files, even if they hold docs. `choose_paths` decides it.
    scan: bool = False

    # The options from here on decide what is run. None may have a key, because a checkout
    # must not be able to start a program.
    builds: Annotated[
        tuple[str, ...],
        Option(
            Paths(),
            "--build",
            metavar="PATH",
            help="a compile_commands.json or its folder; its compilers are run, and write nothing",
            group=OptionGroup.BUILD,
        ),
    ] = ()
    compiler: Annotated[
        str | None,
        Option(
            OnePath(),
            "--compiler",
            metavar="PATH",
            help="run this in place of a missing compiler",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = None
    path_maps: Annotated[
        tuple[str, ...],
        Option(
            Strings(),
            "--path-map",
            metavar="OLD=NEW",
            help="read the database's folder OLD as NEW (default: by matching)",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = ()
    add_flags: Annotated[
        tuple[str, ...],
        Option(
            CompilerFlags(),
            "--add-flag",
            metavar="FLAG",
            help="add this to every command (repeatable)",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = ()
    drop_flags: Annotated[
        tuple[str, ...],
        Option(
            CompilerFlags(),
            "--drop-flag",
            metavar="GLOB",
            help="take these flags out of every command (repeatable)",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = ()
    timeout: Annotated[
        float | None,
        Option(
            Duration(),
            "--timeout",
            metavar="SECONDS",
            help="for one run of a compiler (default: 60 to preprocess, 600 to compile)",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = None
    jobs: Annotated[
        int | None,
        Option(
            PositiveNumber(),
            "--jobs",
            metavar="N",
            help="compilers that run at once (default: one for each core)",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = None
    launcher: Annotated[
        str | None,
        Option(
            Program(),
            "--launcher",
            metavar="PROGRAM",
            help="hand a proof's object compiles to this program, such as distcc or icecc",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = None

    system_headers: Annotated[
        bool,
        Option(
            Switch(),
            "--system-headers",
            help="unfold the insides of system headers",
            group=OptionGroup.BUILD,
            outlives_project=True,
        ),
    ] = False

    def for_another_project(self) -> "Settings":
        """Returns the defaults, but for the options that outlive a project."""
        kept = {}
        for field, option in options_of(Settings):
            if option.outlives_project:
                kept[field] = getattr(self, field)
        return Settings(**kept)
