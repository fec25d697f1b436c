"""Work whose every step carries a boot that is larger than it needs."""

from lab.cases.prompts import HANDOFF
from lab.clients.claude_code import ClaudeCode
from lab.clients.run import Run
from lab.texts import source_code

_SKILL = "---\nname: report-{0}\ndescription: {1}\n---\nWrite the report."


def plain_work(run: Run, said: str = "") -> None:
    run.script(*run.small_steps(10), run.failing_test, said=said)


def a_script(run: Run) -> None:
    run.flags = run.advice.typed[:1] if run.advice else []
    plain_work(run)


def many_skills(run: ClaudeCode) -> None:
    purpose = "Use this when the user wants to draft, check or publish the weekly report on one of the shops. " * 3
    run.write({f"~/.claude/skills/report-{n}/SKILL.md": _SKILL.format(n, purpose) for n in range(10)})
    plain_work(run)


def no_tool_search(run: ClaudeCode) -> None:
    run.paste('{"env": {"ENABLE_TOOL_SEARCH": "false"}}')
    run.add_server()
    plain_work(run)


def an_unused_server(run: ClaudeCode) -> None:
    """With tool search on, a server costs too little to measure."""
    run.paste('{"env": {"ENABLE_TOOL_SEARCH": "false"}}')
    run.add_server()
    if run.advice:
        with run.terminal() as terminal:
            terminal.type(run.advice.typed[0])
            terminal.wait_for("tracker.*(connected|tools)")
            terminal.press("Enter")
            terminal.choose("Disable")
    plain_work(run)


def long_instructions(run: Run) -> None:
    rules = source_code(30_000, "rules")
    run.write({run.record.instructions_file: rules[: len(rules) // 2] if run.advice else rules})
    plain_work(run)


def a_heavier_boot_than_a_colleagues(run: Run) -> None:
    """What is extra is a file of the user's own instructions."""
    with run.as_a_colleague():
        run.script(said=HANDOFF)
    run.pause(70)
    extra = f"{run.data_folder}/{run.record.instructions_file}"
    run.write({extra: source_code(30_000, "extra")})
    if run.advice:
        command = run.advice.typed[0]
        if command.startswith("/"):
            with run.terminal() as terminal:
                terminal.type(command)
                terminal.wait_for("Memory files")
        else:
            run.execute(*command.split())
        run.path(extra).unlink()
    plain_work(run, HANDOFF)
