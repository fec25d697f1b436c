"""Builds the address that a laptop joins with, so that it is safe on a network and needs no file beside it."""

from contextlib import suppress
from urllib.parse import quote, urlencode, urlsplit

from seatmeter.db.address import is_on_this_machine
from seatmeter.db.database import Connection, connect
from seatmeter.errors import Failure, Misuse

# With channel binding, the server proves over this very TLS link that it knows the password. So a laptop needs no
# copy of the server's certificate, and nobody can stand in between.
_BOUND_TLS = {"sslmode": "require", "channel_binding": "require"}


def working_url(db: Connection, login: str, password: str, host: str | None) -> str:
    """The safest address that lets this login in. It is never less safe than the hub's own was told to be."""
    host, port = _host_and_port(host, db.info.port) if host else (db.info.host, db.info.port)
    place = f"[{host}]" if ":" in host and not host.startswith("/") else quote(host, safe="")
    start = f"postgresql://{quote(login)}:{password}@{place}:{port}/{quote(db.info.dbname, safe='')}"
    choices = [] if host.startswith("/") else [_BOUND_TLS]
    # A pooler may have no channel binding. The other two modes, allow and prefer, would drop TLS without a word.
    if (mode := db.info.get_parameters().get("sslmode")) in ("disable", "require", "verify-ca", "verify-full"):
        choices.append({"sslmode": mode})
    elif is_on_this_machine(host):
        choices.append({})
    root_certificate = db.info.get_parameters().get("sslrootcert")
    for choice in choices:
        url = f"{start}?{urlencode(choice)}".removesuffix("?")
        try:
            connect(f"{url}&sslrootcert={quote(root_certificate)}" if root_certificate and choice else url).close()
            return url
        except Failure as failure:
            last_failure = failure
    remedy = " Give the name by which laptops reach the server, with --host." if is_on_this_machine(host) else ""
    raise Failure(f"The new login was tried at {host}, and does not work. {last_failure}{remedy}")


def _host_and_port(text: str, usual_port: int) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{text}")
        if parts.hostname and parts.netloc == text and "@" not in text:
            return parts.hostname, parts.port or usual_port
    raise Misuse("--host: give the server's name as db.example.com, or with its port as db.example.com:5432.")
