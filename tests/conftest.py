"""Fixtures. Tests share one server and one browser, and each has a user of its own."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from command import Command
from office import Office
from playwright.sync_api import Browser, expect, sync_playwright
from postgres import PROGRAMS, Cluster, Database
from rig import Account, ScriptedModel, Server
from tab import TIMEOUT_MS, OpenTab, Tab

# The first two draw the address bar, at a third of each test's cost. The list replaces
# Playwright's own, so it repeats the features that would reach out to the network.
DISABLED_FEATURES = [
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "AimEnabled",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SkipListAccountsWithoutGaiaCookies",
]
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    f"--disable-features={','.join(DISABLED_FEATURES)}",
]


def pytest_configure() -> None:
    if not os.environ.get("BISEO_BINARY"):
        raise pytest.UsageError("set BISEO_BINARY to the path of the biseo binary")
    expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def model_server() -> Iterator[ScriptedModel]:
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(model_server: ScriptedModel) -> ScriptedModel:
    """The model behind `server`, with an empty script."""
    model_server.script.clear()
    model_server.requests.clear()
    return model_server


@pytest.fixture
def biseo(tmp_path: Path, model: ScriptedModel) -> Command:
    return Command(tmp_path, model)


@pytest.fixture(scope="session")
def server(
    tmp_path_factory: pytest.TempPathFactory, model_server: ScriptedModel
) -> Iterator[Server]:
    with Server(tmp_path_factory.mktemp("server"), model_server) as server:
        yield server


@pytest.fixture
def account(server: Server, model: ScriptedModel) -> Account:
    return server.add_account()


@pytest.fixture(scope="session")
def admin(server: Server) -> Account:
    return server.add_account(admin=True, display_name="관리자")


@pytest.fixture(scope="session")
def cluster() -> Iterator[Cluster]:
    if not PROGRAMS:
        pytest.skip("there is no PostgreSQL server in /usr/lib/postgresql")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def database(cluster: Cluster) -> Iterator[Database]:
    database = cluster.new_database()
    yield database
    cluster.sql(f"DROP DATABASE {database.name} WITH (FORCE)")


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    path = shutil.which("chromium")
    assert path, "the browser tests need chromium on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def office(request, tmp_path, model):
    """Name it before `open_tab`, so that its server outlives the tabs."""
    with Office(tmp_path, model, **getattr(request, "param", {})) as office:
        yield office


@pytest.fixture
def open_tab(browser: Browser, server: Server) -> Iterator[OpenTab]:
    """Opens tabs that share no cookies. An error in any of their consoles fails the test."""
    tabs: list[Tab] = []

    def open_tab(
        account: Account | None = None, url: str = "", **options: object
    ) -> Tab:
        tabs.append(Tab(browser, url or server.url, account, **options))
        return tabs[-1]

    yield open_tab
    faults = [fault for tab in tabs for fault in tab.close()]
    assert not faults


@pytest.fixture
def tab(open_tab: OpenTab, account: Account) -> Tab:
    """A tab that is signed in as `account`, and has opened no page yet."""
    return open_tab(account)
