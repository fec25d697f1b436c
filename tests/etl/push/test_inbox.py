import re
import shutil
from contextlib import ExitStack
from datetime import timedelta

import psycopg
import pytest

from seatmeter.db import database
from seatmeter.db.database import Lock, connect, locked
from tests.lines import MONDAY, call, compaction, prompt, seat, step, tool_result


def machines(team):
    return {row[0]: row[1:] for row in team.sql("select machine, account, pushes, retired from machine")}


def steps(team):
    return {row["machine"]: row["steps"] for row in team.json("usage", "--by", "machine")["rows"]}


def reading(session):
    """A line as `seatmeter statusline` writes it."""
    limits = {"seven_day": {"used_percentage": 5}}
    return {"type": "seatmeter-reading", "timestamp": MONDAY.isoformat(), "sessionId": session, "rate_limits": limits}


def test_a_laptop_pushes_and_only_the_hub_derives(team, laptop):
    path = laptop.write("s1.jsonl", prompt(), step(1), b"{damaged\n")
    assert "skipped 1 damaged line" in laptop.run("sync").out
    assert team.sql("select count(*) from step") == [(0,)]
    laptop.write("s1.jsonl", step(2))
    laptop.run("sync")
    path.write_bytes(path.read_bytes().replace(b"{damaged\n", b""))
    laptop.run("sync")
    team.run("sync")
    assert steps(team) == {"laptop": 2}
    assert machines(team)["laptop"] == (None, True, False)


def test_a_laptop_goes_on_from_its_own_position_before_and_after_the_hub_admits_it(team, laptop):
    path = laptop.write("s1.jsonl", prompt(), step(1))
    laptop.run("sync")
    assert "nothing new" in laptop.run("sync").out
    team.run("sync")
    assert "nothing new" in laptop.run("sync").out
    path.write_bytes(path.read_bytes())
    assert "in 1 file" in laptop.run("sync").out
    team.run("sync")
    assert team.sql("select (select count(*) from sighting) as kept, (select count(*) from inbox_sighting)") == [(1, 0)]


def test_a_login_can_only_add_to_the_inbox_and_reads_no_other_machines_names(team, laptops):
    laptop, other = laptops("laptop"), laptops("other")
    team.settings('[[repositories]]\nname = "shop"\ncwd = "/secret"')
    for machine in (team, other):
        machine.write("secret.jsonl", step(cwd="/secret"))
        machine.run("sync")
    team.run("sync")
    other.write("secret-2.jsonl", step())
    other.run("sync")
    relations = team.sql(
        """select relname, has_any_column_privilege(%s, oid, 'select') as reads,
            has_any_column_privilege(%s, oid, 'insert') as adds,
            has_any_column_privilege(%s, oid, 'update') or has_table_privilege(%s, oid, 'delete, truncate') as changes
        from pg_class where relnamespace = 'seatmeter'::regnamespace and relkind in ('r', 'v')""",
        *[laptop.login] * 4,
    )
    assert not any(row.changes or row.adds != row.relname.startswith("inbox_") for row in relations)
    with connect(laptop.conninfo) as db:
        seen = str([db.execute(f"select * from {row.relname}").fetchall() for row in relations if row.reads])
        assert not re.search("secret|studio|other-claude", seen)
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            db.execute("insert into inbox_claim (machine, pushed_by) values ('other', %s)", [other.login])


def test_the_wider_grants_of_an_earlier_release_are_taken_back(team, laptop):
    [(role,)] = team.sql("select value from setting where name like 'push_role:%%'")
    team.db.execute(f"grant select, insert on sighting to {role}; grant update (synced_at) on machine to {role}")
    team.db.execute("update setting set value = 'older' where name = 'definitions'")
    team.run("sync")
    query = "select has_table_privilege(%s, 'sighting', 'select'), has_any_column_privilege(%s, 'machine', 'update')"
    assert tuple(team.sql(query, role, role)[0]) == (False, False)


def hub_steps(team):
    return team.sql("select s.*, c.seat from step as s join context as c using (context_key) where machine = 'studio'")


