"""A runtime is one folder and one line: every command works with a client that the package has never heard of."""

import json
import re
import subprocess
from datetime import timedelta
from email import message_from_bytes, policy
from pathlib import Path
from string import Formatter

import pytest
from msgspec.structs import replace

from seatmeter.cli.main import COMMANDS
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.reports.advice.policies.policy import Parameters
from seatmeter.reports.advice.policies.registry import POLICIES
from seatmeter.reports.advice.savings import Saving, Savings
from tests.lines import MONDAY, prompt, seat, step
from tests.toy import Toy

NOW = (MONDAY + timedelta(7, minutes=55)).isoformat()
WEEK_USD = 100 * (0.5 * 0.7 + 25 * 0.0001)
OTHER_CLIENTS = re.compile(r"claude[ _]code|claude\.md|agents\.md|\.claude|claude -|codex|/clear|/new|/compact", re.I)
ANSWERS = [
    "explain", "what-if", "what-if --show compact", "now", "usage --by runtime,account", "usage --runtime toy", "steps",
    "sessions", "contents", "seats", "change list", "compare", "meter list", "allowance", "statement", "prices",
]  # fmt: skip


@pytest.fixture
def toy():
    RUNTIMES.insert(0, toy := Toy())
    yield toy
    if toy in RUNTIMES:
        RUNTIMES.remove(toy)


def work(machine):
    """A long chat in each of three weeks. The last is still running."""
    folder = Path(machine.env["HOME"], ".toy", "chats")
    folder.mkdir(parents=True)
    for week in (-1, 0, 1):
        times = [MONDAY + timedelta(weeks=week, seconds=8 * n) for n in range(400 if week > 0 else 100)]
        lines = [{"timestamp": at.isoformat(), "chat": f"chat{week}", "history": 700_000} for at in times]
        (folder / f"{week}.toy.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def report(team):
    """Its figures, and the words of its PDF, page and mail."""
    out = team.folder / "out"
    team.run("report", "--out", out, now=NOW)
    pages = subprocess.check_output(["pdftotext", out / "report.pdf", "-"], text=True)
    pages += (out / "report.html").read_text("utf-8")
    mail = message_from_bytes((out / "digest.eml").read_bytes(), policy=policy.default).get_body(["plain"])
    return json.loads((out / "report.json").read_text()), " ".join((pages + mail.get_content()).split())


@pytest.mark.parametrize("is_pushed", [False, True], ids=["local", "pushed"])
def test_every_command_works_with_a_toy_runtime_and_speaks_of_no_other_client(team, toy, request, is_pushed):
    machine = request.getfixturevalue("laptop") if is_pushed else team
    if is_pushed:
        machine.env["HOME"] = str(team.folder / "laptop-user")
    work(machine)
    machine.run("sync", now=NOW)
    actions = [
        "sync",
        "change add tidier --at 2026-12-14",
        "meter 40 --account toy",
        "run",
        f"backup {team.folder}/backup",
        "status",
    ]
    said = {command: team.run(*command.split(), now=NOW).out for command in [*actions, *ANSWERS]}
    said |= {f"{command} as JSON": json.dumps(team.json(*command.split(), now=NOW)) for command in ANSWERS}
    figures, said["report"] = report(team)

    not_about_history = {"demo", "init", "psql", "statusline", "schedule", "restore", "merge", "invite", "join"}
    assert {name for names in COMMANDS.values() for name in names} - not_about_history == {c.split()[0] for c in said}
    assert figures["total"]["cost_usd"] == pytest.approx(WEEK_USD)
    assert figures["what_if"]["total"]["compact_usd"] > 10 and figures["findings"] == []
    assert "If it is stuck in a loop, interrupt it." in " ".join(said["now"].split())
    del said["status"]  # It lists the folders that are read.
    assert {command: found for command, text in said.items() if (found := OTHER_CLIENTS.findall(text))} == {}


def test_a_client_is_advised_in_its_own_words_and_its_history_outlasts_its_runtime(team, toy):
    wording = "set `limit: {parameters.compact_at}` in {client.settings_file}."
    toy.client = replace(toy.client, settings_file="toy.yaml", resume_command="toy go", remedies={"compact": wording})
    work(team)
    team.write("s1.jsonl", seat("other"), prompt(), step(1, output=400_000))
    team.run("sync", now=NOW)
    RUNTIMES.remove(toy)
    team.run("sync", now=NOW)
    figures, words = report(team)
    assert [finding["action"] for finding in figures["findings"]] == ["Set `limit: 200000` in toy.yaml."]
    assert "Toy Box" in words
    assert "cd /work/shop && toy go chat0" in team.run("sessions", "--runtime", "toy", now=NOW).out


def test_history_is_reported_even_if_its_client_left_no_record(team, toy):
    work(team)
    team.write("s1.jsonl", seat("other"), prompt(), step(1, output=400_000))
    team.run("sync", now=NOW)
    RUNTIMES.remove(toy)
    team.db.execute("delete from setting where name = 'client:toy'")
    assert report(team)[0]["total"]["cost_usd"] == pytest.approx(WEEK_USD + 10)


@pytest.mark.parametrize("client", [runtime.client for runtime in RUNTIMES], ids=lambda client: client.name)
def test_a_clients_record_names_only_real_policies_and_fills_every_blank(client):
    policies = {each.name: each(Parameters()) for each in POLICIES}
    assert client.caveats.keys() <= policies.keys()
    for key, wording in client.remedies.items():
        name, _, cause = key.partition(".")
        savings = Savings([Saving(1, "s1", "a", client.name, name, 1, 1, 1, [cause or "other"], [], [1])])
        assert policies[name].action(client, savings)
        blanks = [blank for _, blank, _, _ in Formatter().parse(wording) if blank and blank.startswith("client.")]
        assert all(getattr(client, blank.removeprefix("client.")) for blank in blanks), key
