"""What the rest of Seatmeter knows about Codex."""

from seatmeter.client import Client

CLIENT = Client(
    name="codex",
    title="Codex",
    built_in_agents=("default", "explorer", "worker", "review"),
    logs_meter=True,
    fast_mode_uses_allowance=True,
)