def test_a_session_resumed_on_a_laptop_counts_there_and_changes_nothing_that_the_hub_holds(team, laptop):
    team.write("s1.jsonl", prompt(), step(10, id="1", write=50_000), step(20, id="2", read=50_000))
    team.run("sync")
    before = hub_steps(team)
    altered = [step(5, id="1", output=9000, model="claude-haiku-4-5"), step(1, "s9", id="2", output=9000)]
    laptop.write("s1.jsonl", seat("builder"), prompt(1), *altered, compaction(15), step(30, id="3", read=50_000))
    for _ in range(2):
        laptop.run("sync")
        assert steps(team) == {"studio": 2, "laptop": 1}
        assert hub_steps(team) == before
        (laptop.claude / "projects" / "-work" / "s1.jsonl").touch()


def test_rows_about_another_machine_change_nothing(team, laptop):
    team.write("s1.jsonl", prompt(), step(10), step(20))
    team.run("sync", now=MONDAY.isoformat())
    laptop.run("sync")
    before = hub_steps(team), team.sql("select * from machine where machine = 'studio'")
    key = before[0][0].context_key
    with connect(laptop.conninfo) as db:
        db.execute("insert into inbox_claim (machine, renamed_from) values ('studio', null), ('mine', 'studio')")
        db.execute(
            """insert into inbox_attempt (machine, attempt) values ('studio', '{"at": "2026-12-30T00:00:00Z"}')"""
        )
        db.execute("insert into inbox_event (context_key, at, kind) values (%s, %s, 'compaction')", [key, MONDAY])
        for session, machine in (("s1", "studio"), ("own", "laptop")):
            db.execute(
                """insert into inbox_context_fact (context_key, session_id, agent_id, machine, runtime, kind, value)
                values (%s, %s, '', %s, 'claude_code', 'agent_setting', 'renamed')""",
                [key, session, machine],
            )
    assert steps(team) == {"studio": 2}
    assert (hub_steps(team), team.sql("select * from machine where machine = 'studio'")) == before


ODD_VALUES = [
    ("context_fact", {"kind": "claimed_cost", "value": "much"}),
    ("context_fact", {"value": "\x1b[2J"}),
    ("sighting", {"branch": "\U0001f600" * 300}),
    ("sighting", {"at": "infinity"}),
    ("sighting", {"input_tokens": -5}),
    ("sighting", {"input_tokens": 2**31 - 1}),
    ("sighting", {"intake": "many\tprompt\t\t"}),
    ("sighting", {"extra_calls": '[{"part": 1, "context_key": 7}]'}),
    ("transcript_file", {"modified_at": "-infinity"}),
]


def test_the_inbox_refuses_values_that_no_parser_gives(team, laptop):
    calls = [{"type": "message", "output_tokens": 100}, {"type": "advisor_message", "output_tokens": 5}]
    laptop.write("s1.jsonl", prompt(), step(1, usage={"iterations": calls}))
    laptop.run("sync")
    for table, change in ODD_VALUES:
        columns = ", ".join(f"{name} = %s" for name in change)
        with pytest.raises(psycopg.errors.CheckViolation):
            team.db.execute(f"update inbox_{table} set {columns}", [*change.values()])


@pytest.mark.parametrize(
    "damage",
    ["update inbox_attempt set attempt = '[]'", """update inbox_sighting set extra_calls = '[{"part": 1.5}]'"""],
)
def test_rows_that_the_hub_cannot_use_are_dropped_and_stop_nothing(team, laptop, damage):
    team.write("s1.jsonl", step())
    laptop.write("s2.jsonl", step(0, "s2"))
    laptop.run("sync")
    team.db.execute(damage)
    team.run("sync")
    assert steps(team) == {"studio": 1}
    assert "laptop: the hub dropped what it sent" in team.run("status", status=3).out
    laptop.run("sync")
    assert steps(team) == {"studio": 1, "laptop": 1}


@pytest.mark.slow
def test_no_lock_that_a_laptop_holds_stops_the_hub(team, laptop, monkeypatch):
    monkeypatch.setattr(database, "LONGEST_WAIT_SECONDS", 0)
    laptop.write("s2.jsonl", step(0, "s2"))
    laptop.run("sync")
    team.write("s1.jsonl", step())
    with connect(laptop.conninfo) as db, ExitStack() as held:
        for lock, name in [*((lock, "") for lock in Lock), (Lock.MACHINE, "studio")]:
            held.enter_context(locked(db, lock, name))
        held.enter_context(db.transaction())
        db.execute("insert into inbox_claim (machine) values ('laptop'); select from own_transcript_file, own_machine")
        team.run("sync")
        assert steps(team) == {"studio": 1, "laptop": 1}

        team.db.execute("update setting set value = 'older' where name = 'definitions'")
        team.run("sync")
        with pytest.raises(psycopg.OperationalError):
            held.close()


