"""What the rest of Seatmeter knows about opencode."""

from seatmeter.client import Client
from seatmeter.etl.runtimes.remedies import COMMON_REMEDIES

_TRIED = ("fresh.human", "no_idle.script")

CLIENT = Client(
    name="opencode",
    title="opencode",
    built_in_agents=("general", "explore"),
    tool_groups={"searches": ("grep", "glob", "list"), "subagents' reports": ("task",)},
    resume_command="opencode --session",
    script_command="opencode run",
    fresh_command="/new",
    compact_command="/compact",
    stop_key="Esc twice",
    settings_file="~/.config/opencode/opencode.json",
    instructions_file="AGENTS.md",
    remedies={action: COMMON_REMEDIES[action] for action in _TRIED},
    has_subscription=False,
)
