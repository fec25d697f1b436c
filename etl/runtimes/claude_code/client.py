"""What the rest of Seatmeter knows about Claude Code."""

from seatmeter.client import Client
from seatmeter.etl.runtimes.claude_code.remedies import CORE_TOOLS, FIRST_VERSIONS, REMEDIES, SETTINGS, TODO_TOOLS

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
    core_tools=CORE_TOOLS,
    optional_tools=("Workflow", "ScheduleWakeup", "ReportFindings", "ListAgents"),
    deferred_tools=(
        *("CronCreate", "CronDelete", "CronList", "EnterWorktree", "ExitWorktree", "Monitor", "NotebookEdit"),
        *("SendMessage", "TaskStop", "WebFetch", "WebSearch"),
    ),
    todo_tools=TODO_TOOLS,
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
    how_to_paste="Merge it with what is there.",
    remedies=REMEDIES,
    settings=SETTINGS,
    first_versions=FIRST_VERSIONS,
    caveats={"shell_output": "Claude Code's hook needs jq, and leaves a failing command's output alone."},
    account="default",
    how_to_read_meter="the weekly figure from /usage in Claude Code, or make `seatmeter statusline` its status line.",
)
