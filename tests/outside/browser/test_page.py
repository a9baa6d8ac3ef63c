"""The report in headless Chromium. `.ci/browser` runs these."""

import json
import re
import shutil
from pathlib import Path

import pytest
import reference
from chat_stub import Stub, completion
from playwright.sync_api import expect, sync_playwright

from wordguess import compare, load, load_puzzle, review
from wordguess.agents.language import ChatModel, Endpoint
from wordguess.agents.language.endpoint import Reply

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


def visit(page, name):
    page.goto(Path(name).absolute().as_uri())


def cards(page):
    return page.locator("#games button").all_inner_texts()


def regrets(page):
    return [float(text.partition("regret ")[2].split()[0]) for text in cards(page)]


def targets(page):
    return page.locator("#games .head b").all_inner_texts()


def style(element, *keys):
    return element.evaluate("(e, keys) => keys.map(key => getComputedStyle(e)[key])", list(keys))


def test_the_verdict_comes_first_and_then_the_costliest_games(page, report):
    assert page.locator("h1").inner_text() == str(report[1]).splitlines()[2]
    assert page.locator("h1").inner_text().startswith("parts plays best")
    assert page.locator("#standings h2").all_inner_texts() == ["parts", "random", HOSTILE]
    first, second, _ = page.locator("#standings li").all_inner_texts()
    assert f"{report[1][1].expected:.3f}" in first and "behind the first (95% interval" in second
    tops = [page.locator(part).bounding_box()["y"] for part in ("h1", "#standings", "#games")]
    assert tops == sorted(tops)
    page.get_by_text("All figures").click()
    expect(page.get_by_role("columnheader", name="at 3")).to_be_visible()
    page.get_by_text("Show more").click()
    expect(page.locator("#count")).to_have_text("Showing 96 of 120 games")
    assert regrets(page) == sorted(regrets(page), reverse=True) and regrets(page)[0] > 0


def test_wordle_has_one_unit(page):
    compare(["random", "parts"], WORDS, rules="wordle", games=9, regret=True, report="w.html")
    visit(page, "w.html")
    page.get_by_text("All figures").click()
    page.locator("#games button").first.click()
    shown = page.locator("body").inner_text()
    assert "expected guesses" in shown and "turn 6" in shown and "point" not in shown


def test_filters_and_sorting(page, report):
    played = report[1][0].played
    page.locator("[name=agent]").select_option("random")
    for outcome in ("won at 1", "won at 2"):
        page.get_by_label(outcome, exact=True).check()
    page.locator("[name=sort]").select_option("word")
    assert targets(page) == sorted(game.target for game in played if game.points >= 120)
    assert {"won at 1", "won at 2"} == {card.splitlines()[3] for card in cards(page)}
    page.get_by_text("Clear filters").click()
    expect(page.locator("#count")).to_have_text("Showing 48 of 120 games")
    expect(page.get_by_label("won at 1", exact=True)).not_to_be_checked()


def test_a_search_puts_its_targets_first_and_finds_a_number(page, report):
    games = [game for result in report[1] for game in result.played]
    word = next(g.target for g in games if any(g.target in other.guesses[:-1] for other in games))
    page.get_by_label("Word or number").fill(word.upper())
    found = [
        (target == word, regret)
        for target, regret in zip(targets(page), regrets(page), strict=True)
    ]
    assert {word} < set(targets(page)) and found == sorted(found, reverse=True)
    for typed in ("12", "#12"):
        page.get_by_label("Word or number").fill(typed)
        assert targets(page) == [games[11].target] * 3


def test_the_regret_filter_compares_with_the_figure_shown(page):
    page.locator("[name=agent]").select_option("random")
    shown = regrets(page)
    for least in set(shown) - {0}:
        page.get_by_label("Regret at least").fill(str(least))
        assert regrets(page) == [regret for regret in shown if regret >= least]


def test_the_controls_stay_put_while_one_types(page):
    field = page.get_by_label("Word or number")
    field.evaluate("field => field.scrollIntoView()")
    field.focus()
    before = field.bounding_box()
    page.keyboard.type("zzzz")
    assert not cards(page) and field.bounding_box() == before


