"""report.html: what opens on which sessions, that names stay text, and that it works in a browser."""

import shutil
from datetime import UTC, timedelta
from html.parser import HTMLParser

import pytest

from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.output import weekly_web_page
from seatmeter.reports.weekly.sentences import Story
from tests.lines import MONDAY, call, seat, step, tool_result

WEEK = 7 * 86_400
NOW = MONDAY + timedelta(days=7)
MARKUP = "<img/src=x>"
FOLDER = "/work/</code><script>alert(1)</script>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def session(name, who, start, steps, tokens=10_000, **fields):
    """A boot of 20k, and steps that each read a whole file of so many tokens."""
    yield seat(who, name)
    for number in range(steps):
        at, id = start + 2 * number, f"toolu_{name}_{number}"
        read, write = (20_000 + (number - 1) * tokens, tokens) if number else (0, 20_000)
        tools = [call("Read", id, file_path="/work/shop/a.py")]
        yield step(at, name, read=read, write=write, output=0, tools=tools, **fields)
        yield tool_result(at + 1, name, call=id, output="x" * round(2.7 * tokens), **fields)


def report(team):
    team.run("sync", now=NOW.isoformat())
    return weekly_report(team.db, week_of(MONDAY, UTC), NOW, UTC)


@pytest.fixture
def week(team):
    odd = {"cwd": FOLDER, "gitBranch": MARKUP}
    team.write("old.jsonl", *session("old", MARKUP, -WEEK, 5, **odd))
    team.write("away.jsonl", *session("away", "tester", -WEEK, 8))
    team.write("short.jsonl", *session("short", MARKUP, 0, 3, **odd))
    team.write("long.jsonl", *session("long", MARKUP, 100, 80, **odd))
    return report(team)


def test_a_rise_opens_this_weeks_sessions_and_a_fall_those_of_the_week_before(week):
    behind = week.behind
    picked = {cause: [pick.session_id for pick in picks.picks] for cause, picks in behind.causes.items()}
    assert (picked["context"], picked["stopped"]) == (["long", "short"], ["away"])
    assert behind.causes["stopped"].period == week.comparison.before
    assert sum(pick.amount for pick in behind.seats[MARKUP].picks) == pytest.approx(week.comparison.team.after.cost_usd)
    assert behind.findings[0].picks[0].session_id == "long"

    long = behind.sessions[week.comparison.after, "long"]
    assert sum(long.holdings[-1].tokens.values()) == pytest.approx(810_000)
    assert long.contents.most_common(1)[0][0] == "Read: whole file"
    assert long.contents.total() == pytest.approx(long.session.cost_usd)


def test_names_stay_text_and_the_page_points_at_nothing(week):
    tags, texts, addresses = set(), [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)
            addresses.extend(value for name, value in attributes if name in ("src", "href"))

        def handle_data(self, text):
            texts.append(text)

    Reader().feed(weekly_web_page(Story(week)))
    assert not tags & {"script", "img"} and addresses == ["data:,"]
    assert f"cd '{FOLDER}' && claude --resume long" in texts


def test_the_page_of_over_a_hundred_seats_stays_under_two_megabytes(team):
    for number in range(210):
        who = f"{'a-long-pod-name-' * 4}{number // 2}"
        team.write("all.jsonl", *session(f"s{number}", who, 0, 3, tokens=500, gitBranch=f"feature/{'long-' * 20}"))
    page = weekly_web_page(Story(report(team)))
    # The longest picture has six layers, each with a new height at each of about 50 stages.
    longest_pictures = page.count('class="card"') * 6 * 50 * len("V99h1")
    assert page.count('class="card"') >= 200 and len(page.encode()) + longest_pictures < 2_000_000


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_in_chromium_it_opens_by_keyboard_fits_a_phone_turns_dark_and_loads_nothing(week, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    file = tmp_path / "report.html"
    file.write_text(weekly_web_page(Story(week)), "utf-8")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        command = page.locator(".card code").first
        assert not command.is_visible()
        for key in ("Tab", "Enter", "Tab", "Enter"):
            page.keyboard.press(key)
        assert command.is_visible() and FOLDER in command.inner_text()
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 31)"
        assert requests == [file.as_uri()]