def test_a_name_belongs_to_one_login_until_the_hub_gives_it_to_another(team, laptops):
    first, second = laptops("laptop"), laptops("other")
    second.settings("[machines.laptop]")
    for number, machine in enumerate((first, second)):
        machine.write("s.jsonl", step(0, f"s{number}"))
    first.run("sync")
    team.run("sync")
    assert f"the login {second.login} may not push" in second.run("sync", status=2).err
    team.settings(f'[machines.laptop]\npush = true\nlogin = "{second.login}"')
    team.run("sync")
    second.run("sync")
    first.run("sync", status=2)
    assert steps(team) == {"laptop": 2}


def test_a_laptop_that_is_renamed_in_its_own_settings_keeps_its_history(team, laptop):
    laptop.write("s1.jsonl", step())
    laptop.run("sync")
    team.run("sync")
    laptop.settings("[machines.macbook]")
    laptop.write("s1.jsonl", step(1))
    laptop.run("sync")
    assert steps(team) == {"macbook": 2}
    assert set(machines(team)) == {"studio", "macbook"}


def test_a_laptops_clock_vouches_for_no_time_after_the_hubs(team, laptop):
    laptop.run("sync", now="2030-01-01")
    team.run("sync", now=MONDAY.isoformat())
    assert team.sql("select synced_at from machine where machine = 'laptop'") == [(MONDAY,)]


def test_an_idle_laptop_still_reports(team, laptop):
    tuesday = MONDAY + timedelta(days=1)
    for now in (MONDAY, tuesday):
        laptop.run("sync", now=now.isoformat())
    team.run("sync")
    assert team.sql("select synced_at from machine where machine = 'laptop'") == [(tuesday,)]


def test_grants_come_back_when_an_upgrade_remakes_a_table_or_a_view(team, laptop):
    team.db.execute(
        """create table remade (like inbox_event including all); drop table inbox_event cascade;
        alter table remade rename to inbox_event; drop view own_machine;
        update setting set value = 'older' where name = 'definitions'"""
    )
    team.run("sync")
    laptop.write("s1.jsonl", prompt(), step(1))
    laptop.run("sync")
    assert steps(team) == {"laptop": 1}


def test_a_laptop_can_push_after_a_restore_but_cannot_restore(team, laptop):
    team.run("backup", team.folder / "team.dump")
    assert "Run this on the hub" in laptop.run("restore", team.folder / "team.dump", "--replace", status=1).err
    team.run("restore", team.folder / "team.dump", "--replace")
    laptop.write("s1.jsonl", step())
    laptop.run("sync")
    assert steps(team) == {"laptop": 1}


@pytest.mark.parametrize(
    ("format", "remedy"), [("9999", "Upgrade Seatmeter on this machine"), ("0011", "Upgrade the hub")]
)
def test_a_laptop_of_the_wrong_version_is_told_so(team, laptop, format, remedy):
    team.db.execute("update alembic_version set version_num = %s", [format])
    laptop.write("s1.jsonl", step())
    assert remedy in laptop.run("sync", status=1).err
    assert team.sql("select count(*) from sighting") == [(0,)]


def test_the_hub_names_a_laptop_without_reading_it_and_still_reads_itself(team, laptop):
    team.write("s1.jsonl", step())
    team.settings('[machines.laptop]\npush = true\naccount = "anna"')
    team.run("sync")
    assert steps(team) == {"studio": 1}
    assert team.sql("select synced_at from machine where machine = 'laptop'") == [(None,)]
    assert machines(team) == {"studio": (None, False, False), "laptop": ("anna", True, False)}

    team.settings('[machines.laptop]\npush = true\naccount = "anna"\nretired = true')
    team.run("sync")
    laptop.run("sync")
    assert machines(team)["laptop"] == ("anna", True, True)