def test_a_link_a_reload_back_and_forward_keep_the_game_and_the_filters(page):
    def view():
        controls = page.evaluate("[...new FormData(document.getElementById('filters'))]")
        is_open = page.locator("dialog").is_visible()
        return controls, cards(page), is_open and page.locator("dialog").inner_text()

    views = [view()]
    for act in (
        lambda: page.locator("[name=agent]").select_option("random"),
        lambda: page.get_by_label("won at 2", exact=True).check(),
        lambda: page.get_by_label("Regret at least").press_sequentially("0.01"),
        lambda: page.locator("#games button").first.click(),
    ):
        act()
        views.append(view())
    assert f"Game {views[-1][1][0].split()[1][1:]}:" in views[-1][2]
    link = page.url
    page.reload()
    assert view() == views[-1]
    for move, expected in [(page.go_back, views[-2::-1]), (page.go_forward, views[1:])]:
        for wanted in expected:
            move()
            assert view() == wanted
    page.goto("about:blank")
    page.go_back()
    assert view() == views[-1]
    page.get_by_text("Close").click()
    page.wait_for_url(lambda url: "game=" not in url)
    page.goto(link.partition("#")[0] + "#agent=9&sort=constructor&game=0-0&outcome=x")
    assert view() == views[0]
    page.goto("about:blank")
    page.goto(link)
    assert view() == views[-1]


def test_a_game_opens_by_keyboard_beside_the_others_with_replies_as_text(page):
    page.get_by_label("lost by a forfeit").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    sides = page.locator("dialog section")
    assert len({side.bounding_box()["y"] for side in sides.all()}) == 1 and sides.count() == 3
    page.locator("dialog summary").first.press("Enter")
    shown = page.locator("dialog").inner_text()
    wanted = "Gave away", "First letter: ", "costliest", f"Hm. {HOSTILE}", f"{HOSTILE} ["
    assert [text for text in wanted if text not in shown] == []
    assert page.locator("img").count() == 0 and page.title() != "hacked"
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#games button").first).to_be_focused()


def test_the_dialog_scrolls_alone_under_its_title(page):
    page.set_viewport_size({"width": 390, "height": 500})
    page.locator("#games button").first.click()
    behind = page.evaluate("scrollY")
    page.keyboard.press("Space")
    page.wait_for_timeout(300)
    assert page.locator("#sides").evaluate("box => box.scrollTop") > 0
    for y in (250, 3):  # Over the dialog, and beside it.
        page.mouse.move(200, y)
        page.mouse.wheel(0, 9000)
        page.wait_for_timeout(200)
    for part in (page.locator("#title"), page.get_by_text("Close")):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == behind


def test_a_forfeit_says_why_and_reasoning_is_folded(page):
    games = [["zzzzz"], ["bills", "cobra"], ["bills"]]
    lines = (json.dumps({"target": "bolls", "guesses": guesses}) for guesses in games)
    Path("games.jsonl").write_text("\n".join(lines))
    model = ChatModel(lambda _: "<think>Perhaps [bolls]?</think>It is [qqqqq].", "model")
    words = ["bills", "bolls", "cobra"]
    compare(["games.jsonl", model], words, rules="wordle-hard", report="r.html")
    visit(page, "r.html")
    page.locator("[name=sort]").select_option("agent")
    assert [card.splitlines()[3] for card in cards(page)[:4]] == [
        "lost by a forfeit: 'zzzzz' is not in the dictionary",
        "lost by a forfeit: 'cobra' does not keep the green b in place 1",
        "lost by a forfeit: the player gave up",
        "lost by a forfeit: 'qqqqq' is not in the dictionary",
    ]
    page.locator("#games button").nth(3).click()
    assert "'qqqqq' is not in the dictionary" in page.locator("h3").first.inner_text()
    expect(page.get_by_text("It is [qqqqq].", exact=True)).to_be_visible()
    expect(page.get_by_text("Perhaps")).to_be_hidden()
    assert page.locator("dialog details pre").first.text_content() == "Perhaps [bolls]?"


