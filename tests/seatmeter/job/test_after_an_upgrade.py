"""What an earlier release had told the team still holds after an upgrade."""

import gzip
from pathlib import Path

import pytest

from seatmeter.db.psql import run_program
from tests.lines import step
from tests.mailing import Post
from tests.mailserver import mail_server
from tests.team import Team

DUMP = Path(__file__).parents[2] / "sql/format-0004.sql.gz"
TOLD = """
    insert into allowance_warning (account, due_at) values ('team', '2026-12-15T08:00Z');
    insert into outbox (kind, key, message_id, subject, queued_at, addressed, message)
    values ('warning', 'team 2026-12-15T08:00', '<1@example.com>', '{}', '2026-12-15T08:00Z', '{{}}', '');
    insert into delivery (outbox_id, address, state) select id, 'team@example.com', 'sent' from outbox;
    update machine set synced_at = '2026-12-15T08:00Z';
"""


@pytest.mark.parametrize(
    ("told", "mails"), [("The allowance ran out on Tue Dec 15 07:00", 0), ("The allowance runs out on Thursday", 1)]
)
def test_running_out_is_told_once_and_no_earlier_week_turns_incomplete(server, tmp_path, written, told, mails):
    with Team(server, tmp_path, template="template0") as team, mail_server(tmp_path, tls=None) as mailbox:
        dump = tmp_path / "dump.sql"
        dump.write_bytes(gzip.decompress(DUMP.read_bytes()))
        assert run_program("psql", team.conninfo, ["-q", "-v", "ON_ERROR_STOP=1", "-f", str(dump)]).returncode == 0
        team.db.execute(TOLD.format(told))
        team.write("new.jsonl", step("2026-12-15T07:00:00Z", "new", output=400_000))
        post = Post(team, mailbox)
        post.settings("[accounts.team]\nweekly_budget_usd = 5")
        team.run("run", now="2026-12-15T09:00")
        assert len(post.subjects) == mails
        assert team.json("explain", "--week", "2026-11-02", now="2026-12-15T09:00")["complete"]
