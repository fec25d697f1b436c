"""Names and ids, made fit to store."""

import re
from functools import lru_cache
from hashlib import blake2b

_LONGEST_NAME = 400
_LONGEST_TITLE = 80
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORK_TITLE = re.compile(r"\(\w+(?: \d+)?\)$")

is_provider_id = re.compile(r"msg_(?!(.)\1*$)[\w-]{16,100}", re.ASCII).fullmatch


def clean(name: str) -> str:
    """Without control characters, which Postgres refuses or a terminal would obey."""
    if len(name) <= _LONGEST_NAME and name.isprintable():
        return name
    return _CONTROL.sub(" ", name[:_LONGEST_NAME]).strip()


@lru_cache(maxsize=1024)
def clean_label(label: str | None) -> str:
    """A model, version or tool: one of few, and with no comma, since a step's tools are joined by commas."""
    return clean(label or "").replace(",", " ")


def key(identity: bytes) -> int:
    """A 64-bit key that every loader computes alike, so that none has to look one up."""
    return int.from_bytes(blake2b(identity, digest_size=8).digest(), signed=True)


@lru_cache(maxsize=1024)
def context_key(session_id: str, agent_id: str) -> int:
    return key(f"{session_id}/{agent_id}".encode())


def is_a_name(title: str) -> bool:
    """A fork is titled with its first prompt and `(Branch)`, and that is conversation text."""
    return len(title) <= _LONGEST_TITLE and not _FORK_TITLE.search(title)
