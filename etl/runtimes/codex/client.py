"""What the rest of Seatmeter knows about Codex."""

from seatmeter.client import Client
from seatmeter.etl.runtimes.remedies import COMMON_REMEDIES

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
    # Codex ignores a setting that stands below its file's first table.
    remedies={
        **COMMON_REMEDIES,
        "compact": (
            "set `model_auto_compact_token_limit = {parameters.compact_at}` at the top of {client.settings_file}."
        ),
        "lean_boot": "compare `codex mcp list` and ~/.codex/AGENTS.md with {leanest}'s, and remove what is extra.",
        "shell_output": (
            "set `tool_output_token_limit = {parameters.shell_tokens}` at the top of {client.settings_file}."
        ),
        "unused_servers": "add `enabled = false` to each unused server's table in {client.settings_file}.",
    },
    caveats={
        "shell_output": "Only Codex can cut it so.",
        "subagent_model": (
            "Codex's `agents.default_subagent_model` saves less than this, since a forked subagent loses its "
            "parent's cache."
        ),
    },
    # OpenAI's rate card gives 125 credits for a million input tokens of a model that lists them at $5.
    credits_per_usd=25,
    logs_meter=True,
    fast_mode_uses_allowance=True,
)
