import pytest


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
