"""A laptop that holds a copy of another machine's session changes none of that session's figures."""

from tests.lines import call, prompt, step, tool_result


def sync(*machines):
    for machine in machines:
        machine.run("sync")


def test_the_clients_own_count_in_a_copy_is_not_set_against_the_laptops_steps(team, laptop):
    first, second = step(0, id="1", output=40_000), step(10, id="2", output=40_000)
    team.write("s1.jsonl", first)
    laptop.write("s1.jsonl", first, second, {"type": "cost-state", "sessionId": "s1", "totalCostUSD": 2})
    sync(team, laptop, team)
    usage = team.json("usage")
    assert (usage["total"]["cost_usd"], usage["unlogged_usd"]) == (2, 0)


def test_a_commit_stays_with_the_machine_that_made_it_whatever_time_a_laptop_gives_it(team, laptop):
    commit = call("Bash", command="git commit -m x")
    team.write("s1.jsonl", step(10, tools=[commit]), tool_result(11))
    laptop.write("s2.jsonl", step(0, "s2", tools=[commit]), tool_result(1, "s2"))
    sync(team, laptop, team)
    assert team.sql("select machine from commits('-infinity', 'infinity')") == [("studio",)]


def test_a_broadcast_is_heard_only_on_the_machine_that_it_was_sent_on(team, laptop):
    broadcast = step(0, "s1", tools=[call("Bash", command="rig broadcast 'It shipped.'")])
    laptop.write("s1.jsonl", broadcast)
    laptop.write("s2.jsonl", prompt(5, "s2", "It shipped."), step(6, "s2"))
    team.write("s3.jsonl", prompt(7, "s3", "Fix the tax"), step(8, "s3"))
    sync(team, laptop, team)
    woken = team.sql("select machine, trigger from charge where session_id <> 's1' order by at")
    assert woken == [("laptop", "agent_message"), ("studio", "human")]
