import contextlib
import tempfile

import pytest
from browser import Tab, chromium
from support import Home
from upstream import App, Upstream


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


@pytest.fixture
def upstream(home):
    """The upstream model for any server that is started after this fixture."""
    with Upstream() as upstream:
        home.configure(upstream.settings())
        yield upstream
        upstream.shutdown()


@pytest.fixture
def app(home, upstream):
    return App(home.serve())


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, because Playwright's event loop would break other modules' tests."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_tab(browser):
    with contextlib.ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(
            contextlib.closing(Tab(browser, *args, **options))
        )


@pytest.fixture
def tab(server, new_tab):
    return new_tab(server)


@contextlib.contextmanager
def new_home():
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        try:
            yield home
        finally:
            home.close()
