import json

from tests.lines import prompt, seat, step, tool_result


def title(name, session):
    return {"type": "custom-title", "customTitle": name, "sessionId": session}


def named(team, column="seat"):
    team.run("sync")
    return {row["context"]: row[column] for row in team.json("usage", "--by", f"context,{column}")["rows"]}


def sidecar(team, agent, **fields):
    team.write(f"s1/subagents/agent-{agent}.meta.json", json.dumps(fields).encode())


def test_each_kind_of_evidence_names_its_seat_and_the_user_can_see_which(team):
    team.write("a.jsonl", title("dev-builder@shop", "a"), seat("ignored", "a"), step(0, "a"))
    team.write("b.jsonl", title("dev-builder@shop-h1a2b3c4d", "b"), step(0, "b"))
    identity = "OpenRig session identity:\n- rig: shop\n- session: qa-tester@shop\n"
    team.write("c.jsonl", prompt(0, "c", identity), step(1, "c"))
    team.write("d.jsonl", step(0, "d", teamName="shop", agentName="reviewer"))
    team.write("e.jsonl", title("fix-the-cart", "e"), step(0, "e", teamName="shop"))
    team.write("f.jsonl", seat("planner", "f"), step(0, "f"))
    team.run("sync")
    assert {(row["seat"], row["source"], row["contexts"]) for row in team.json("seats")["rows"]} == {
        ("dev-builder@shop", "openrig", 2),
        ("qa-tester@shop", "openrig", 1),
        ("reviewer", "agent_team", 1),
        ("studio", "machine", 1),
        ("planner", "agent_flag", 1),
    }


def test_a_subagent_works_for_its_spawner_and_a_teammate_for_itself(team):
    for agent in ("a1", "a2", "a3"):
        team.write(f"s1/subagents/agent-{agent}.jsonl", prompt(0, agentId=agent), step(1, agentId=agent))
    team.write("s1/subagents/agent-a2.jsonl", tool_result(2, result={"agentId": "a3"}, agentId="a2"))
    assert set(named(team).values()) == {"studio"}
    team.write("s1.jsonl", seat("lead"))
    sidecar(team, "a2", taskKind="in_process_teammate", agentType="ann", customAgentType="reviewer")
    assert named(team) == {"s1/a1": "lead", "s1/a2": "ann", "s1/a3": "ann"}


def test_a_subagents_type_comes_from_the_best_evidence(team):
    call = {"type": "tool_use", "id": "toolu_9", "name": "Task", "input": {"subagent_type": "called"}}
    team.write(
        "s1.jsonl",
        step(0, tools=[call]),
        tool_result(5, result={"agentId": "a1", "agentType": "reported"}),
        tool_result(5, result={"agentId": "a2", "agentType": "reported"}),
        tool_result(5, result={"agentId": "a3"}, call="toolu_9"),
    )
    sidecar(team, "a1", agentType="beside")
    for agent in ("a1", "a2", "a3", "a4", "acompact-1"):
        team.write(f"agent-{agent}.jsonl", step(1, agentId=agent, attributionAgent="attributed"))
    team.write("agent-a5.jsonl", prompt(0, text="Warmup", agentId="a5"), step(1, agentId="a5"))
    team.write("agent-a6.jsonl", step(1, agentId="a6"))
    assert named(team, "agent_type") == {
        "s1": "main", "s1/a1": "beside", "s1/a2": "reported", "s1/a3": "called", "s1/a4": "attributed",
        "s1/acompact-1": "compaction", "s1/a5": "warmup", "s1/a6": "warmup",
    }  # fmt: skip
    assert {row["context"] for row in team.json("steps")["rows"] if not row["is_boot"]} == {
        "s1/acompact-1", "s1/a5", "s1/a6",
    }  # fmt: skip


def test_the_first_matching_rule_renames_all_history_after_the_files_are_gone(team):
    files = [
        team.write("a.jsonl", title("hermes (2) 100%", "a"), step(0, "a"), step(1, "a", agentId="a1")),
        team.write("b.jsonl", step(0, "b", cwd="/work/api_1"), step(1, "b", cwd="/elsewhere")),
        team.write("c.jsonl", step(0, "c", cwd="/work/apix1")),
    ]
    team.run("sync")
    for file in files:
        file.unlink()
    team.settings(
        '[[seats]]\nname = "coordinator"\nsession = "herm?s (*%"\n'
        '[[seats]]\nname = "api"\ncwd = "*/api_[0-9]"\nmachine = "stu*"\n'
        '[[seats]]\nname = "late"\nsession = "hermes*"'
    )
    assert named(team) == {"a": "coordinator", "a/a1": "coordinator", "b": "api", "c": "studio"}
    team.settings("")
    assert set(named(team).values()) == {"studio"}
