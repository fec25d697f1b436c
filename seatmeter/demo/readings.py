"""What the made-up team's status line saw of a Claude allowance whose size only this module knows."""

import json
from collections import defaultdict
from datetime import datetime, time, timedelta
from pathlib import Path
from random import Random

from seatmeter.demo.truth import TrueStep, Truth
from seatmeter.etl.runtimes.claude_code.statusline import FILE

_MACHINE = "studio"
_THURSDAY, _RESET_AT = 3, time(13)
# The meter's weights are near list prices, but not at them.
_FAMILY_WEIGHTS = {"opus": 1.0, "sonnet": 0.5, "haiku": 0.2}
_CHAT_POINTS = (3.0, 4.5)


def write_readings(truth: Truth, seed: int = 1) -> Path:
    """The dearest window just reaches the limit. On each Thursday night, someone chats."""
    random = Random(f"readings {seed}")
    windows: dict[datetime, list[TrueStep]] = defaultdict(list)
    for step in (step for step in truth.steps if "claude" in step.model):
        windows[_next_reset(step.time.astimezone(truth.zone))].append(step)
    allowance = max((sum(map(_weight, steps)) for steps in windows.values()), default=1) / 0.97
    path = truth.machines[_MACHINE] / "projects" / FILE
    with path.open("w", encoding="utf-8") as file:
        for reset, steps in windows.items():
            chat_at = reset - timedelta(days=6, hours=14)
            used, shown, chat = 0.0, -1, random.uniform(*_CHAT_POINTS)
            for step in steps:
                used += 100 * _weight(step) / allowance
                percent = min(round(used + chat * (step.time > chat_at)), 100)
                if step.machine == _MACHINE and percent != shown:
                    shown = percent
                    file.write(json.dumps(_line(step, percent, reset)) + "\n")
    return path


def _next_reset(local: datetime) -> datetime:
    day = local.date() + timedelta((_THURSDAY - local.weekday()) % 7)
    reset = datetime.combine(day, _RESET_AT, local.tzinfo)
    return reset if reset > local else reset + timedelta(7)


def _weight(step: TrueStep) -> float:
    family = next(weight for name, weight in _FAMILY_WEIGHTS.items() if name in step.model)
    return family * (
        step.input_tokens + 0.1 * step.cache_read_tokens + 1.8 * step.cache_write_tokens + 5.5 * step.output_tokens
    )


def _line(step: TrueStep, percent: int, reset: datetime) -> dict[str, object]:
    return {
        "type": "seatmeter-reading",
        "timestamp": (step.time + timedelta(seconds=2)).isoformat(),
        "sessionId": step.seat,
        "rate_limits": {"seven_day": {"used_percentage": percent, "resets_at": int(reset.timestamp())}},
    }
