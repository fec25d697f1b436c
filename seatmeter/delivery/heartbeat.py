"""Tells a monitor that a run went well. The URL may hold a secret, so no message quotes any of it."""

import sys
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from seatmeter.web import HOW_TO_ESCAPE, web_request

_TIMEOUT_SECONDS = 10
_IGNORED = {
    b"OK (not found)": "the monitor has no check with this id, so nothing is watched. Copy the URL again.",
    b"OK (rate limited)": "the monitor ignored the call, since it is called too often. Run less often.",
}


def call_heartbeat(url: str) -> None:
    """A failure leaves the exit status alone: the monitor notices the silence itself."""
    try:
        with urlopen(web_request(url.strip()), timeout=_TIMEOUT_SECONDS) as answer:
            # healthchecks.io answers with status 200 even when it has ignored the call.
            remedy = _IGNORED.get(answer.read(100).strip())
        if remedy:
            print(f"heartbeat_url: {remedy}", file=sys.stderr)
    except (OSError, HTTPException, ValueError) as error:
        print(f"heartbeat_url: {_explain(error)}", file=sys.stderr)


def _explain(error: Exception) -> str:
    if isinstance(error, HTTPError):
        return f"the monitor answered with status {error.code}. If this lasts, check the URL."
    if isinstance(error, ValueError):
        return f"it is not a web address. Write it like https://monitor.example.com/ping. {HOW_TO_ESCAPE}."
    cause = error.reason if isinstance(error, URLError) else error
    # A certificate error's own text names the host.
    reason = getattr(cause, "reason", None) or getattr(cause, "strerror", None) or "no usable answer"
    return f"the monitor was not reached ({reason}). If this lasts, check the URL."
