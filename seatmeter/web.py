"""Makes a request for a web address from the settings, which may hold a login."""

from base64 import b64encode
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import Request

HOW_TO_ESCAPE = "In a password, write @ as %40, / as %2F, ? as %3F, # as %23 and a space as %20"


def web_request(url: str) -> Request:
    """Sends `user:password@` as basic authentication. A malformed address is a ValueError, which may quote it."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url:
        raise ValueError
    # An unescaped /, ? or # ends the login early, and a piece of it would be looked up as the host.
    if ":" in parts.netloc and url.count("@") > parts.netloc.count("@"):
        raise ValueError
    login, _, host = parts.netloc.rpartition("@")
    # Some servers turn away Python's default agent.
    request = Request(parts._replace(netloc=host).geturl(), headers={"User-Agent": "seatmeter"})
    if login:
        request.add_unredirected_header("Authorization", f"Basic {b64encode(unquote_to_bytes(login)).decode()}")
    return request
