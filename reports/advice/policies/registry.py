"""Every policy."""

from seatmeter.reports.advice.policies import agents, boot, cache, chores, history, pieces
from seatmeter.reports.advice.policies.policy import Policy

POLICIES: tuple[type[Policy], ...] = (
    history.Fresh,
    history.Compact,
    history.NoIdle,
    history.LessOutput,
    cache.HourCache,
    cache.FiveMinuteCache,
    cache.CompactBeforePause,
    cache.SteadySetup,
    boot.LeanBoot,
    boot.UnusedServers,
    boot.UnusedSkills,
    pieces.LargeFiles,
    pieces.ShellOutput,
    agents.OneSubagent,
    agents.SubagentModel,
    agents.CheaperModel,
    agents.NarrowAgent,
    agents.StandardSpeed,
    boot.UnusedTools,
    boot.ToolSearch,
    boot.LeanScripts,
    boot.ShortInstructions,
    chores.NoTodoList,
    chores.BatchedEdits,
    chores.BatchedGit,
    chores.NoFailedSteps,
)
