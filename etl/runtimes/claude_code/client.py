"""What the rest of Seatmeter knows about Claude Code."""

from seatmeter.client import Client

CLIENT = Client(
    name="claude_code",
    title="Claude Code",
    built_in_agents=("general-purpose", "Explore", "Plan", "fork"),
    account="default",
    how_to_read_meter="the weekly figure from /usage in Claude Code, or make `seatmeter statusline` its status line.",
)
