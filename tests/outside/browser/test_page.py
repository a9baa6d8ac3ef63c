"""The report in headless Chromium. `.ci/browser` runs these."""

import shutil
from pathlib import Path

import pytest
import reference
from playwright.sync_api import expect, sync_playwright

from wordguess.agents import compare
from wordguess.agents.language import ChatModel
from wordguess.agents.language.conversation import Reply

WORDS = reference.small(3)
HOSTILE = "</script><img src=x onerror=\"document.title='hacked'\">"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    model = ChatModel(lambda _: Reply(f"{HOSTILE} [{WORDS[0]}]", f"Hm. {HOSTILE}"), HOSTILE)
    return path, compare(["random", "parts", model], WORDS, games=40, report=path)


@pytest.fixture
def page(browser, report):
    page, asked, errors = browser.new_page(), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(report[0].as_uri())
    yield page
    assert all(url.startswith("file:") for url in asked) and not errors
    page.close()


def regrets(page):
    texts = page.locator("#games button").all_inner_texts()
    return [float(text.partition("regret ")[2].split()[0]) for text in texts]


def test_the_summary_comes_first_and_then_the_costliest_games(page, report):
    assert f"{report[1][1].mean:.3f}" in page.locator("table").first.inner_text()
    tops = [page.locator(part).first.bounding_box()["y"] for part in ("table", "figure", "#games")]
    assert tops == sorted(tops)
    page.get_by_text("Show more").click()
    expect(page.locator("#count")).to_have_text("Showing 96 of 120 games")
    assert regrets(page) == sorted(regrets(page), reverse=True) and regrets(page)[0] > 0


def test_filters_and_sorting(page, report):
    played = report[1][0].played
    page.get_by_label("Agent").first.select_option("random")
    page.locator("[name=outcome]").select_option("won at 2")
    won = [game.target for game in played if game.points == 120]
    page.locator("[name=sort]").select_option("word")
    assert page.locator("#games b").all_inner_texts() == sorted(won) and len(won) > 1
    page.locator("[name=outcome]").select_option("all")
    page.get_by_label("Word", exact=True).fill(won[0].upper())
    assert page.locator("#games b").count() == sum(won[0] in (g.target, *g.guesses) for g in played)
    page.get_by_label("Word", exact=True).fill("")
    page.get_by_label("Least regret").fill("3")
    assert 0 < len(regrets(page)) < 40 and min(regrets(page)) >= 3


def test_a_game_opens_by_keyboard_beside_the_others_with_replies_as_text(page):
    page.locator("[name=sort]").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    sides = page.locator("dialog section")
    assert len({side.bounding_box()["y"] for side in sides.all()}) == 1 and sides.count() == 3
    page.get_by_text("Reasoning").first.press("Enter")
    shown = page.locator("dialog").inner_text()
    assert all(text in shown for text in ("Gave away", "Best:", f"Hm. {HOSTILE}", f"{HOSTILE} ["))
    assert page.locator("img").count() == 0 and page.title() != "hacked"
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#games button").first).to_be_focused()


def test_it_fits_a_phone_and_marks_differ_in_shape(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#games button").first.click()
    assert page.locator("dialog").evaluate("box => box.scrollWidth <= box.clientWidth")
    shape = "tile => ['borderRadius', 'borderColor'].map(key => getComputedStyle(tile)[key]).join()"
    assert (
        len(
            {page.locator(f".{mark}").first.evaluate(shape) for mark in ("gold", "silver", "blank")}
        )
        == 3
    )


def test_ten_thousand_games_are_drawn_a_page_at_a_time(page):
    compare(["parts"], WORDS, games=10_000, report="large.html")
    page.goto(Path("large.html").absolute().as_uri())
    expect(page.locator("#count")).to_have_text("Showing 48 of 10000 games")
