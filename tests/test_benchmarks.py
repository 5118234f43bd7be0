"""The benchmarks use the product's insides, so a change there can break them unnoticed."""

import importlib
import pkgutil

import benchmarks


def test_every_benchmark_can_be_imported():
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    assert "builds" in names
    for name in names:
        importlib.import_module(f"benchmarks.{name}")