def test_a_review_opens_with_the_board_and_lists_only_better_guesses(page):
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
    found = review("balls audio bulls", words, report="review.html")
    page.set_viewport_size({"width": 390, "height": 640})
    visit(page, "review.html")
    for part in ("#board", "h1", "#sentence", ".move"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    assert page.locator("#sentence").inner_text() in str(found)
    assert "bulls" in page.locator("h1").inner_text() and not page.locator("form, table").count()
    assert page.locator("#board").inner_text().startswith("First letter: B")
    first, *others = page.locator(".move").all_inner_texts()
    assert "costliest" in first and "Gave away 10.00 points. Better: audio." in first
    assert all("No guess was better" in move and "costliest" not in move for move in others)


@pytest.mark.parametrize("width", [320, 390])
def test_it_fits_a_phone_and_long_names_show_whole(page, width):
    names = [f"organisation/{'VeryLongModelName' * 3}-{end}" for end in ("q4", "q8")]
    compare(
        dict.fromkeys(names, "random"),
        dictionary=["absolute", "abstract", "academic"],
        games=9,
        report="r.html",
    )
    page.set_viewport_size({"width": width, "height": 740})
    visit(page, "r.html")
    fits = "boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)"
    assert page.locator("html, h1, #standings li, #standings h2, #games button").evaluate_all(fits)
    assert sorted(page.locator("#standings h2").all_inner_texts()) == names
    assert page.locator("[name=agent] option").all_inner_texts()[1:] == [
        "…elName-q4",
        "…elName-q8",
    ]
    page.get_by_text("All figures").click()
    boxes = [cell.bounding_box() for cell in page.locator("th, td", has_text="ModelName").all()]
    assert len(boxes) == 4 and all(box["x"] + box["width"] <= width for box in boxes)
    page.locator("#games button").first.click()
    assert page.locator("dialog, #sides").evaluate_all(fits)


@pytest.mark.parametrize("forced", ["none", "active"])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_tiles_and_bars_are_readable_in_every_theme(page, scheme, forced):
    def brightness(colour):
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    page.emulate_media(color_scheme=scheme, forced_colors=forced)
    page.locator("[name=sort]").select_option("number")
    ink, paper = map(brightness, style(page.locator("body"), "color", "backgroundColor"))
    assert (paper < 50) == (scheme == "dark") and abs(ink - paper) > 150
    tiles = [page.locator(f".{mark}").first for mark in ("gold", "silver", "blank")]
    assert len({tuple(style(tile, "borderRadius", "borderColor")) for tile in tiles}) == 3
    for tile in tiles[:2]:
        letter, fill = map(brightness, style(tile, "color", "backgroundColor"))
        assert fill - letter > 100
    assert abs(brightness(*style(tiles[2], "color")) - paper) > 150
    assert abs(brightness(*style(page.locator(".bars i").first, "backgroundColor")) - paper) > 100


def test_past_the_limit_each_agent_keeps_its_own_costliest_games(page):
    results = compare(["random", "entropy"], WORDS, games=10_500, report="large.html")
    visit(page, "large.html")
    expect(page.locator("#count")).to_have_text("Showing 48 of 20,000 games")
    kept = page.evaluate("data.games.filter(game => game.agent).map(game => game.regret)")
    assert sum(kept) == pytest.approx(sum(results[1].regrets)) != 0
    number = page.evaluate(
        "data.games.find(a => data.games.every(b => a === b || a.number !== b.number))"
    )
    page.goto(f"{page.url}#game={number['number']}-{number['agent']}")
    assert "lost and costliest games" in page.locator("dialog section").last.inner_text()


def test_agents_that_tie_share_their_place_and_the_frame(page):
    compare({"one": "parts", "two": "parts"}, WORDS, games=9, report="r.html")
    visit(page, "r.html")
    assert page.locator("#standings .first [data-place='1']").count() == 2
    assert "behind" not in page.locator("#standings").inner_text()


def test_the_large_figure_ranks_and_luck_is_named(page, report):
    best = report[1][1]
    figures = [float(text) for text in page.locator("dl div:first-child dd").all_inner_texts()]
    assert figures == sorted(figures, reverse=True) and figures[0] == round(best.expected, 3)
    luck = "Good luck added" if best.mean > best.expected else "Bad luck cost"
    said = page.locator(".luck").first.inner_text()
    assert said == f"{luck} {abs(best.mean - best.expected):.3f} points a game."


def test_lost_and_forfeited_count_the_same_games_everywhere(page):
    games = [["zzzzz"], ["bills"], ["bills"] * 5, ["bolls"]]
    lines = (json.dumps({"target": "bolls", "guesses": guesses}) for guesses in games)
    Path("games.jsonl").write_text("\n".join(lines))
    (result,) = compare(["games.jsonl"], ["bills", "bolls"], report="r.html")
    visit(page, "r.html")
    assert (result.losses, result.forfeits) == (3, 2)
    bars = " ".join(page.locator(".bars").inner_text().split())
    assert bars.endswith("lost 75.0% lost by a forfeit 50.0%")
    for label, count in (("lost by a forfeit", 2), ("lost", 3)):
        page.get_by_label(label, exact=True).check()
        assert len(cards(page)) == count


def test_a_servers_reasoning_and_its_cut_off_and_filtered_replies(page):
    apart, both = completion("[bills]"), completion("<think>Twice.</think>[bills]")
    apart[1]["choices"][0]["message"]["reasoning_content"] = "Kept apart."
    both[1]["choices"][0]["message"]["reasoning"] = "Twice."
    replies = [apart, both, completion("<think>So far", "length"), completion("", "content_filter")]
    stub = Stub()
    stub.mishap = lambda number: replies[number - 1]
    model = ChatModel(Endpoint("model", base_url=stub.url), retries=1)
    compare([model], ["bills", "bolls"], targets=["bolls"], games=1, report="r.html")
    stub.stop()
    visit(page, "r.html")
    page.locator("#games button").click()
    assert page.locator("details pre").all_text_contents() == ["Kept apart.", "Twice.", "So far"]
    assert page.locator(".move > div > pre").all_text_contents() == ["[bills]"] * 2
    shown = page.locator("dialog").inner_text()
    assert "as the reply was cut off" in shown and "as the server withheld the reply" in shown


def test_a_review_names_a_costly_move_but_not_a_slight_one(page):
    review("balls bulls", ["audio", "balls", "bells", "bills", "bolls", "bulls"], report="a.html")
    visit(page, "a.html")
    opening = "The costliest move was guess 1, balls, where audio was better by 10.00 points."
    assert page.locator("#sentence").inner_text().startswith(opening)
    slight = review("stern", mask="consistent", report="b.html").moves[0]
    visit(page, "b.html")
    assert 0 < slight.regret < 0.1 and not page.locator(".costly").count()
    assert re.search(r"gave away ~0\.02, and luck added ~", page.locator("#sentence").inner_text())


def test_a_gain_over_the_best_play_is_shown_at_its_move(page):
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls"]
    review("audio bulls", words, mask="consistent", report="r.html")
    visit(page, "r.html")
    assert "the guesses beat it by 11.00" in page.locator("#sentence").inner_text()
    assert "beats every consistent word, by 11.00" in page.locator(".move").first.inner_text()


@pytest.mark.parametrize("length", [3, 8])
def test_boards_fit_their_boxes_at_every_width(page, length):
    words = load_puzzle(length=length).dictionary.words[:60]
    (result,) = compare(["random"], words, games=20, report="r.html")
    review(max(result.played, key=lambda game: len(game.guesses)).guesses, words, report="v.html")
    inside = """boxes => boxes.every(box => [...box.querySelectorAll(".row *")].every(
        part => part.getBoundingClientRect().right <= box.getBoundingClientRect().right))"""
    square = "tiles => tiles.every(tile => Math.abs(tile.offsetWidth - tile.offsetHeight) <= 1)"
    for address in ("r.html", "r.html#game=1-0", "v.html"):
        page.goto(f"{Path.cwd().as_uri()}/{address}")
        for width in [*range(320, 500, 12), *range(500, 1100, 37)]:
            page.set_viewport_size({"width": width, "height": 800})
            assert page.locator("body, #games button, .move").evaluate_all(inside), width
            assert page.locator(".wordguess-row span").evaluate_all(square), width


def test_a_link_to_no_game_says_so(page):
    page.goto(f"{page.url}#game=999-0")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.get_by_role("alert")).to_have_text("The game in this link is not on this page.")
    page.locator("#games button").first.click()
    expect(page.locator("#missing")).to_be_hidden()


