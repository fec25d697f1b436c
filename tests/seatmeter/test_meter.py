from tests.meter import THURSDAY, audit, hour, seen, typed


def test_a_percentage_can_have_a_sign_or_a_decimal_comma(team):
    for text in ("25%", "25,5", "25.5 %", "0"):
        team.run("meter", text, "--at", "2026-12-11T09:00")
    assert [row["used_percent"] for row in team.json("meter", "list")["rows"]] == [25, 25.5, 25.5, 0]


def test_what_is_no_percentage_is_refused(team):
    for text in ("250", "-5", "nan", "1e1", "1,000", "half", ""):
        assert "from 0 to 100" in team.run("meter", text, status=2).err
    assert "in the future" in team.run("meter", 5, "--at", "2026-12-12", now=hour(0), status=2).err
    assert "no account 'x'" in team.run("meter", 5, "--account", "x", status=2).err
    assert team.json("meter", "list")["rows"] == []


def test_readings_are_listed_and_removed(team):
    team.write("readings.jsonl", seen(1, 3), seen(1.5, 3, "other"))
    typed(team, (2, 52))
    assert audit(team, 3)["used_percent"] == 52
    listed = team.run("meter", "list").out
    assert "52%" in listed and listed.count("status line") == 1
    team.run("meter", "remove", 1)
    assert audit(team, 3)["used_percent"] == 3
    assert "no reading '1'" in team.run("meter", "remove", 1, status=2).err


def test_a_reading_typed_again_at_once_corrects_the_first(team):
    team.settings(THURSDAY)
    typed(team, (2, 52), (2.01, 25))
    assert [reading["percent"] for reading in audit(team, 3)["readings"]] == [25]


def test_readings_follow_the_only_account_when_it_gets_a_name(team):
    typed(team, (2, 7))
    team.settings(THURSDAY)
    found = audit(team, 3)
    assert (found["account"], found["used_percent"]) == ("team", 7)
