"""Who is on the made-up team, and how each seat works."""

from dataclasses import dataclass
from functools import partial

from seatmeter.demo.conversation import GPT, OPUS, SONNET
from seatmeter.demo.desk import BootPart


@dataclass(frozen=True)
class Role:
    session_name: str
    machine: str
    project: str
    steps_a_day: int
    steps_a_task: int
    kinds: dict[str, int]
    triggers: dict[str, int]
    model: str = OPUS
    # None for a seat that never starts fresh of its own accord.
    clears_above: int | None = 110_000
    compacts_above: int = 640_000
    starts_at_hour: int = 8
    opens_pull_requests: bool = False
    # The skill that the seat loads for most of its tasks.
    skill: str | None = None
    # The seat that gets this one's queue items next.
    hands_to: str = ""

    @property
    def uses_codex(self) -> bool:
        return self.model == GPT

    @property
    def boot(self) -> tuple[BootPart, ...]:
        return _CODEX_BOOT if self.uses_codex else _CLAUDE_BOOT


# Every Claude Code seat carries the tracker's tools, and only the coordinator and the lead ever call them.
_CLAUDE_BOOT = (
    BootPart("system prompt", 3100),
    BootPart("Bash", 11_800),
    BootPart("mcp__tracker__search", 10_900),
    BootPart("skill list", 2400),
    BootPart("agent list", 700),
    BootPart("instructions", 4100),
)
_CODEX_BOOT = (
    BootPart("system prompt", 6200),
    BootPart("exec", 6400),
    BootPart("skill list", 1300),
    BootPart("instructions", 4100),
)

_BUILDING = {"read": 33, "edit": 29, "test": 12, "shell": 14, "ship": 7, "message": 2, "delegate": 2}
_FROM_QUEUE = {"queue": 7, "agent_message": 2, "human": 1}
_builder = partial(Role, kinds=_BUILDING, triggers=_FROM_QUEUE, opens_pull_requests=True)

COORDINATOR = Role(
    "ops-coordinator@shop",
    "studio",
    "shop",
    steps_a_day=250,
    steps_a_task=4,
    kinds={"read": 43, "tracker": 12, "message": 25, "shell": 10, "wait": 10},
    triggers={"queue": 12, "agent_message": 7, "human": 1},
    clears_above=None,
    compacts_above=965_000,
)
LEAD = Role(
    "dev-lead@shop",
    "studio",
    "shop",
    steps_a_day=75,
    steps_a_task=14,
    kinds={"read": 44, "tracker": 6, "edit": 14, "shell": 10, "ship": 5, "message": 14, "delegate": 5},
    triggers={"human": 7, "agent_message": 3},
)
ROLES = (
    COORDINATOR,
    LEAD,
    _builder("api-builder@shop", "build-1", "shop-api", 135, 22, hands_to="qa-reviewer@shop"),
    _builder("web-builder@shop", "build-2", "shop-web", 115, 20, hands_to="qa-tester@shop"),
    Role(
        "qa-tester@shop",
        "build-2",
        "shop-web",
        steps_a_day=100,
        steps_a_task=14,
        kinds={"test": 38, "read": 30, "shell": 13, "edit": 10, "wait": 5, "message": 4},
        triggers=_FROM_QUEUE,
        clears_above=None,
        starts_at_hour=10,
        hands_to=COORDINATOR.session_name,
    ),
    Role(
        "qa-reviewer@shop",
        "build-1",
        "shop-api",
        steps_a_day=70,
        steps_a_task=11,
        kinds={"read": 66, "test": 8, "shell": 7, "message": 10},
        triggers=_FROM_QUEUE,
        model=GPT,
        skill="code-review",
        starts_at_hour=11,
        hands_to=COORDINATOR.session_name,
    ),
    Role(
        "ops-release@shop",
        "build-1",
        "shop-infra",
        steps_a_day=40,
        steps_a_task=10,
        kinds={"ship": 28, "shell": 28, "read": 20, "test": 10, "wait": 10, "message": 4},
        triggers={"queue": 5, "scheduled": 4, "human": 1},
        starts_at_hour=14,
        skill="release",
    ),
    Role(
        "docs-writer@shop",
        "studio",
        "shop-docs",
        steps_a_day=40,
        steps_a_task=12,
        kinds={"read": 42, "edit": 42, "ship": 8, "shell": 5, "delegate": 2},
        triggers=_FROM_QUEUE,
        model=SONNET,
        starts_at_hour=13,
        opens_pull_requests=True,
        skill="house-style",
    ),
)
RECEIVE_ITEMS = {role.hands_to for role in ROLES}
