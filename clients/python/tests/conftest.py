import os
import uuid

import pytest

import remanent
import support
from scripted import ModelServer


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """Hides the user's own store and keys from tests, and disables the model by default."""
    for name in list(os.environ):
        if name.startswith(("REMANENT_", "OPENAI_", "DASHSCOPE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("REMANENT_STORE", str(tmp_path / "memory.db"))
    monkeypatch.setenv("REMANENT_MODEL", "none")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def redis_url():
    with support.redis_server("--appendonly", "yes") as url:
        yield url


@pytest.fixture(scope="session")
def postgres_url():
    with support.postgres_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "redis", "postgres", "server"])
def store(request, tmp_path):
    """An empty store of each kind."""
    name = f"t{uuid.uuid4().hex}"
    if request.param == "sqlite":
        yield str(tmp_path / "store.db")
    elif request.param == "redis":
        yield f"{request.getfixturevalue('redis_url')}?prefix={name}"
    elif request.param == "postgres":
        yield f"{request.getfixturevalue('postgres_url')}?schema={name}"
    else:
        with support.remanent_server(tmp_path / "store.db") as url:
            yield url


@pytest.fixture
def memory(store):
    with remanent.Memory(store) as memory:
        yield memory


@pytest.fixture
def models(monkeypatch):
    """A scripted model server, which stands in for OpenAI."""
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.delenv("REMANENT_MODEL")
        yield server