def test_the_dialog_shows_its_focus_closes_outside_and_gives_the_focus_back(page):
    page.get_by_text("Show more").click()
    page.locator("#games button").nth(60).press("Enter")
    page.reload()
    expect(page.locator("#sides")).to_be_focused()
    assert style(page.locator("#sides"), "outlineStyle") == ["solid"]
    page.locator("#title").click()
    expect(page.locator("dialog")).to_be_visible()
    page.mouse.click(2, 2)
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#games button").nth(60)).to_be_focused()


def test_on_a_split_the_mean_ranks_and_no_luck_is_named(page):
    results = compare(["random", "parts"], WORDS, split="train", games=20, report="split.html")
    visit(page, "split.html")
    figures = sorted(map(float, page.locator("#standings dd").all_inner_texts()))
    assert figures == sorted(round(result.mean, 3) for result in results)
    assert "expected" not in page.locator("body").inner_text() and not page.locator(".luck").count()


def test_an_agent_that_keeps_to_consistent_words_is_marked_and_judged_among_them(page):
    words = ["audio", "balls", "bells", "bills", "bolls", "bulls", "bylls"]
    agents = {"strict": load("parts", "consistent"), "free": load("parts", "dictionary")}
    compare(agents, words, targets=["bylls"], games=1, report="r.html")
    visit(page, "r.html")
    assert page.locator("#standings li:has(.mask) h2").all_inner_texts() == ["strict"]
    page.locator("#games button", has_text="strict").click()
    strict, free = page.locator("dialog section").all_inner_texts()
    assert "lost" in strict and "No consistent word was better" in strict
    assert "No guess was better" in free and "No guess was better" not in strict


