import importlib.util
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def load_script(checkout, monkeypatch):
    monkeypatch.syspath_prepend(checkout / "scripts")  # as it is for a script that is run

    def load(name):
        spec = importlib.util.spec_from_file_location(name, checkout / "scripts" / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load
