import contextlib
import tempfile

import pytest
from support import Home


@pytest.fixture
def home():
    with new_home() as home:
        yield home


@pytest.fixture(scope="module")
def module_home():
    with new_home() as home:
        yield home


@pytest.fixture
def server(home):
    """With no keys and no model."""
    return home.serve()


@contextlib.contextmanager
def new_home():
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        try:
            yield home
        finally:
            home.close()
