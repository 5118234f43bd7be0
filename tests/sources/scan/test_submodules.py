"""Which includes may lead into a submodule that is not checked out."""

import pytest
from checkouts import commit, git

LOOKING = "find_package(OpenSSL)\npkg_check_modules(SDL REQUIRED sdl2)\n"
ON_WINDOWS = "#ifdef _WIN32\n#include <wtypes.h>\n#endif\n"


@pytest.mark.parametrize(
    ("submodule", "text", "is_complete"),
    [
        ("deps/theft", "#include <other.h>\n", False),
        ("deps/theft", "#include <openssl/ssl.h>\n#include <SDL_joystick.h>\n", True),
        ("deps/boringssl", "#include <openssl/ssl.h>\n", False),
        ("deps/SDL", "#include <SDL_joystick.h>\n", False),
        ("prebuilt", "#include <SDL_joystick.h>\n", False),
        ("deps/theft", ON_WINDOWS, True),
        ("deps/theft", ON_WINDOWS.replace("ifdef", "ifndef"), False),
        ("deps/theft", ON_WINDOWS.replace("_WIN32", "__cplusplus"), False),
        ("deps/win-compat", ON_WINDOWS, False),
        ("deps/jit/gnulib", "#include <other.h>\n", True),
        ("testsuite", "#include <other.h>\n", True),
        ("deps/benchmark", "#include <benchmark/benchmark.h>\n", False),
        ("gnulib", "#include <other.h>\n", False),
    ],
)
def test_a_missing_submodule_is_blamed_only_for_what_it_may_have(
    top, ask, submodule, text, is_complete
):
    commit(top, {"a.c": text, "CMakeLists.txt": LOOKING})
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{submodule}")
    assert ask("deps", "a.c")["complete"] == is_complete
    assert not ask("rdeps", "a.c")["complete"]


@pytest.mark.parametrize(
    ("submodule", "namesake", "is_complete"),
    [
        ("ext/log", "other/log.h", False),
        ("ext/fast", "tools/x/log.h", False),
        ("ext/fast", "other/log.h", True),
        ("ext/log", "src/util/log.h", True),
    ],
)
def test_a_far_namesake_may_stand_for_a_submodules_header(
    top, ask, submodule, namesake, is_complete
):
    commit(top, {"src/a.c": '#include "log.h"\n', namesake: ""})
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{submodule}")
    assert ask("deps", "a.c")["complete"] == is_complete
