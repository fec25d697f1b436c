"""Every policy."""

from seatmeter.reports.advice.policies.agents import CheaperModel, OneSubagent, SubagentModel
from seatmeter.reports.advice.policies.cache import CompactBeforePause, FiveMinuteCache, HourCache, SteadySetup
from seatmeter.reports.advice.policies.history import Compact, Fresh, LessOutput, NoIdle
from seatmeter.reports.advice.policies.pieces import LargeFiles, LeanBoot, ShellOutput, UnusedServers, UnusedSkills
from seatmeter.reports.advice.policies.policy import Policy

POLICIES: tuple[type[Policy], ...] = (
    Fresh,
    Compact,
    NoIdle,
    LessOutput,
    HourCache,
    FiveMinuteCache,
    CompactBeforePause,
    SteadySetup,
    LeanBoot,
    UnusedServers,
    UnusedSkills,
    LargeFiles,
    ShellOutput,
    OneSubagent,
    SubagentModel,
    CheaperModel,
)
