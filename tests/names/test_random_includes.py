"""Advice on seeded projects, which must still compile after each row."""

import shutil

import pytest

from benchmarks.random_includes import RandomProject

# In each of these, a file leans on the order of includes or on one under an `#if`.
SEEDS = [8, 69, 144, 229, 322, 359]


@pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")
@pytest.mark.parametrize("seed", SEEDS)
def test_a_project_compiles_after_each_row(tmp_path, seed):
    rows, broken = RandomProject(tmp_path, seed, is_cxx=False).follow_advice()
    assert rows
    assert broken == []
