"""A team that mails. Its weekly letter is a stand-in, since drawing a real one takes seconds."""

import pytest

from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.database import connect
from seatmeter.db.upgrade.schema import prepare
from seatmeter.letter import Letter
from seatmeter.reports.weekly import output as files
from tests.chatserver import chat_server
from tests.mailing import Post
from tests.mailserver import mail_server


@pytest.fixture
def written(team, monkeypatch):
    """The names of the folders that reports were written to."""
    team.do_without("savings", "pieces_from_steps")
    names = []

    def write_report(report, folder, envelope, corrected=False, printer=None, link_to=None):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "report.pdf").touch()
        names.append(folder.name)
        return Letter("Corrected " * corrected + folder.name, "text", "<p>html</p>", lines=["a line"])

    # The command comes first: if it were imported while the stand-in is in place, it would keep that for good.
    monkeypatch.setattr("seatmeter.cli.report.write_report", write_report)
    monkeypatch.setattr(files, "write_report", write_report)
    return names


@pytest.fixture
def no_backups(monkeypatch):
    """As with `enabled = false` under [backup]. A day's backup takes as long as the rest of its run."""
    monkeypatch.setattr("seatmeter.job.history.backups._takes_backups", lambda installation: False)


@pytest.fixture
def post(team, tmp_path):
    with mail_server(tmp_path, tls=None) as mailbox:
        post = Post(team, mailbox)
        post.settings()
        yield post


@pytest.fixture
def chat():
    with chat_server() as server:
        yield server


@pytest.fixture(scope="session")
def blank_cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank") / "postgres"
    with private_cluster(folder) as conninfo, connect(conninfo) as db:
        prepare(db)
    return folder / "data"
