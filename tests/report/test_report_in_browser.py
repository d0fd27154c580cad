import numpy as np
import pytest
from support.browser import start_chromium
from support.reported import AWKWARD, KINDS, stored

import arena
from arena import strategies

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("profile")) as chromium:
        yield chromium


@pytest.fixture
def visit(browser, tmp_path):
    def open_report(kind="round-robin", **changes):
        result = stored(tmp_path, kind, **changes)
        browser.get(arena.report(tmp_path).as_uri())
        return result

    yield open_report
    assert browser.get_log("browser") == []


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector
    )


def click(browser, element, x=0.5, y=0.5):
    """With the mouse, at shares of the element's width and height."""
    from selenium.webdriver import ActionChains

    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    offset = (x - 0.5) * element.size["width"], (y - 0.5) * element.size["height"]
    ActionChains(browser, duration=0).move_to_element_with_offset(element, *offset).click().perform()


def sort_by(browser, title):
    click(browser, browser.find_element("xpath", f"//th/button[.='{title}']"))
    return texts(browser, ".ranking .name")


def choose(browser, **choices):
    from selenium.webdriver.support.select import Select

    for select, text in choices.items():
        Select(browser.find_element("id", select.replace("_", "-"))).select_by_visible_text(text)


def compared(browser):
    return texts(browser, "#versus option:checked")


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_tournament_opens_without_errors(browser, visit, kind):
    result = visit(kind)
    assert texts(browser, ".ranking .name") == result.ranked_names
    assert bool(texts(browser, ".meeting")) == (result.game.player_count > 1)
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert browser.execute_script("return [...document.images].every(image => image.naturalWidth > 0)")


def test_headings_sort_the_ranking(browser, visit):
    ranking = visit().ranking
    assert sort_by(browser, "Name") == sorted(ranking["name"])
    assert sort_by(browser, "Name") == sorted(ranking["name"], reverse=True)
    assert sort_by(browser, "Cooperation") == list(ranking.sort_values("cooperation")["name"])[::-1]
    assert sort_by(browser, "Rank") == list(ranking["name"])


def test_head_to_head_gives_each_seating_from_the_first_choice(browser, visit):
    visit("asymmetric", noise=0, turns=10)
    choose(browser, first="tft", second="always-defect")
    # Tit for tat is exploited once, and then both withhold for nine turns.
    as_buyer = ["tft", "Buyer", "-0.100", "0.0%", "always-defect", "Seller", "5.400", "100.0%"]
    as_buyer += ["Pay", "0.0%", "10.0%", "Withhold", "0.0%", "90.0%"]
    as_seller = ["tft", "Seller", "4.900", "100.0%", "always-defect", "Buyer", "0.300", "0.0%"]
    as_seller += ["Deliver", "0.0%", "10.0%", "Keep", "0.0%", "90.0%"]
    assert texts(browser, "#meetings td") in (as_buyer + as_seller, as_seller + as_buyer)
    assert texts(browser, "#rivals .name") == ["tft", "always-defect"]


def test_two_who_never_met(browser, visit):
    visit("graph")
    choose(browser, first="tft", second="pavlov")
    assert texts(browser, "#meetings") == ["These two never met."]


def test_clicks_on_the_heat_map_and_the_hull_choose_the_pair(browser, visit):
    names = visit().ranked_names
    click(browser, browser.find_element("id", "heat-map"), 0.3, 0.93)
    assert compared(browser) == [names[-1], names[0]]
    choose(browser, first="pavlov", second="always-defect")
    ring, frame = (browser.find_element("css selector", each).rect for each in ("#rings span", "#hull-frame"))
    choose(browser, first="tft", second="tft")
    x, y = ((ring[at] + 12 - frame[at]) / frame[size] for at, size in (("x", "width"), ("y", "height")))
    click(browser, browser.find_element("id", "hull-frame"), x, y)
    assert compared(browser) == ["pavlov", "always-defect"]


def test_names_stay_text(browser, visit):
    visit("awkward")
    choose(browser, first="=1+1", second=AWKWARD[1])
    assert texts(browser, "#rivals .name") == ["=1+1", AWKWARD[1]]
    assert sorted(texts(browser, "#first option")) == sorted(AWKWARD)
    assert len(texts(browser, "script")) == 2


def test_250_entrants(browser, visit):
    chances = np.random.default_rng(1).random((250, 4))
    result = visit(players=[strategies.memory_one(*row, name=f"m{at}") for at, row in enumerate(chances)])
    assert sort_by(browser, "Name") == [f"m{at}" for at in range(250)]
    choose(browser, heat_count="All 250", first="m7", second="m201")
    assert texts(browser, "#meetings td")[1] == f"{result.payoff_matrix.loc['m7', 'm201']:.3f}"
    browser.find_element("css selector", "#ranking input").send_keys("M24")
    assert len(texts(browser, ".ranking tbody tr:not([hidden])")) == 11
