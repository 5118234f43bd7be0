"""The five Arm NN maps, against the figures in their README."""

import re

import pytest

from driving import User
from support import SAMPLES, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.txt")), ids=lambda file: file.stem)
def test_figures(answer, file):
    row = re.search(
        rf"\| `{file.name}` \| `(.*)` \| (\d+) \| (\d+) \| (.*) \|",
        (SAMPLES / "README.md").read_text(),
    )
    result = answer("layers", file)
    boxes = [box for layer in result["layers"] for box in layer]
    assert result["root"] == row[1]
    assert len(boxes) == int(row[2])
    assert sum(box["href"] is not None for box in boxes) == int(row[3])
    assert sum(box["name"] is not None for box in boxes) == int(row[3]) + 1
    assert [len(layer) for layer in result["layers"]] == list(map(int, row[4].split()))
    assert all(layer == sorted(layer, key=lambda box: box["box"]) for layer in result["layers"])


def test_the_roots_includes_are_deduced(answer):
    edges = answer("layers", SAMPLES / "Threadpool.txt")["edges"]
    assert [(e["target_id"], e["evidence"]) for e in edges if e["source"] == 1] == [
        ("Threadpool.hpp", "deduced"),
        ("Timer.hpp", "deduced"),
    ]


def test_why_works_on_a_lone_map_and_says_that_it_is_incomplete(answer):
    result = answer("why", "Threadpool.cpp", "IRuntime.hpp", "--docs", SAMPLES / "Threadpool.txt")
    assert result["chain"] == ["src/armnn/Threadpool.cpp", "Threadpool.hpp", "IRuntime.hpp"]
    assert result["complete"] is False


def test_a_header_with_no_map_shows_what_the_maps_know_of_it():
    user = User(SAMPLES).press("enter").select("IRuntime")
    assert "IRuntime.hpp · in 3 of 5 maps" in user.pane("detail")
    assert "includes 10+ 47+ unnamed 1 21" in user.pane("detail")
    assert "INetwork.hpp" in user.press("enter").pane("main")
    user.press("g m h h enter")
    assert "GpuFsaDepthwiseConvolution2d.cpp" in user.pane("header").rpartition("›")[2]
    assert user.cursor == "IRuntime.hpp"


def test_two_maps_are_compared_by_their_headers(answer):
    result = answer("diff", SAMPLES / "Threadpool.txt", SAMPLES / "IBackendInternal.txt")
    assert "Types.hpp" in result["shared"]
    assert "Timer.hpp" in result["only_old"]
    assert len(result["shared"]) + len(result["only_old"]) == 29
    assert len(result["shared"]) + len(result["only_new"]) == 50
