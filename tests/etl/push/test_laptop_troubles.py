"""What a laptop knows to be wrong reaches the hub, and a time that it dates ahead spoils no later week."""

import os

import pytest

from seatmeter.db.database import connect
from tests.reports.costs.test_coverage import day, gaps, sync, work
from tests.reports.costs.test_false_claims import explained, status, weekdays


@pytest.mark.parametrize("pushes", [True, False])
def test_work_that_moved_to_a_second_profile_is_no_saving_until_it_is_left_out_on_purpose(team, request, pushes):
    machine = request.getfixturevalue("laptop") if pushes else team
    machine.env["HOME"] = str(team.folder / "anna")
    profile = team.folder / "anna" / ".claude-secret"
    sync(machine, 0)
    status(team, 0)
    work(machine, *weekdays(0), 7)
    work(machine, 8, 9, 10, 11, folder=profile)
    assert "touch ~/.claude-secret/seatmeter-ignore" in sync(machine, 14.1).out
    report = explained(team, 14.3)
    assert (report["change"], [gap["kind"] for gap in report["gaps"]]) == (None, ["unread_folder"])
    assert "a folder that is not read" in " ".join(status(team, 14.3)["problems"])
    assert "secret" not in str(team.sql("select * from machine"))

    (profile / "seatmeter-ignore").touch()
    assert "not read" not in sync(machine, 14.4).out
    assert explained(team, 14.5)["change"] == pytest.approx(-0.8)


def test_a_second_profile_that_is_no_longer_used_is_no_gap(team):
    work(team, 1, folder=team.folder / "user" / ".claude-old")
    sync(team, 14.1)
    assert (gaps(team, 1), status(team, 14.1)["problems"]) == ({}, [])


def test_a_folder_that_is_still_read_from_an_earlier_environment_is_not_called_unread(team):
    profile = team.folder / "user" / ".claude-work"
    work(team, 1, folder=profile)
    for folder in (profile, team.claude):
        team.env["CLAUDE_CONFIG_DIR"] = str(folder)
        assert "not read" not in sync(team, 7.1).out
    assert gaps(team, 0) == {}


def test_a_refused_name_shows_on_the_hub_until_the_laptop_gets_through(team, laptop):
    laptop.settings("[machines.studio]")
    sync(laptop, 14.1, status=2)
    assert "the name studio" in " ".join(status(team, 14.2)["problems"])
    assert [gap["kind"] for gap in explained(team, 14.3)["gaps"]] == ["failed_push"]
    sync(laptop, 14.4, status=2)
    laptop.settings("[machines.anna]")
    sync(laptop, 14.4)
    assert (status(team, 14.5)["problems"], explained(team, 14.5)["gaps"]) == ([], [])


@pytest.mark.parametrize(
    ("command", "setting"), [("sync", "secret = 1"), ("run", "secret = 1"), ("sync", "push = true")]
)
def test_a_mistake_in_a_laptops_settings_shows_on_the_hub_without_its_text(team, laptop, command, setting):
    sync(laptop, 1)
    laptop.settings(f"[machines.laptop]\n{setting}")
    laptop.run(command, now=day(1.1).isoformat(), status=2)
    [problem] = status(team, 1.2)["problems"]
    assert problem.startswith("laptop: its settings are wrong") and "secret" not in problem


def test_a_laptop_that_the_hubs_upgrade_left_behind_shows_on_the_hub(team, laptop):
    sync(laptop, 1)
    [(current,)] = team.sql("select version_num from alembic_version")
    team.db.execute("update alembic_version set version_num = '9000'")
    sync(laptop, 1.1, status=1)
    team.db.execute("update alembic_version set version_num = %s", [current])
    assert "different database formats" in status(team, 1.2)["problems"][0]


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_span_that_ends_in_the_future_spoils_no_later_week(team, laptop, is_stored):
    os.utime(laptop.write("s1.jsonl", b"{damaged\n"), (day(1).timestamp(),) * 2)
    sync(laptop, 1)
    if is_stored:
        status(team, 1)
    with connect(team.conninfo) as db:
        db.execute(
            f"""update {"" if is_stored else "inbox_"}transcript_file set drift = 'steps', drift_from = %s,
                drift_to = '2100-01-01Z', skipped_to = '2100-01-01Z', modified_at = '2100-01-01Z'""",
            [day(1)],
        )
    team.db.execute("update machine set synced_at = %s", [day(1)])
    for number in (2, 21.1):
        sync(team, number)
    sync(laptop, 21.1)
    assert (list(gaps(team, 0, now=1.5)), explained(team, 21.3)["gaps"]) == (["drift"], [])
