"""The page, in real headless Chromium. Every test also fails on a console error or a request."""

import os

import pytest
from support import GIT_CONFIG, Checkout
from support.browser import CHROMIUM, Browser
from support.graph_samples import HOSTILE, shop, sprawl

from robo_memory import RoboCortex

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH"),
]


def saved(cortex, path, **filters):
    path.write_text(cortex.graph("html", **filters)["text"], encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def shop_map(tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    (folder / ".gitconfig").write_text(GIT_CONFIG)
    # The `home` fixture has not run yet.
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "ROBO_", "XDG_")):
                patch.delenv(name)
        patch.setenv("HOME", str(folder))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        return saved(shop(Checkout.create(folder / "shop")), folder / "shop.html")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.complaints() == []
    (only_request,) = chromium.requests()
    assert only_request.startswith("file:")


@pytest.fixture
def page(browser, shop_map):
    browser.open(shop_map)
    return browser


def shown(page):
    found = "[...document.querySelectorAll('#stage [data-id]')]"
    return page.evaluate(f"{found}.map((each) => Number(each.dataset.id))")


def focused(page):
    return page.evaluate("document.activeElement.dataset.id ?? document.activeElement.id")


def test_a_click_opens_all_about_a_memory(page):
    assert sorted(shown(page)) == list(range(1, 21))
    assert len(page.texts(".arrows.all .link")) == 7
    page.click('[data-id="1"]')
    assert page.texts("#panel .added") == ["+MAX_ATTEMPTS = 5"]
    assert "The sandbox card locked" in page.text("#panel .item")
    assert "recorded by Maya" in page.text("#panel .history")
    assert page.texts(".arrows.near text") == ["supports"]
    page.click('[aria-label="Copy: still true"]')
    uid = page.texts(".copyable code")[0]
    assert page.evaluate("navigator.clipboard.readText()").startswith(f"roco status {uid} activate")
    page.click("#panel .card")
    assert "idempotency key" in page.text("#panel h2")


def test_search_and_filters(page):
    page.click("#search")
    page.type("NIGHTLY pool")
    assert sorted(shown(page)) == [12, 13] and page.text("#count") == "2 of 20 memories"
    page.type(" nothing-has-this")
    assert "No memory matches" in page.text("#stage")
    page.click("#clear")
    page.click('.chip[value="needs_review"]')
    assert sorted(shown(page)) == [1, 2, 15]
    page.evaluate("document.getElementById('type').focus()")
    page.press("l")
    assert shown(page) == [2]


def test_the_table_has_the_same_memories_and_sorts(page):
    page.click("#view-table")
    assert shown(page)[:3] == [1, 2, 15]
    page.click("th.id button")
    page.click("th.id button")
    assert shown(page) == list(range(20, 0, -1))
    page.click('tr[data-id="4"]')
    assert "Invoice numbers" in page.text("#panel h2")


def test_the_keyboard_alone_is_enough(page):
    page.press("/", *"pool", "Enter")
    assert focused(page) == "12"
    page.press("ArrowDown", "Enter")
    assert "PgBouncer" in page.text("#panel h2") and focused(page) == "panel"
    page.press("c")
    assert page.evaluate("navigator.clipboard.readText()") == page.texts(".copyable code")[0]
    page.press("Escape")
    assert focused(page) == "11" and not page.text("#panel")
    page.press("Escape", "t", "ArrowDown", "Enter")
    assert "idempotency key" in page.text("#panel h2")
    page.press("n")
    assert "nightly export" in page.text("#panel h2")
    page.press("?")
    assert page.evaluate("document.getElementById('help').open")


def test_the_theme_follows_the_system_and_can_be_switched(browser, shop_map):
    browser.open(shop_map, theme="dark")
    scheme = "getComputedStyle(document.body).colorScheme"
    assert browser.evaluate(scheme) == "dark"
    browser.click("#theme")
    assert browser.evaluate(scheme) == "light"


def test_stored_text_stays_text(browser, repo, tmp_path):
    name = "<img src=x>/\u202e<b>.py"
    repo.commit({name: "x = 1\n"})
    cortex = RoboCortex(repo.root, actor="<img src=x>")
    cortex.record("fact", HOSTILE, paths=[name], details=HOSTILE)
    cortex.attach_evidence(1, "free_text", HOSTILE, ref="javascript:window.hit=1")
    repo.commit({name: f"x = {HOSTILE!r}\n"}, HOSTILE)
    browser.open(saved(cortex, tmp_path / "map.html"))
    browser.press("n")
    for view in "tm":
        browser.press(view)
        assert browser.texts("#stage :is(td, span).statement, #panel h2") == [HOSTILE] * 2
        assert "\u202e" not in browser.text("#workspace")
        assert not browser.texts("img, a") and browser.evaluate("window.hit") is None


def test_many_memories_are_marks_until_one_zooms_in(browser, repo, tmp_path):
    browser.open(saved(sprawl(repo, 600), tmp_path / "map.html"))
    assert len(shown(browser)) == 600 and not browser.texts(".card")
    browser.click(".marks .needs_review")
    assert "+LIMIT = 2" in browser.texts("#panel .added")
    browser.press("Escape", "Enter")
    assert browser.texts("#crumbs button") == ["All code", "services/"] and browser.texts(".card")
    browser.press("Backspace", "t")
    assert len(shown(browser)) == 250
    browser.click(".more")
    assert len(shown(browser)) == 500


def test_an_empty_map_says_so(browser, repo, tmp_path):
    repo.record()
    browser.open(saved(RoboCortex(repo.root), tmp_path / "map.html", status="archived"))
    browser.press("n", "c", "t", "Backspace", "Escape", "ArrowDown")
    assert "There are no memories" in browser.text("#stage")


def test_doubt_is_marked_filtered_and_explained(browser, repo, tmp_path):
    repo.record("The batch size is 50", "scan.py")
    repo.record("Uploads never give up at once", "other.py")
    repo.record("No pickle", options=("--about", "*.py", "--forbid", "pickle"))
    repo.commit({"scan.py": "BATCH = 6\n", "other.py": "RETRIES = 3\nX = 1\n", "core.py": "pickle"})
    browser.open(saved(RoboCortex(repo.root), tmp_path / "map.html"))
    for number, doubt in enumerate(["suspect", "nearby", "refuted"], 1):
        assert browser.text(f'[data-id="{number}"] .badge.{doubt}') == f"needs review: {doubt}"
    choose = "document.getElementById('doubt')"
    browser.evaluate(f"{choose}.value = 'suspect'; {choose}.dispatchEvent(new Event('change'))")
    assert shown(browser) == [1]
    browser.click('[data-id="1"]')
    assert browser.text("#panel .doubt") == "suspect: says 50; BATCH is now 6"
    assert not any('"still true"' in command for command in browser.texts(".copyable code"))


def test_a_memory_without_anchors_is_drawn_where_it_applies(browser, repo, tmp_path):
    repo.commit({"core/engine.py": "X = 1\n"})
    repo.record("No pickle", options=("--about", "core/", "--forbid", "import pickle"))
    browser.open(saved(RoboCortex(repo.root), tmp_path / "map.html"))
    assert "core/" in browser.text("#stage") and "No anchor" not in browser.text("#stage")
    browser.click('[data-id="1"]')
    assert "core/" in browser.text("#panel") and "forbid import pickle" in browser.text("#panel")
    diagram = RoboCortex(repo.root).graph("dot")["text"]
    assert "core/" in diagram and "no anchor" not in diagram
