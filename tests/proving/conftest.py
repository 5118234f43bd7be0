import pytest
from reviews import Case


@pytest.fixture
def case(tmp_path):
    return lambda files, **settings: Case(tmp_path / "project", files, **settings)


@pytest.fixture
def prove(project, answer):
    """The proof of one cut. The project must be unchanged afterwards."""

    def run(source, target, *more):
        before = project.state()
        cut = "--cut", source, target
        (proof,) = answer("prove", "--build", project.build, *cut, *more)["proofs"]
        assert project.state() == before
        return proof

    return run
