"""What the name of a model's provider says about who pays."""

import re

from seatmeter.etl.rows.payers import LOCAL, SUBSCRIPTION

LOCAL_PROVIDERS = ("ollama", "ollama-chat", "lmstudio", "oss", "llama.cpp")
# These sell only plans. `openai` and `anthropic` sell both ways, so their names say nothing.
_PLAN = re.compile(r"openai-codex|github-copilot|google-ai-ultra|opencode-go|-coding|-token-plan")


def login_of(provider: str) -> str:
    return LOCAL if provider in LOCAL_PROVIDERS else SUBSCRIPTION if _PLAN.search(provider) else ""