def test_a_hub_with_no_transcripts_can_serve_laptops_alone(team):
    shutil.rmtree(team.claude)
    team.settings("[machines.laptop]\npush = true")
    team.run("sync")
    assert list(machines(team)) == ["laptop"]


def test_a_laptop_cannot_take_the_name_of_a_machine_that_the_hub_reads(team, laptop):
    laptop.settings("[machines.studio]")
    assert "studio: the hub reads a machine of this name" in laptop.run("sync", status=2).err
    team.settings("[machines.studio]\npush = true", machines={"desk": team.claude})
    team.run("sync")
    laptop.run("sync")
    team.run("sync")
    assert machines(team)["studio"] == (None, True, False)


def test_the_hubs_settings_are_refused_on_a_laptop(laptop):
    laptop.settings("[machines.laptop]\npush = true")
    assert "machines.laptop.push" in laptop.run("sync", status=2).err


def test_a_laptop_takes_back_the_names_of_a_folder_that_has_become_private(team, laptop):
    laptop.write("s1.jsonl", step(cwd="/home/anna/diary", gitBranch="secret"))
    laptop.run("sync")
    team.run("sync")
    shutil.rmtree(laptop.claude / "projects" / "-work")
    laptop.write("s2.jsonl", step(0, "s2"))
    laptop.settings('[machines.laptop]\nprivate = ["~/diary"]')
    laptop.run("sync")
    rows = team.json("usage", "--by", "project,branch")["rows"]
    assert sum(row["steps"] for row in rows) == 2 and not re.search("diary|secret", str(rows))


def test_rows_of_a_runtime_that_the_hub_does_not_know_are_left_out(team, laptop):
    laptop.write("s1.jsonl", step())
    laptop.run("sync")
    team.db.execute("update inbox_context_fact set runtime = 'other'")
    assert steps(team) == {}


def test_a_laptop_whose_row_the_inbox_refuses_is_told_so(team, laptop):
    team.db.execute("alter table inbox_sighting add constraint stricter check (output_tokens < 5)")
    laptop.write("s1.jsonl", step())
    assert "The hub refused a value" in laptop.run("sync", status=1).err


def test_a_reading_and_a_sidecar_count_though_they_are_pushed_without_their_session(team, laptop):
    laptop.write("s1.jsonl", step())
    laptop.write("s1/subagents/agent-a1.jsonl", prompt(1, agentId="a1"), step(2, agentId="a1"))
    laptop.run("sync")
    team.run("sync")
    laptop.write("s1/subagents/agent-a1.meta.json", {"agentType": "Explore"})
    laptop.write("readings.jsonl", reading("s1"), reading("with-no-steps-yet"))
    laptop.run("sync")
    team.run("sync")
    assert team.sql("select agent_type from context where agent_id = 'a1'") == [("Explore",)]
    assert team.sql("select count(*) from meter_sighting") == [(2,)]


def test_a_reading_or_a_report_that_names_another_machines_session_or_call_is_left_out(team, laptop):
    launch = step(0, tools=[call("Task", "c1", subagent_type="worker")])
    team.write("s1.jsonl", launch, tool_result(5, result={"agentId": "a1"}, call="c1"))
    team.write("s1/subagents/agent-a1.jsonl", step(1, agentId="a1"))
    laptop.write("s2.jsonl", step(0, "s2", tools=[call("Task", "c1", subagent_type="another")]))
    laptop.write("s1/subagents/agent-a2.meta.json", {"agentType": "Explore"})
    laptop.write("readings.jsonl", reading("s1"))
    for machine in (team, laptop, team):
        machine.run("sync")
    assert team.sql("select distinct agent_type from agent_report where agent_type is not null") == [("worker",)]
    assert team.sql("select from meter_sighting") == []


def test_a_laptops_copy_of_a_step_keeps_no_name_of_a_folder_that_the_hub_makes_private(team, laptop):
    tools = ["mcp__secret__find"]
    team.write("s1.jsonl", step(id="1", cwd="/diary", gitBranch="secret", attributionSkill="secret", tools=tools))
    laptop.write("s1.jsonl", step(id="1"))
    for machine in (team, laptop, team):
        machine.run("sync")
    team.settings('[machines.studio]\nprivate = ["/diary"]')
    team.run("sync")
    assert "secret" not in str(team.sql("select * from sighting") + team.sql("select * from step"))
