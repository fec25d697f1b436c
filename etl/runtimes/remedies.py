"""The remedies that read alike in several clients. A client's record takes those that were tried in it."""

COMMON_REMEDIES = {
    "fresh": "send `{client.fresh_command}` and a short handover before each task.",
    "fresh.human": (
        "type `{client.fresh_command}` when you move to a new branch or task, or come back from a long break."
    ),
    "no_idle": "add to the senders' {client.instructions_file}: “Message a seat only when it has to act.”",
    "no_idle.watchdog": "find the timer with `rig watchdog list`, and end it with `rig watchdog stop JOB`.",
    # The agent can schedule its own wake-ups, so there may have been no `/loop`.
    "no_idle.scheduled": "ask the agent to cancel its scheduled wake-ups, or to space them further apart.",
    "no_idle.script": "have the script check for work before it runs `{client.script_command}`.",
    "no_idle.task_notification": (
        "add to {client.instructions_file}: “Wait for a background job in one blocking call.”"
    ),
    "compact_before_pause": "type `{client.compact_command}` before a long break, while the cache is still warm.",
    "steady_setup": "choose the {changed} before the first prompt, or right after `{client.compact_command}`.",
    "large_files": (
        "add to {client.instructions_file}: “Search a file of over 400 lines, then read only the lines you need.”"
    ),
    "one_subagent": "add to {client.instructions_file}: “Give small jobs to one subagent, not to one each.”",
}
