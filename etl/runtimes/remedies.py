"""The remedies that read alike in several clients. A client takes one only if it has a case for it in lab/cases."""

COMMON_REMEDIES = {
    "fresh": "send `{client.fresh_command}` and a short handover before each task.",
    "fresh.human": "type `{client.fresh_command}` when you start a new task, or come back from a long break.",
    "no_idle": "add to the senders' {client.instructions_file}: “Message a seat only when it has to act.”",
    "no_idle.watchdog": "stop the timer that prompts it, or slow it down.",
    "no_idle.script": "have the script check for work before it runs `{client.script_command}`.",
    "compact_before_pause": "type `{client.compact_command}` before a long break, while the cache is still warm.",
    "steady_setup": "choose the {changed} before the first prompt, and keep it.",
    "short_instructions": "cut {client.instructions_file} by half: move what few tasks need to other files.",
}
