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


@pytest.mark.parametrize(
    ("arguments", "spelling", "is_complete"),
    [
        ('a EXPORT_FILE_NAME "${PROJECT_BINARY_DIR}/include/acme/api.h"', "acme/api.h", True),
        ("Acme", "acme_export.h", True),
        ("core BASE_NAME Acme", "acme_export.h", True),
        ("core", "acme_export.h", False),
    ],
)
def test_a_header_that_cmake_writes_lies_in_no_submodule(
    top, ask, arguments, spelling, is_complete
):
    making = f"generate_export_header({arguments})\n"
    commit(top, {"a.c": f'#include "{spelling}"\n', "CMakeLists.txt": making})
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},external/addon")
    assert ask("deps", "a.c")["complete"] == is_complete
