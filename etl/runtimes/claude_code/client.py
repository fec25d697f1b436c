"""What the rest of Seatmeter knows about Claude Code."""

from seatmeter.client import Client
from seatmeter.etl.runtimes.remedies import COMMON_REMEDIES

CLIENT = Client(
    name="claude_code",
    title="Claude Code",
    built_in_agents=("general-purpose", "Explore", "Plan", "fork"),
    wide_agent="general-purpose",
    narrow_agent="Explore",
    tool_groups={
        "files read": ("Read",),
        "searches": ("Grep", "Glob"),
        "shell output": ("BashOutput",),
        "subagents' reports": ("Task", "Agent", "TaskOutput"),
    },
    logs_skills=True,
    has_cache_setting=True,
    resume_command="claude --resume",
    agent_command="claude --agent",
    script_command="claude -p",
    fresh_command="/clear",
    compact_command="/compact",
    stop_key="Esc",
    settings_file="~/.claude/settings.json",
    instructions_file="CLAUDE.md",
    remedies={
        **COMMON_REMEDIES,
        "compact": 'set `"autoCompactWindow": {parameters.compact_at}` in {client.settings_file}.',
        "hour_cache": 'set `"promptCacheTtl": "1h"` in {client.settings_file}.',
        "lean_boot": (
            "compare `/context` with {leanest}'s, and turn off what is extra in `/mcp`, `/plugin` or `/memory`."
        ),
        "unused_servers": "open `/mcp`, and choose “Disable in this project” for each server that is not used there.",
    },
    caveats={
        "shell_output": "Claude Code's limit drops the end, where a command says what failed.",
        "subagent_model": (
            "`CLAUDE_CODE_SUBAGENT_MODEL` moves every type only with `CLAUDE_CODE_SUBAGENT_MODEL_FORCE=1`."
        ),
        "unused_skills": "Hiding Claude Code's own skills can make the boot larger.",
    },
    account="default",
    how_to_read_meter="the weekly figure from /usage in Claude Code, or make `seatmeter statusline` its status line.",
)
