"""Opus 4.8 costs $5 a million input tokens, $0.50 read from the cache and $10 written to it for an hour."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from pytest import approx

from seatmeter.reports.costs.contents import contents_in, cost_by_group
from seatmeter.reports.costs.holdings import held_by
from seatmeter.reports.periods import Period
from tests.lines import MONDAY, compaction, prompt, step
from tests.team import SHARED, needs_shared

DAY = Period(MONDAY, MONDAY + timedelta(1))


def call(id, name, **input):
    return {"type": "tool_use", "id": id, "name": name, "input": input}


def result(at, id, chars, session="s1"):
    return prompt(at, session, [{"type": "tool_result", "tool_use_id": id, "content": "x" * chars}])


def costs(team, since="-infinity", until="infinity"):
    rows = team.sql("select source, name, detail, sum(cost_usd) from contents(%s, %s) group by 1, 2, 3", since, until)
    return {" ".join(filter(None, row[:3])): row[3] for row in rows}


@pytest.fixture
def two_reads(team):
    """A boot of 30,000 and a prompt of 100 tokens, a file of 6,000 and a test's 2,000 side by side, and an answer."""
    tools = [call("a", "Read", file_path="cart.py"), call("b", "Bash", command="pytest")]
    team.write(
        "s1.jsonl",
        prompt(0, text="x" * 270, parentUuid=None),
        step(1, write=30_100, output=500, tools=tools),
        result(2, "a", 15_000),
        result(2, "b", 5000),
        step(3, read=30_100, write=8500, output=300),
        prompt(60, text="x" * 270),
        step(61, read=38_600, write=400),
    )
    team.run("sync")
    return team


def test_a_piece_costs_its_write_and_every_later_read(two_reads):
    assert costs(two_reads) == approx(
        {
            "boot": 30_000 * 11e-6,
            "prompt": 100 * 11e-6 + 100 * 10e-6,
            "tool_result Read whole file": 6000 * 10.5e-6,
            "tool_result Bash pytest": 2000 * 10.5e-6,
            "own_output": 500 * 10.5e-6 + 300 * 10e-6,
        }
    )
    assert list(cost_by_group(contents_in(two_reads.db, DAY)))[:3] == ["boot", "files read", "shell output"]


def test_an_earlier_piece_is_charged_for_the_periods_steps_only(two_reads):
    later = costs(two_reads, MONDAY + timedelta(seconds=30))
    assert (later["boot"], later["tool_result Read whole file"]) == approx((30_000 * 0.5e-6, 6000 * 0.5e-6))


def test_a_context_over_time_holds_each_steps_whole_prompt(two_reads):
    [(key,)] = two_reads.sql("select context_key from context")
    held = [holding.tokens for holding in held_by(two_reads.db, DAY, [key], 3)[key].over_time]
    assert [sum(tokens.values()) for tokens in held] == approx([30_100, 38_600, 39_000])
    assert held[2]["files read"] == approx(6000)
    [in_one_stage], usd = held_by(two_reads.db, DAY, [key], 1)[key]
    assert in_one_stage.tokens == approx(held[2])
    assert usd.total() == approx(sum(costs(two_reads).values()))


def test_history_without_lengths_is_split_by_its_growth_and_its_tools(two_reads):
    two_reads.db.execute("update step set intake = ''")
    found = costs(two_reads)
    assert (found["tool_result Read"], found["tool_result Bash pytest"]) == approx((4000 * 10.5e-6,) * 2)
    assert found["boot"] == approx(30_100 * 11e-6, rel=1e-3)


def test_a_cleared_result_stops_costing_and_the_rest_stays(team):
    team.write(
        "s1.jsonl",
        prompt(0, text="x" * 270, parentUuid=None),
        step(1, write=30_000, output=0, tools=[call("a", "Read", file_path="cart.py")]),
        result(2, "a", 27_000),
        step(3, read=30_000, write=10_000, output=0),
        compaction(4) | {"subtype": "microcompact_boundary", "parentUuid": "x",
                         "microcompactMetadata": {"compactedToolIds": ["a"]}},
        step(5, read=30_000, output=0),
    )  # fmt: skip
    team.run("sync")
    expected = {"boot": 29_900 * 11e-6, "prompt": 100 * 11e-6, "tool_result Read whole file": 10_000 * 10e-6}
    assert costs(team) == approx(expected)


def known_context(rng, session):
    """Lines whose results run at 2.3 to 3.1 characters a token, and what each source truly cost."""
    lines, truth = [prompt(0, session, "x" * 540, parentUuid=None)], Counter()
    old, new = Counter(), Counter(boot=rng.randint(20_000, 40_000), prompt=200)
    for n in range(1, 80):
        missed, output = rng.random() < 0.05, rng.randint(50, 900)
        read = 0 if missed else old.total()
        for source in old | new:
            truth[source] += old[source] * (10e-6 if missed else 0.5e-6) + new[source] * 10e-6
        old += new
        tools = [
            call(f"{session}-{n}-{i}", rng.choice(["Read", "Grep", "mcp__db__ask"])) for i in range(rng.randint(0, 3))
        ]
        lines.append(step(10 * n, session, read=read, write=old.total() - read, output=output, tools=tools))
        new = Counter(own_output=output)
        for tool in tools:
            tokens = rng.randint(100, 5000)
            new[tool["name"].replace("mcp__db__ask", "db")] += tokens
            lines.append(result(10 * n + 1, tool["id"], int(tokens * rng.uniform(2.3, 3.1)), session))
        if not tools:
            new["prompt"] = rng.randint(20, 400)
            lines.append(prompt(10 * n + 1, session, "x" * int(new["prompt"] * 2.7)))
        if n == 50:
            old, new = Counter(), Counter(boot=old["boot"], summary=8000)
            lines += [compaction(10 * n + 2, session), prompt(10 * n + 3, session, "x" * 21_000, isCompactSummary=True)]
    return lines, truth


