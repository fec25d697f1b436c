"""A database of format 0004 picks up the new evidence from the files that are still on disk.

evidence-0004.sql holds the rows that the released parser stored for the files of `write_files`. Never remake it.
"""

from pathlib import Path

from seatmeter.db.upgrade.migrate import migrate
from tests.lines import attachment, call, prompt, seat, step, tool_result
from tests.team import Team

EVIDENCE = ("sighting", "event", "context_fact", "agent_report", "meter_sighting", "work_event", "step_mark")


def write_files(team):
    def title(name, session):
        return {"type": "custom-title", "customTitle": name, "sessionId": session}

    limit = "You've hit your Fable limit · resets Dec 17, 10am (UTC)"
    gateway = {"id": "chatcmpl-7f3a9c21e8b44d06"}
    team.write(
        "lead.jsonl",
        title("dev-lead@shop", "lead"),
        prompt(0, "lead", turnOrigin="sdk", gitBranch="fix"),
        step(1, "lead", id="a1", tools=[call("Bash", command="git commit")], gitBranch="fix"),
        tool_result(2, "lead", gitBranch="fix"),
        step(3, "lead", model="<synthetic>", error="rate_limit", text=limit),
        title("dev-aaa@shop", "lead"),
    )
    sent, came = {"model": "claude-opus-4-8"}, {"requestId": "req_1", "usage": {"input_tokens": 0, "output_tokens": 7}}
    calls = attachment("model_call", 4, "lead", sent=sent), attachment("model_call", 5, "lead", came=came)
    team.write("lead/subagents/model-calls/calls.jsonl.record", *calls)
    copied = prompt(0, "fork", turnOrigin="sdk"), step(1, "fork", id="a1", requestSessionId="lead")
    team.write("fork.jsonl", title("dev-qa@shop", "fork"), *copied, step(9, "fork", id="b1"))
    team.write(
        "relay.jsonl",
        seat("claude", "relay"),
        prompt(20, "relay"),
        step(21, "relay", output=0, message=gateway | {"stop_reason": None}),
        step(22, "relay", input=1000, message=gateway),
    )
    return team.write("gone.jsonl", seat("claude", "gone"), prompt(30, "gone"), step(31, "gone", id="c1", output=55))


def test_files_on_disk_are_read_again_and_those_that_are_gone_lose_nothing(server, tmp_path):
    with Team(server, tmp_path, template="template0") as team:
        write_files(team).unlink()
        migrate(team.db, "0004")
        team.db.execute(Path(__file__).with_name("evidence-0004.sql").read_text().replace("FOLDER", str(team.claude)))

        team.run("sync")
        assert team.sql("select seat, trigger, kind, branch, output_tokens from charge order by at") == [
            ("dev-lead@shop", "script", "ship", "fix", 100),
            ("dev-lead@shop", "script", "compaction", "fix", 7),
            ("dev-qa@shop", "script", "answer", "unknown", 100),
            ("studio", "human", "answer", "unknown", 100),
            ("studio", "human", "answer", "unknown", 55),
        ]
        assert team.sql("select limit_type, limit_name from meter_sighting") == [("model", "Fable")]
        assert team.sql("select branch from work_event") == [("fix",)]
        of_the_old_parser = " union ".join(f"select context_key from {t} where parser_version = 0" for t in EVIDENCE)
        assert team.sql(f"select session_id from context where context_key in ({of_the_old_parser})") == [("gone",)]

        counts = "select " + ", ".join(f"(select count(*) from {table}) as {table}" for table in EVIDENCE)
        before = team.sql(counts)
        # Now the files look just as they did, so only the parser's version can have them read again.
        team.db.execute("update transcript_file set parser_version = 0")
        assert "4 files" in team.run("sync").out and team.sql(counts) == before
