"""Deriving only a context's tail must give the rows that deriving it whole gives."""

import random

import pytest

from seatmeter.etl.transform import rules
from seatmeter.etl.transform.derive import derive, mark_everything
from tests.lines import compaction, prompt, step

TRIGGERS = ["Go on", "Workflow keepalive:", "From: a-b@rig\nTo: c-d@rig\n---\nQueue handoff: next"]
TRIGGERS += ["Check the queue", f"{TRIGGERS[2]} qitem-1", "<task-notification>", "OpenRig post-compaction"]
CLAIMS = [["$ rig queue claim qitem-1"], ["$ rig queue claim qitem-2"]]
ADVISOR = {"iterations": [{"type": "message"}, {"type": "advisor_message", "input_tokens": 900}]}


def random_lines(rng, session):
    at, size, branch = 0, 30_000, "main"
    for n in range(120):
        at += rng.choice([0, 1, 20, 400, 4000])
        if rng.random() < 0.4:
            yield prompt(at, session, rng.choice(TRIGGERS))
        if rng.random() < 0.03:
            size = 30_000
            yield compaction(at, session)
        branch = rng.choice([branch] * 9 + ["fix"])
        read, size = rng.choice([size] * 5 + [0]), size + rng.choice([0, 2000])
        tools = rng.choice([[], [], ["TaskList"], ["Read"], ["$ git commit"], rng.choice(CLAIMS)])
        usage = ADVISOR if rng.random() < 0.05 else None
        for output in range(100, rng.choice([101, 101, 103])):
            yield step(
                at, session, id=f"{session}x{n}", read=read, write=size - read, hour=rng.random() < 0.8,
                output=output, tools=tools, usage=usage, gitBranch=branch,
            )  # fmt: skip


def derived(team):
    return team.sql("select * from step order by context_key, at, position, part") + team.sql(
        "select * from context order by 1"
    )


def test_steps_that_arrive_bit_by_bit_and_late_give_the_rows_of_one_whole_derive(team):
    rng = random.Random(1)
    sessions = {f"s{n}": list(random_lines(rng, f"s{n}")) for n in range(12)}
    late = {name: lines.pop(rng.randrange(len(lines) // 2)) for name, lines in sessions.items()}
    while any(sessions.values()):
        for name, lines in sessions.items():
            count = rng.randint(1, 30)
            team.write(f"{name}.jsonl", *lines[:count])
            del lines[:count]
            if name in late and rng.random() < 0.15:
                team.write(f"{name}.jsonl", late.pop(name))
        team.run("sync")
    bit_by_bit = derived(team)
    team.db.execute("truncate step, context")
    mark_everything(team.db, steps=True)
    derive(team.db, team.conninfo)
    assert len(bit_by_bit) > 1400
    for row, whole in zip(bit_by_bit, derived(team), strict=True):
        assert row._asdict() == whole._asdict()


def test_new_steps_leave_the_rows_before_them_untouched(team):
    team.write("s1.jsonl", prompt(), *(step(n + 1, tools=["Read"]) for n in range(50)))
    team.run("sync")
    before = team.sql("select ctid, xmin from step order by at")
    team.write("s1.jsonl", step(60), step(61))
    team.run("sync")
    assert team.sql("select ctid, xmin from step order by at limit 50") == before
    assert team.sql("select steps, (select max(position) from step) from context") == [(52, 52)]


@pytest.mark.parametrize(
    ("tools", "pause", "before", "after", "is_new_task"),
    [
        (["Edit"], 60, "main", "main", False),
        (["$ git commit -m done"], 60, "main", "main", True),
        (["$ git commit -m done"], 60, "fix", "fix", False),
        (["Edit"], 3700, "main", "main", True),
        (["Edit"], 60, "main", "fix", False),
        (["Edit"], 60, "fix", "main", False),
        (["$ git commit -m done"], 60, "fix", "next-fix", True),
    ],
)
def test_a_persons_prompt_starts_a_task_only_after_a_break_in_the_work(team, tools, pause, before, after, is_new_task):
    work = [prompt(0), step(1, tools=tools, gitBranch=before), step(2, gitBranch=before)]
    team.write("s1.jsonl", *work, prompt(pause, text="yes"), step(pause + 1, gitBranch=after))
    team.run("sync")
    assert [row[0] for row in team.sql("select starts_task from step order by at")] == [True, False, is_new_task]


def test_a_new_version_of_derive_runs_over_all_history_by_itself(team, monkeypatch):
    path = team.write("s1.jsonl", step(tools=["Read"]))
    team.run("sync")
    path.unlink()
    team.db.execute("update step set kind = 'stale'")
    monkeypatch.setattr(rules, "DERIVE_VERSION", rules.DERIVE_VERSION + 1)
    assert [row["kind"] for row in team.json("usage", "--by", "kind")["rows"]] == ["read"]