def test_each_source_of_generated_contexts_is_within_three_percent(team):
    truth = Counter()
    for n in range(5):
        lines, own = known_context(random.Random(n), f"s{n}")
        team.write(f"s{n}.jsonl", *lines)
        truth += own
    team.run("sync")
    found = team.sql("select coalesce(name, source), sum(cost_usd) from contents('-infinity', 'infinity') group by 1")
    assert dict(found) == approx(dict(truth), rel=0.03)


def wild_session(rng, session, earlier_steps):
    """Anything at all: prompts that shrink or vanish, forks, parallel tools, placeholders and further calls."""
    lines, at = (
        [{"type": "agent-setting", "agentSetting": rng.choice("ab"), "sessionId": session}],
        rng.randint(0, 9000),
    )
    if earlier_steps and rng.random() < 0.4:
        lines += [line | {"sessionId": session, "forkedFrom": {"sessionId": "s0"}} for line in earlier_steps[:4]]
    size = rng.randint(0, 40_000)
    for n in range(rng.randint(1, 30)):
        at += rng.choice([1, 30, 4000])
        size = rng.choice([size + rng.randint(0, 9000)] * 5 + [size, size // 2, rng.randint(0, 50)])
        read = rng.choice([0, size, rng.randint(0, size)])
        uncached = rng.choice([0, rng.randint(0, size - read)])
        tools = [call(f"{session}-{n}-{i}", rng.choice(["Read", "Bash"])) for i in range(rng.randint(0, 3))]
        advisor = [{"type": "message"}, {"type": "advisor_message", "input_tokens": 900, "output_tokens": 9}]
        line = step(
            at, session, input=uncached, read=read, write=size - read - uncached, hour=rng.random() < 0.5,
            output=rng.randint(0, 3000), tools=tools, text="x" * rng.choice([0, 9000]),
            message={"stop_reason": rng.choice([None, "end_turn"])}, gitBranch=rng.choice(["main", "fix"]),
            usage=rng.choice([{}] * 8 + [{"iterations": advisor}, {"server_tool_use": {"web_search_requests": 2}}]),
        )  # fmt: skip
        earlier_steps.append(line)
        lines += [line, *(result(at + 0.1, tool["id"], rng.choice([0, 40, 30_000]), session) for tool in tools)]
        cleared = {
            "subtype": "microcompact_boundary",
            "microcompactMetadata": {"compactedToolIds": [f"{session}-{n - 2}-0"]},
        }
        lines += rng.choice([[]] * 5 + [[compaction(at + 0.2, session) | kind] for kind in ({}, cleared)])
        lines += rng.choice([[], [], [prompt(at + 0.3, session)]])
    return lines


def test_the_pieces_sum_to_the_inputs_cost_for_any_period_seat_branch_and_context(team):
    rng, earlier_steps = random.Random(1), []
    for n in range(60):
        team.write(f"s{n}.jsonl", *wild_session(rng, f"s{n}", earlier_steps))
    team.run("sync")
    for _ in range(25):
        since = MONDAY + timedelta(seconds=rng.randint(0, 30_000))
        asked = since, since + timedelta(seconds=rng.randint(1, 50_000)), rng.choice([None, "a"])
        branch = rng.choice([None, "fix"])
        pieces = team.sql("select context, sum(cost_usd) from contents(%s, %s, %s, %s) group by 1", *asked, branch)
        paid = team.sql(
            """select context, sum(cost_usd - output_usd - searches * search_rate) from charges(%s, %s, %s)
            where branch = coalesce(%s, branch) group by 1""",
            *asked,
            branch,
        )
        assert {row[0]: row[1] for row in pieces if row[1] > 1e-9} == approx({c: usd for c, usd in paid if usd > 1e-9})


def test_what_comes_in_after_a_prompt_has_shrunk_pays_for_its_full_size(team):
    team.write(
        "s1.jsonl",
        step(1, write=40_000, output=0),
        step(2, read=20_000, output=0, tools=[call("a", "Read", file_path="cart.py")]),
        result(3, "a", 27_000),
        step(4, read=20_000, write=10_000, output=0),
        step(5, read=30_000, output=0),
    )
    team.run("sync")
    assert costs(team)["tool_result Read whole file"] == approx(10_000 * 10.5e-6)


def test_a_prompt_that_shrinks_without_end_still_adds_up(team):
    team.write("s1.jsonl", *(step(n, read=[200_000, 2][n % 2], output=0) for n in range(400)))
    team.run("sync")
    assert sum(costs(team).values()) == approx(200 * 200_002 * 0.5e-6)


@needs_shared
def test_the_boot_of_the_current_client_is_itemised(team):
    team.settings(machines={"m": SHARED / "claude-code" / "2.1.358"})
    team.run("sync")
    boot = {name: usd for name, usd in costs(team).items() if name.startswith("boot")}
    assert max(boot, key=boot.get) == "boot built-in tools" and {"boot system prompt", "boot skill list"} < boot.keys()