def test_a_double_click_and_a_dragged_selection_leave_the_game_open(page):
    page.set_viewport_size({"width": 1600, "height": 900})
    page.locator("#games button").first.dblclick(position={"x": 3, "y": 3})
    page.wait_for_timeout(200)
    expect(page.locator("dialog")).to_be_visible()
    page.locator("#title").hover()
    page.mouse.down()
    page.mouse.move(2, 2)
    page.mouse.up()
    page.wait_for_timeout(200)
    expect(page.locator("dialog")).to_be_visible()


@pytest.mark.parametrize("by_link", [False, True])
def test_back_does_not_open_a_game_that_was_closed(page, by_link):
    page.locator("[name=agent]").select_option("random")
    if by_link:
        page.goto(f"{page.url}&game=1-0")
    else:
        page.locator("#games button").first.click()
    page.get_by_text("Close").click()
    page.wait_for_url(lambda url: "game=" not in url)
    page.go_back()
    assert "game=" not in page.url
    expect(page.locator("dialog")).to_be_hidden()


def test_a_link_opens_its_target_on_a_page_that_was_made_anew(page):
    for name, words in {"a": WORDS[:3], "b": WORDS[2::-1], "c": WORDS[3:6]}.items():
        games = [{"target": word, "guesses": [word]} for word in words]
        compare({"log": games}, WORDS, report=f"{name}.html")
    visit(page, "a.html")
    page.locator("#games button", has_text=WORDS[0]).click()
    link = page.url
    page.goto(link.replace("a.html", "b.html"))
    assert re.fullmatch(f"Game 3: {WORDS[0]}", page.locator("#title").inner_text(), re.I)
    page.goto(link.replace("a.html", "c.html"))
    expect(page.get_by_role("alert")).to_have_text("The game in this link is not on this page.")


