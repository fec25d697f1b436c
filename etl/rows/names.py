"""Names and ids, made fit to store."""

import re
from functools import lru_cache
from hashlib import blake2b

_LONGEST_NAME = 400
# Up to three names make an index's key, and Postgres refuses a key of over 2,704 bytes.
_MOST_BYTES = 800
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PULL_REQUEST_URL = re.compile(
    r"https?://[^/\s]+/(?:repos/)?((?:[\w.-]+/){1,8}?[\w.-]+)/(?:pull|pulls|pull-requests|-/merge_requests)/(\d{1,9})\b",
    re.ASCII,
)

# Whether a skill, a slash command or a session's title is one plain word, and so no piece of a conversation.
is_one_word = re.compile(r"[\w@][\w.:@/-]{0,79}").fullmatch


def clean(name: str) -> str:
    """Without control characters, which Postgres refuses or a terminal would obey."""
    if len(name) <= _LONGEST_NAME and name.isascii() and name.isprintable():
        return name
    if len(name) > _LONGEST_NAME or not name.isprintable():
        name = _CONTROL.sub(" ", name[:_LONGEST_NAME]).strip()
    return name.encode()[:_MOST_BYTES].decode(errors="ignore")


@lru_cache(maxsize=4096)
def clean_label(label: str | None) -> str:
    """A model, version or tool: one of few, and with no comma, since a step's tools are joined by commas."""
    return clean(label or "").replace(",", " ")


def key(identity: bytes) -> int:
    """A 64-bit key that every loader computes alike, so that none has to look one up."""
    return int.from_bytes(blake2b(identity, digest_size=8).digest(), signed=True)


@lru_cache(maxsize=1024)
def context_key(session_id: str, agent_id: str) -> int:
    return key(f"{session_id}/{agent_id}".encode())


def pull_request_in(text: str) -> str | None:
    """The last pull request whose address is in the text, as owner/repository#72."""
    found = _PULL_REQUEST_URL.findall(text[-2000:])
    return clean("#".join(found[-1])) if found else None
