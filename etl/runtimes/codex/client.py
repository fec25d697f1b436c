"""What the rest of Seatmeter knows about Codex."""

from seatmeter.client import Client
from seatmeter.etl.runtimes.remedies import COMMON_REMEDIES

_SETTINGS = {
    "compact": '{"model_auto_compact_token_limit": {{ parameters.compact_at }}}',
    "shell_output": '{"tool_output_token_limit": {{ parameters.shell_tokens }}}',
    "standard_speed": '{"service_tier": "default"}',
    "cheaper_model": '{"model": {{ model | tojson }}}',
}

CLIENT = Client(
    name="codex",
    title="Codex",
    built_in_agents=("default", "explorer", "worker", "review"),
    tool_groups={
        "shell output": ("exec", "wait", "write_stdin"),
        "subagents' reports": ("spawn_agent", "wait_agent", "close_agent"),
    },
    # It can use a skill by reading its file, which leaves no sign that it was a skill.
    logs_skills=False,
    resume_command="codex resume",
    script_command="codex exec",
    fresh_command="/new",
    compact_command="/compact",
    stop_key="Esc",
    settings_file="~/.codex/config.toml",
    instructions_file="AGENTS.md",
    how_to_paste="Put it at the very top, in place of any line of the same name. Codex ignores it below a table.",
    remedies={
        **COMMON_REMEDIES,
        **dict.fromkeys(_SETTINGS, "set `{setting}` at the top of {client.settings_file}."),
        "lean_boot": "compare `codex mcp list` and ~/.codex/AGENTS.md with {leanest}'s, and remove what is extra.",
    },
    settings=_SETTINGS,
    caveats={"subagent_model": "Codex saves less, since it gives a forked subagent a second system prompt."},
    todo_tools=("update_plan",),
    subagents_share_cache=True,
    # OpenAI's rate card gives 125 credits for a million input tokens of a model that lists them at $5.
    credits_per_usd=25,
    logs_meter=True,
    fast_mode_uses_allowance=True,
)