def test_past_the_limit_the_filter_finds_every_lost_game(page, monkeypatch):
    monkeypatch.setattr("wordguess.agents.evaluation.report.page.MAX_GAMES", 48)
    (result,) = compare(["random"], length=3, games=120, mask="consistent", report="r.html")
    costliest = sorted(zip(result.regrets, result.points, strict=True), reverse=True)[:48]
    assert sum(not points for _, points in costliest) < result.losses <= 48
    visit(page, "r.html")
    page.get_by_label("lost", exact=True).check()
    assert len(cards(page)) == result.losses


def test_a_long_reply_folds_and_a_forfeit_names_a_wrong_length_or_a_refusal(page):
    refused = completion(None)
    refused[1]["choices"][0]["message"]["refusal"] = f"I will not play. {HOSTILE}"
    replies = [completion("Let me see. " * 99 + "[bills]"), completion("<guess>boll</guess>")]
    stub = Stub()
    stub.mishap = lambda number: [*replies, refused][number - 1]
    model = ChatModel(Endpoint("model", base_url=stub.url), retries=1)
    compare([model], ["bills", "bolls"], targets=["bolls"], games=1, report="r.html")
    stub.stop()
    visit(page, "r.html")
    assert "I will not play." in cards(page)[0] and not page.locator("img").count()
    page.locator("#games button").click()
    expect(page.locator("dialog pre").first).to_be_hidden()
    assert page.locator("dialog summary").inner_text().endswith("Let me see. [bills]")
    assert "'boll' has 4 letters, not 5" in page.locator("dialog").inner_text()


def test_figures_stay_on_one_line_and_names_stay_in_view(page):
    compare(["random", "parts"], ["bills"], rules="wordle", games=9, report="one.html")
    visit(page, "one.html")
    whole, other = (page.locator(".bars").get_by_text(x, exact=True) for x in ("100.0%", "0.0%"))
    assert whole.first.bounding_box()["height"] == other.first.bounding_box()["height"]

    compare(["random", "parts"], WORDS, games=99, report="r.html")
    visit(page, "r.html")
    page.get_by_text("All figures").click()
    table = page.locator(".scrolls").first
    table.scroll_into_view_if_needed()
    expect(table.get_by_role("columnheader", name="lost")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 600, "height": 720})
    table.scroll_into_view_if_needed()
    table.evaluate("box => box.scrollLeft = box.scrollWidth")
    expect(table.get_by_role("cell", name="random")).to_be_in_viewport(ratio=0.99)


def test_a_game_and_the_summary_have_the_same_word_for_luck(page):
    page.locator("[name=sort]").select_option("number")
    page.get_by_label("won at 2", exact=True).check()
    page.locator("#games button").first.click()
    shown = page.locator("dialog").inner_text()
    assert "Luck added" in shown and "gained" not in shown


def test_a_review_has_the_words_that_were_left_and_the_best_play(page):
    odds = {word: 1 + 9 * (word == WORDS[-1]) for word in WORDS}
    found = review([WORDS[0], WORDS[-1]], WORDS, rules="wordle", odds=odds, report="r.html")
    visit(page, "r.html")
    shown, folded = page.locator(".move").first.locator(".words").all()
    chance = 10 / sum(odds.values())
    assert shown.locator("span").first.inner_text() == f"{WORDS[-1]} {chance:.{int(chance < 0.1)}%}"
    expect(folded).to_be_hidden()
    page.get_by_text(f"{len(WORDS) - 12} more words").click()
    assert len((shown.inner_text() + " " + folded.inner_text()).split()) == 2 * len(WORDS)
    rows = ["".join(row.split()).lower() for row in page.locator("#best .row").all_inner_texts()]
    assert tuple(rows) == found.best_game.guesses
    assert page.locator("#best-sentence").inner_text() in str(found)
