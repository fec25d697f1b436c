"""The Monday mail waits for a laptop, and is corrected once if it had to go without."""

import pytest

from tests.lines import step


class Laptop:
    def __init__(self, team, name):
        self.team, self.open, self.shut = team, team.folder / name, team.folder / f"{name}-shut"
        self.work("2026-12-22T10:00:00Z")

    def work(self, at):
        folder = self.shut if self.shut.exists() else self.open
        self.team.write(f"{self.open.name}.jsonl", step(at, self.open.name), folder=folder)

    def close_the_lid(self):
        self.open.rename(self.shut)
        self.work("2026-12-25T16:00:00Z")

    def wake(self):
        self.shut.rename(self.open)


pytestmark = pytest.mark.usefixtures("no_backups")


@pytest.fixture
def laptops(team, post, written):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))
    ann, bob = Laptop(team, "ann"), Laptop(team, "bob")
    post.settings("".join(f'[machines.{laptop.open.name}]\npath = "{laptop.open}"\n' for laptop in (ann, bob)))
    run(team, "25T15:00")
    post.mailbox.messages.clear()
    ann.close_the_lid()
    return ann, bob


def run(team, *times):
    return [team.run("run", now=f"2026-12-{now}", status=None).out for now in times][-1]


def test_the_mail_goes_as_soon_as_the_laptop_is_back(team, post, laptops):
    assert "waits for ann until Mon Dec 28 12:00" in run(team, "28T08:00")
    laptops[0].wake()
    run(team, "28T09:15", "28T12:00")
    assert post.subjects == ["2026-12-21"]


def test_a_mail_that_had_to_go_incomplete_is_corrected_once(team, post, laptops):
    ann, bob = laptops
    run(team, "28T11:45")
    assert post.subjects == []
    run(team, "28T12:00", "29T08:00")
    assert post.subjects == ["2026-12-21"]
    ann.wake()
    run(team, "29T09:00")
    bob.work("2026-12-26T10:00:00Z")
    run(team, "29T09:15")
    assert post.subjects == ["2026-12-21", "Corrected 2026-12-21"]


def test_a_machine_that_stays_away_holds_the_correction_up_for_three_days_only(team, post, laptops):
    ann, bob = laptops
    bob.close_the_lid()
    run(team, "28T12:00")
    ann.wake()
    run(team, "31T07:45")
    assert post.subjects == ["2026-12-21"]
    run(team, "31T08:00")
    assert post.subjects == ["2026-12-21", "Corrected 2026-12-21"]


def test_a_machine_that_was_silent_all_week_is_not_waited_for(team, post, laptops):
    laptops[1].work("2026-12-29T10:00:00Z")
    team.run("run", now="2027-01-04T08:00", status=3)
    assert post.subjects == ["2026-12-28"]


def test_an_incomplete_mail_that_reached_nobody_is_replaced_and_not_corrected(team, post, laptops):
    post.mailbox.replies["DATA"] = "451 Later"
    run(team, "28T12:00")
    laptops[0].wake()
    post.mailbox.replies.clear()
    run(team, "28T13:00", "28T13:15")
    assert post.subjects == ["2026-12-21"]
    assert team.sql("select steps, complete from outbox where key = '2026-12-21'") == [(3, True)]


def test_a_laptop_that_comes_back_with_nothing_new_brings_no_correction(team, post, laptops):
    ann, _ = laptops
    ann.wake()
    run(team, "26T09:00")
    ann.open.rename(ann.shut)
    run(team, "28T12:00")
    ann.wake()
    run(team, "29T09:00", "31T09:00")
    assert post.subjects == ["2026-12-21"]


def test_late_steps_of_a_machine_that_is_still_left_out_bring_no_correction(team, post, laptops):
    ann, _ = laptops
    run(team, "28T12:00")
    subject = team.json("explain", now="2026-12-28T12:00")["subject"]
    team.db.execute("update outbox set subject = %s", [subject.replace(" of 3 ", " of 4 ")])
    ann.wake()
    post.settings(f'[machines.ann]\npath = ["{ann.open}", "{ann.shut}"]')
    run(team, "31T09:00")
    assert post.subjects == ["2026-12-21"]
    assert team.sql("select steps from outbox where key = '2026-12-21'") == [(3,)]
