"""Work that is given to too many subagents, to too wide a type, or to too dear a model."""

from lab.cases.boot import plain_work
from lab.clients.claude_code import ClaudeCode
from lab.clients.codex import Codex
from lab.texts import source_code


def a_fan_out(run: ClaudeCode) -> None:
    run.write({"CLAUDE.md": source_code(6000, "rules")})
    reads = run.reads(4, 1000)
    jobs = [reads] if run.advice else [[read] for read in reads]
    run.script(*run.delegate(jobs), run.failing_test)


def a_subagent_that_reads(run: ClaudeCode) -> None:
    agent_type = "Explore" if run.advice and "Explore" in run.advice.instruction else "general-purpose"
    run.script(*run.delegate([run.reads(6, 3000)], agent_type), run.failing_test)


def subagents_of_two_types(run: ClaudeCode) -> None:
    wide, narrow = (run.delegate([run.reads(4, 12_000, name)], name) for name in ("general-purpose", "Explore"))
    run.script(*wide, *narrow, run.failing_test)


def fast_mode_in_claude_code(run: ClaudeCode) -> None:
    """A script ignores the setting, and the mock has no organisation to allow it."""
    run.paste('{"fastMode": true, "model": "claude-opus-5-5"}')
    run.environment["CLAUDE_CODE_SKIP_FAST_MODE_ORG_CHECK"] = "1"
    with run.terminal() as terminal:
        terminal.type(run.plan(*run.small_steps(10), run.failing_test))


def fast_mode_in_codex(run: Codex) -> None:
    run.paste('service_tier = "fast"')
    plain_work(run)
