import pytest

from tests.lines import step
from tests.mailing import Post
from tests.mailserver import mail_server

MONDAY, TUESDAY = "2026-12-21T08:00", "2026-12-22T08:00"
ANN, BOB = "ann@example.com", "bob@example.com"

pytestmark = pytest.mark.usefixtures("no_backups")


@pytest.fixture(autouse=True)
def worked(team, written):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))


def test_a_server_that_is_down_on_monday_gets_the_mail_on_tuesday(team, tmp_path, written):
    with mail_server(tmp_path) as gone:
        Post(team, gone).settings(ca_file="../mail-ca.pem")
    assert "The next run tries again" in team.run("run", now=MONDAY, status=3).err
    assert "A mail is waiting" in team.run("status", now=MONDAY, status=3).out
    [queued] = team.sql("select message_id from outbox")

    with mail_server(tmp_path, port=gone.port) as mailbox:
        team.run("run", now=TUESDAY)
        team.run("run", now=TUESDAY)
    assert [message["Message-ID"] for message in Post(team, mailbox).messages] == [queued.message_id]
    assert written == ["2026-12-14"]
    team.run("status", now=TUESDAY)


def test_a_mail_counts_as_sent_only_once_the_server_accepts_it(team, post):
    post.mailbox.replies["DATA"] = "hang up"
    team.run("run", now=MONDAY, status=3)
    assert team.sql("select state, attempts from delivery") == [("waiting", 1)]


def test_a_server_that_hangs_up_before_its_answer_gets_three_copies_at_most_and_hours_apart(team, post):
    post.mailbox.replies["DATA"] = "hang up"
    copies = []
    for now in ("21T08:00", "21T08:15", "21T09:00", "21T14:45", "21T15:00", "23T08:00"):
        team.run("run", now=f"2026-12-{now}", status=None)
        copies.append(len(post.messages))
    assert copies == [1, 1, 2, 2, 3, 3]
    assert len({message["Message-ID"] for message in post.messages}) == 1
    assert team.sql("select state from delivery") == [("unconfirmed",)]


def test_a_server_that_turned_everybody_away_gets_the_mail_once_it_is_mended(team, post):
    post.settings(to=[ANN, BOB])
    post.mailbox.replies |= dict.fromkeys([ANN, BOB], "554 5.7.1 Relay access denied")
    assert "The next run tries again" in team.run("run", now=MONDAY, status=3).err
    post.mailbox.replies.clear()
    team.run("run", now=TUESDAY)
    assert post.recipients == [[ANN, BOB]]


def test_the_only_address_is_not_tried_again_if_it_does_not_exist(team, post):
    post.mailbox.replies["team@example.com"] = "550 5.1.1 No such user"
    team.run("run", now=MONDAY, status=3)
    team.run("run", now=TUESDAY)
    assert team.sql("select state, attempts from delivery") == [("refused", 1)]


def test_a_retry_goes_only_to_the_address_that_was_put_off(team, post):
    post.settings(to=[ANN, BOB])
    post.mailbox.replies[BOB] = "450 Greylisted"
    team.run("run", now=MONDAY, status=3)
    post.mailbox.replies.clear()
    team.run("run", now=TUESDAY)
    assert post.recipients == [[ANN], [BOB]]
    assert post.messages[0]["Message-ID"] == post.messages[1]["Message-ID"]


def test_a_refused_address_blocks_no_other_and_gets_the_mail_once_corrected(team, post):
    post.settings(to=[ANN, "bbo@example.com"])
    post.mailbox.replies["bbo@example.com"] = "550 No such user"
    assert "bbo@example.com was refused" in team.run("run", now=MONDAY, status=3).err
    team.run("run", now=MONDAY)
    assert "550 No such user" in team.run("status", now=MONDAY, status=3).out

    post.settings(to=["Ann <Ann@example.com>", BOB])
    team.run("run", now=TUESDAY)
    assert post.recipients == [[ANN], [BOB]]
    team.run("status", now=TUESDAY)


def test_an_address_added_after_a_mail_went_out_waits_for_the_next(team, post):
    post.settings(to=ANN)
    team.run("run", now=MONDAY)
    post.settings(to=[ANN, BOB])
    team.run("run", now=TUESDAY)
    assert post.recipients == [[ANN]]


def test_a_corrected_sender_reaches_the_header_of_a_waiting_mail(team, post):
    post.mailbox.replies["meter@example.com"] = "553 Not yours"
    team.run("run", now=MONDAY, status=3)
    post.settings(sender="Ops <ops@example.com>", to="Team <team@example.com>")
    team.run("run", now=TUESDAY)
    [message] = post.messages
    assert (message["From"], message["To"]) == ("Ops <ops@example.com>", "Team <team@example.com>")
    assert post.mailbox.messages[0].mail_from == "ops@example.com"
    assert message.get_body(["plain"]).get_content().strip() == "text"


def test_after_weeks_without_a_server_only_the_latest_week_arrives(team, post):
    post.mailbox.replies["DATA"] = "451 Later"
    team.run("run", now=MONDAY, status=3)
    post.mailbox.replies.clear()
    team.write("s1.jsonl", step("2026-12-23T10:00:00Z"))
    team.run("run", now="2026-12-28T08:00")
    assert post.subjects == ["2026-12-21"]


def test_a_mail_sent_by_hand_is_not_the_weeks_mail_and_is_not_retried(team, post):
    team.run("sync")
    post.mailbox.replies["DATA"] = "451 Later"
    team.run("report", "--send", now=MONDAY, status=3)
    post.mailbox.replies.clear()
    team.run("report", "--send", now=MONDAY)
    team.run("run", now=MONDAY)
    assert len({message["Message-ID"] for message in post.messages}) == len(post.messages) == 2
