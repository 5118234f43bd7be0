import pytest
from random_programs import check_seed

from projects import require


@pytest.mark.parametrize("seed", [6, 7])
def test_a_patched_program_prints_what_it_did(tmp_path, seed):
    require("git")
    assert check_seed(tmp_path / "project", seed)["applied"] > 0
