"""What the rest of Seatmeter knows about Pi."""

from seatmeter.client import Client
from seatmeter.etl.runtimes.remedies import COMMON_REMEDIES

_TRIED = ("fresh", "fresh.human", "no_idle", "no_idle.watchdog", "short_instructions")

CLIENT = Client(
    name="pi",
    title="Pi",
    tool_groups={"searches": ("grep", "find", "ls"), "subagents' reports": ("subagent",)},
    resume_command="pi --session",
    script_command="pi -p",
    fresh_command="/new",
    compact_command="/compact",
    stop_key="Esc",
    settings_file="~/.pi/agent/settings.json",
    instructions_file="AGENTS.md",
    remedies={action: COMMON_REMEDIES[action] for action in _TRIED},
    has_subscription=False,
)
