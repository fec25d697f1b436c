"""The case of each action."""

from lab.cases import agents, boot, cache, history, pieces
from lab.cases.case import Case
from lab.cases.prompts import MESSAGE, WATCHDOG
from lab.clients.claude_code import ClaudeCode
from lab.clients.codex import Codex
from lab.clients.opencode import Opencode
from lab.clients.pi import Pi

_IN_ANY = {
    "fresh": history.handed_on_tasks,
    "fresh.human": history.a_persons_tasks,
    "compact": history.a_long_session,
    "no_idle": history.idle_wake_ups(MESSAGE),
    "no_idle.watchdog": history.idle_wake_ups(WATCHDOG),
    "no_idle.script": history.idle_wake_ups(""),
    "compact_before_pause": cache.a_long_pause,
    "steady_setup": cache.a_change_of_model,
    "shell_output": pieces.long_outputs,
    "lean_boot": boot.a_heavier_boot_than_a_colleagues,
    "short_instructions": boot.long_instructions,
    "cheaper_model": boot.plain_work,
}
_IN_CLAUDE_CODE = {
    "no_idle.scheduled": history.a_scheduled_wake_up,
    "no_idle.task_notification": history.a_background_job,
    "no_todo_list": history.a_todo_list,
    "hour_cache": cache.short_pauses,
    "large_files": pieces.large_files,
    "unused_servers": boot.an_unused_server,
    "unused_tools": boot.plain_work,
    "unused_skills": boot.many_skills,
    "tool_search": boot.no_tool_search,
    "lean_scripts": boot.a_script,
    "one_subagent": agents.a_fan_out,
    "narrow_agent": agents.a_subagent_that_reads,
    "subagent_model": agents.subagents_of_two_types,
    "standard_speed": agents.fast_mode_in_claude_code,
}
_IN_CODEX = {"standard_speed": agents.fast_mode_in_codex}

ACTION_CASES = [
    *(Case(ClaudeCode, *case) for case in [*_IN_ANY.items(), *_IN_CLAUDE_CODE.items()]),
    *(Case(Codex, *case) for case in [*_IN_ANY.items(), *_IN_CODEX.items()]),
    *(Case(client, action, _IN_ANY[action]) for client in (Pi, Opencode) for action in client.record.remedies),
]
