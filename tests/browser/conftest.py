import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import Server, launch, wait_drawn

PATIENCE = 60_000  # ms; the first page may wait for the kernels to compile


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE / 3)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens a scenario, or a path of the app, as a new visitor.

    The test fails if the page throws, shows a traceback, or asks any other host for anything.
    """
    pages, faults = [], []

    def open_page(where="", *, size=(1366, 768), stage=True, before=None, **options):
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        pages.append(page)
        local = ("http://127.0.0.1:", "data:", "blob:", "file:")
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        if before:
            before(page)
        if isinstance(where, str):
            page.goto(where if "://" in where else server.url + where)
        else:
            page.goto(server.link(where))
        if stage:
            wait_drawn(page)
            expect(page.get_by_test_id("stSkeleton")).to_have_count(0)  # widgets that load late
        return page

    yield open_page
    for page in pages:
        if not page.is_closed():
            faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults
