import pytest

from tests.lines import step


@pytest.fixture
def no_database(team):
    team.env["SEATMETER_DATABASE_URL"] = f"host={team.folder} password=hunter2"


def test_a_run_without_its_database_says_so_once_a_day_through_each_channel(team, post, chat, no_database):
    post.settings('[chat]\nurls = ["slack://T0000/B0000/s3cret"]')
    counts = []
    for now in ("21T08:00", "21T08:15", "22T07:59", "22T08:00"):
        team.run("run", now=f"2026-12-{now}", status=1)
        counts.append((len(post.messages), len(chat.posts)))
    assert counts == [(1, 1), (1, 1), (1, 1), (2, 2)]
    text = post.messages[0].get_body(["plain"]).get_content()
    assert "Postgres cannot be reached" in text and "hunter2" not in text


def test_a_notice_that_did_not_go_is_tried_by_the_next_run(team, post, no_database):
    post.mailbox.replies["DATA"] = "451 Later"
    team.run("run", status=1)
    post.mailbox.replies.clear()
    team.run("run", status=1)
    assert len(post.messages) == 1


@pytest.mark.parametrize("mistake", ["colour = 1", '[machines.a]\npath = "unclosed'])
def test_a_mistake_elsewhere_in_the_settings_is_mailed(team, post, mistake):
    team.write("s1.jsonl", step())
    post.settings(mistake)
    team.run("run", status=2)
    [message] = post.messages
    assert "seatmeter.toml" in message.get_body(["plain"]).get_content()
