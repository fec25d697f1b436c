import pytest

from tests.lines import step

BUDGET = '[accounts.team]\nreset = "Mon 00:00"\nweekly_budget_usd = 96'
TUESDAY = "2026-12-15T00:00"

pytestmark = pytest.mark.usefixtures("no_backups")


@pytest.fixture(autouse=True)
def a_quarter_gone_in_a_day(team, post, written):
    team.write("s1.jsonl", *(step(f"2026-12-14T{hour:02}:30:00Z", output=40_000) for hour in range(24)))
    post.settings(BUDGET)


def test_a_warning_that_was_put_off_keeps_its_message_id(team, post):
    post.mailbox.replies["DATA"] = "451 Later"
    team.run("run", now=TUESDAY, status=3)
    [queued] = team.sql("select message_id from outbox")
    post.mailbox.replies.clear()
    team.run("run", now="2026-12-15T00:15")
    assert [message["Message-ID"] for message in post.messages] == [queued.message_id]


def test_a_warning_does_not_arrive_after_its_window_has_ended(team, post):
    post.mailbox.replies["DATA"] = "451 Later"
    team.run("run", now=TUESDAY, status=3)
    post.mailbox.replies.clear()
    team.run("run", now="2026-12-21T01:00")
    team.run("run", now="2026-12-21T01:15")
    assert not post.messages
    assert team.sql("select state from delivery") == [("dropped",)]
