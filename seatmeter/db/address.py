"""Reads the database's address, and says why a connection failed. No message here quotes any part of an address."""

import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from seatmeter.errors import Misuse

_CHECK_SERVER = "Check that it is up, and the host and port in its URL"
_CHECK_LOGIN = "Check the login and password in its URL"
# What libpq says, and what we say in its place. The first that matches counts.
_REASONS = {
    "password authentication failed": f"it refused the password. {_CHECK_LOGIN}",
    "no password supplied": "it wants a password. Put one in ~/.pgpass or PGPASSWORD",
    "authentication failed|not permitted to log in": f"it refused the login. {_CHECK_LOGIN}",
    "role .* does not exist": f"it has no such login. {_CHECK_LOGIN}",
    "database .* does not exist": "it has no such database. Create it, or check its name in its URL",
    "permission denied for database": "this login may not use the database. Grant it CONNECT",
    "server does not support SSL": (
        "it has no TLS. Inside a network that you trust, such as a VPN, put sslmode=disable in the hub's URL. "
        "Otherwise set `ssl = on` in its postgresql.conf"
    ),
    "channel binding": (
        "it cannot prove who it is by the password. Use scram-sha-256 in its pg_hba.conf, or for a pooler put "
        "sslmode=verify-full in the hub's URL"
    ),
    "pg_hba.conf": "its pg_hba.conf does not let this login in from here. Add a line there, or check sslmode",
    "too many c|connection slots": "it has no connection to spare. Close some, or raise the limit",
    "the database system is": "it is starting or stopping. Wait a moment",
    "certificate verify failed|root certificate": (
        "its certificate is not trusted. Add sslrootcert=FILE to the URL, naming the certificate that signed it"
    ),
    "does not match host name": "its certificate is for another host name. Use that name in its URL",
    "SSL|certificate|private key": "TLS failed. Check the server's TLS, and the ssl options in its URL",
    "(resolve|translate) host": f"its host name is unknown. {_CHECK_SERVER}",
    "Connection refused|No such file": f"nothing is listening at its address. {_CHECK_SERVER}",
    "timeout|timed out|unreachable|No route": f"it does not answer. {_CHECK_SERVER}",
    "Permission denied": "this user may not open its socket. Check the permissions of the socket's folder",
}


def parse_address(address: str) -> dict[str, Any]:
    """The options in a URL or a key=value string. One that may put a piece of a password elsewhere is refused."""
    try:
        options = conninfo_to_dict(address)
    except (psycopg.ProgrammingError, UnicodeError):
        options = None
    if options is None or _is_ambiguous(address, options):
        raise Misuse(
            "SEATMETER_DATABASE_URL cannot be read safely. Write it as postgresql://user@host/database, and put the "
            "password in ~/.pgpass or PGPASSWORD. Inside a URL, write any other @ as %40, and in a password write "
            "/ as %2F, % as %25 and a space as %20. In the key=value form, put a password in single quotes."
        )
    return options


def _is_ambiguous(address: str, options: dict[str, Any]) -> bool:
    """libpq ends a URL's login at the first @ or /, and would look up the rest of the password as a host."""
    login = re.fullmatch(r"postgres(?:ql)?://(.*)@.*", address, re.DOTALL)
    # The third pattern is for a URL with no login, whose query holds the @.
    if login and re.search(r"@|/|\?\w+=", login[1]):
        return True
    hosts = str(options.get("host", "")).split(",")
    return (
        any("@" in host[1:] for host in hosts if not host.startswith("/"))
        or not re.fullmatch(r"[\d, ]*", str(options.get("port", "")))
        or "://" in str(options.get("dbname", ""))
    )


def is_on_this_machine(host: str) -> bool:
    """Whether the host is a socket's folder or a loopback address, so that nothing sent to it crosses a network."""
    return bool(re.fullmatch(r"|/.*|localhost|127(\.\d+){3}|::1", host))


def why_unreachable(message: str) -> str:
    """The cause and the remedy in our own words, since libpq's can quote any part of the address."""
    known = (reason for pattern, reason in _REASONS.items() if re.search(pattern, message))
    return next(known, "the connection failed. Try its URL with psql to see why")
