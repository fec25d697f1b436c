"""What to type or set in Claude Code. Each has a case in lab/cases."""

import json

from seatmeter.etl.runtimes.remedies import COMMON_REMEDIES

CORE_TOOLS = ("Bash", "Read", "Edit", "Write")
TODO_TOOLS = ("TodoWrite", "TaskCreate", "TaskUpdate")

_SET = "set `{setting}` in {client.settings_file}."

REMEDIES = {
    **COMMON_REMEDIES,
    **dict.fromkeys(["compact", "hour_cache", "large_files", "tool_search", "standard_speed", "no_todo_list"], _SET),
    **dict.fromkeys(["subagent_model", "cheaper_model"], _SET),
    "no_idle.scheduled": "add to CLAUDE.md: “Schedule a wake-up only when there will be work to do.”",
    "no_idle.task_notification": "add to CLAUDE.md: “Wait for a background job in one blocking call.”",
    "one_subagent": "add to CLAUDE.md: “Give small jobs to one subagent, not to one each.”",
    "narrow_agent": "add to CLAUDE.md: “Use the {client.narrow_agent} agent for jobs that only read.”",
    "lean_boot": "compare `/context` with {leanest}'s, and turn off what is extra in `/mcp`, `/plugin` or `/memory`.",
    "lean_scripts": f"add `--tools={','.join(CORE_TOOLS)}` to `claude -p`.",
    "unused_servers": "disable what is unused in `/mcp`.",
    "unused_tools": "deny them, with the settings in the full report.",
    "unused_skills": "hide them, with the settings in the full report.",
    "shell_output": "cut out their middle, with the settings in the full report.",
}

FIRST_VERSIONS = {
    "hour_cache": "2.1.243",
    # Until then, a read past the cap failed and gave nothing of the file.
    "large_files": "2.1.145",
    "shell_output": "2.1.121",
    "unused_skills": "2.1.129",
}

# The client's own limit, bashOutputMaxChars, drops the end of a failing command. This hook runs only after a success.
# Its filter stands in a variable so that every line fits across a PDF page, and can be copied from there.
_CUT = '.tool_response|select(.stdout|length>LONG)|.stdout|=.[:HEAD]+"\\n[cut]\\n"+.[-TAIL:]'
_HOOK = 'jq -c "$JQ_CUT|"\'{hookSpecificOutput:{hookEventName:"PostToolUse",updatedToolOutput:.}}\''
_CUT_SHELL_OUTPUT = (
    json.dumps(
        {
            "env": {"JQ_CUT": _CUT},
            "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": _HOOK}]}]},
        }
    )
    .replace("LONG", "{{ parameters.shell_tokens * 54 // 10 }}")
    .replace("HEAD", "{{ parameters.shell_tokens * 7 // 10 }}")
    .replace("TAIL", "{{ parameters.shell_tokens * 2 }}")
)

SETTINGS = {
    # It compacts once no more than 33,000 tokens of the window are free.
    "compact": '{"autoCompactWindow": {{ parameters.compact_at + 33000 }}}',
    "hour_cache": '{"promptCacheTtl": "1h"}',
    "large_files": '{"env": {"CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS": "{{ parameters.file_tokens }}"}}',
    "shell_output": _CUT_SHELL_OUTPUT,
    "tool_search": '{"env": {"ENABLE_TOOL_SEARCH": "true"}}',
    "unused_tools": '{"permissions": {"deny": {{ names | tojson }}}}',
    "unused_skills": '{"skillOverrides": {{ {}.fromkeys(names, "user-invocable-only") | tojson }}}',
    "no_todo_list": json.dumps({"permissions": {"deny": TODO_TOOLS}}),
    "standard_speed": '{"fastMode": false}',
    # Without the second variable, only general-purpose subagents move.
    "subagent_model": (
        '{"env": {"CLAUDE_CODE_SUBAGENT_MODEL": {{ model | tojson }}, "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1"}}'
    ),
    "cheaper_model": '{"model": {{ model | tojson }}}',
}
