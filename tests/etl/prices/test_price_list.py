import json

import pytest

from tests.lines import step
from tests.webserver import QuietHandler, web_server

NOW = "2026-12-23T12:00"


class MirrorHandler(QuietHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.answer(self.server.status, self.server.body)


def price_list(model="claude-opus-4-10", match=None, **rates):
    prices = {"input_mtok": 7, "output_mtok": 35, **rates}
    models = [{"id": model, "match": match or {"equals": model}, "prices": prices}]
    maker = {"id": "anthropic", "name": "Anthropic", "api_pattern": "x", "model_match": {"contains": "claude"}}
    return json.dumps({"units": {}, "providers": [{**maker, "models": models}]}).encode()


@pytest.fixture
def mirror(team):
    """A price list on loopback, and a team with a step on a known model and one on a model of that list."""
    models = "claude-opus-4-8", "claude-opus-4-10"
    team.write("s1.jsonl", *(step(at, model=model, input=1_000_000, output=0) for at, model in enumerate(models)))
    with web_server(MirrorHandler) as server:
        server.fetches, server.status, server.body = 0, 200, price_list()
        server.table = f'[price_list]\nurl = "http://127.0.0.1:{server.server_port}/prices?key=hunter2"\n'
        team.settings(server.table)
        team.run("sync")
        yield server


def costs(team):
    return [row["cost_usd"] for row in team.json("steps")["rows"]]


def printed(team, *arguments):
    return " ".join(team.run(*arguments, now=NOW).out.split())


def test_prices_shows_the_rates_and_names_the_models_without_one(team, mirror):
    text = printed(team, "prices")
    assert "claude-opus-4-8 anthropic 5.00 0.50 6.25 10.00 25.00 2×" in text
    assert "no price for claude-opus-4-10. Run `seatmeter prices update`" in text
    assert team.json("prices")["unpriced"] == ["claude-opus-4-10"]
    assert mirror.fetches == 0


def test_an_update_prices_the_history_of_a_new_model_and_keeps_the_others(team, mirror):
    assert "claude-opus-4-10 anthropic 7.00" in printed(team, "prices", "update")
    assert costs(team) == [5, 7]
    mirror.body = price_list("claude-opus-4-8", input_mtok=4)
    team.run("prices", "update")
    assert costs(team) == [4, 7]


def test_a_model_that_the_newest_list_lacks_is_sent_to_the_settings(team, mirror):
    mirror.body = price_list("claude-opus-4-11")
    assert "The newest price list does not help, so add the rates under [prices]" in printed(team, "prices", "update")


def test_after_an_upgrade_the_installed_list_comes_first(team, mirror):
    mirror.body = price_list("claude-opus-4-8", input_mtok=4)
    team.run("prices", "update")
    team.db.execute("update price_list set library_version = '0.1'; update model set looked_up = false")
    assert costs(team)[0] == 5


def test_a_bad_answer_is_named_and_loses_nothing(team, mirror):
    team.run("prices", "update")
    unreadable = "not a price list"
    for status, body, cause in [
        (503, b"", "status 503"),
        (200, b"<html>Sign in</html>", unreadable),
        (200, b"[]", unreadable),
        (200, price_list()[:-20], unreadable),
        (200, price_list(input_mtok=-1), unreadable),
        (200, price_list(input_mtok="1e999"), unreadable),
        (200, price_list(match={"regex": "("}), unreadable),
        (200, price_list(match={"sounds_like": "opus"}), unreadable),
        (200, price_list().replace(b'"equals"', b'"or":' + b"[" * 100_000), unreadable),
        (200, b" " * (17 << 20), "over 16 MB"),
    ]:
        mirror.status, mirror.body = status, body
        message = team.run("prices", "update", status=1).err
        assert cause in message and "hunter2" not in message
    team.db.execute("update model set looked_up = false")
    assert costs(team) == [5, 7]


def test_run_fetches_only_when_the_setting_asks_and_a_fetch_is_due(team, mirror):
    def fetches_after(now):
        team.run("run", now=now, status=None)
        return mirror.fetches

    assert fetches_after("2026-12-14T12:00") == 0
    team.settings(mirror.table + "update = true")
    mirror.status = 500
    assert [fetches_after(f"2026-12-14T{hour}:00") for hour in (13, 14)] == [1, 1]
    assert "could not be fetched: the server answered with status 500" in printed(team, "prices")
    mirror.status = 200
    assert [fetches_after(now) for now in ("2026-12-14T19:00", "2026-12-19T19:00")] == [2, 2]
    assert costs(team) == [5, 7]
    team.db.execute("update price_list set attempted_at = attempted_at - interval '3 days'")
    assert fetches_after("2026-12-19T20:00") == 3


def test_a_list_that_has_stopped_gaining_models_is_named(team, mirror):
    team.run("prices", "update", now="2026-11-01")
    assert "has gained no model since Nov 1, 2026" in printed(team, "prices", "update")
    mirror.body = price_list("claude-opus-4-11")
    assert "gained no model" not in printed(team, "prices", "update") + printed(team, "prices")
