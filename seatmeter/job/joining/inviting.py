"""Makes a machine's login on the hub, and the address that it joins with."""

import re
import secrets

import psycopg
from psycopg import sql

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.errors import Failure, Misuse
from seatmeter.etl.machines.roster import listed_machines
from seatmeter.installation import Installation
from seatmeter.job.joining.invitation_url import working_url

_LONGEST_NAME_BYTES = 63
_CONNECTIONS_OF_A_LAPTOP = 20


def invite(installation: Installation, name: str, is_temporary: bool, host: str | None) -> str:
    """Returns the address, which has been tried. If it does not work, no login is left behind."""
    db = installation.db
    _check_name(installation, name)
    limit = -1 if is_temporary else _CONNECTIONS_OF_A_LAPTOP
    try:
        with db.transaction():
            create = sql.SQL("create role {} login connection limit {} in role {}")
            db.execute(create.format(sql.Identifier(name), limit, sql.Identifier(_make_push_role(db))))
    except psycopg.errors.InsufficientPrivilege:
        raise _no_right(db) from None
    except psycopg.errors.ReservedName:
        raise Misuse(f"Postgres keeps the name {name} for itself. Choose another.") from None
    try:
        url = _url_with_new_password(db, name, host)
    except BaseException:
        db.execute(sql.SQL("drop role {}").format(sql.Identifier(name)))
        raise
    db.execute(sql_file("joining/expect_machine"), {"name": name, "temporary": is_temporary})
    return url


def invite_again(db: Connection, name: str, host: str | None) -> str:
    """Gives a machine's login a new password, and returns the new address."""
    if not _is_pusher(db, name):
        raise Misuse(f"{name} has not been invited. Run `seatmeter invite {name}` first.")
    try:
        return _url_with_new_password(db, name, host)
    except psycopg.errors.InsufficientPrivilege:
        raise _no_right(db) from None
    except Failure as failure:
        raise Failure(f"{failure} The old password of {name} no longer works.") from None


def _check_name(installation: Installation, name: str) -> None:
    db = installation.db
    if not re.fullmatch(r"\w[\w.-]*", name) or len(name.encode()) > _LONGEST_NAME_BYTES:
        raise Misuse(f"{name!r} cannot name a machine. Use up to 63 letters, digits, dots and hyphens, as in anna-air.")
    if _is_pusher(db, name):
        raise Misuse(
            f"The name {name} is in use: that machine has been invited already. Give each machine a name of its own. "
            f"If its line was lost or leaked, run `seatmeter invite {name} --new-password`."
        )
    listed = listed_machines(installation).get(name)
    refusal = one(db, "select push_refusal(%s, %s, null) as why", [name, name]).why
    if refusal == "hub" or (listed and not listed.push):
        raise Misuse(
            f"The name {name} is in use: the hub reads a machine of that name itself. Choose another, or set "
            f"`push = true` for {name} in {installation.home.settings_file} and sync first."
        )
    if refusal or (listed and listed.login not in (None, name)):
        raise Misuse(f"The name {name} is in use: another login pushes for that machine. Choose another.")
    if db.execute("select from pg_roles where rolname = %s", [name]).rowcount:
        raise Misuse(f"The name {name} is in use by a role on this Postgres server. Choose another, as {name}-laptop.")


def _push_role(db: Connection) -> str:
    """Roles belong to the whole server. With one for each database, a laptop cannot push into another team's."""
    return db.info.dbname.encode()[: _LONGEST_NAME_BYTES - len("_push")].decode(errors="ignore") + "_push"


def _make_push_role(db: Connection) -> str:
    role = _push_role(db)
    if not db.execute("select from pg_roles where rolname = %s", [role]).rowcount:
        db.execute(sql.SQL("create role {}").format(sql.Identifier(role)))
    db.execute("select allow_push(quote_ident(%s)::regrole)", [role])
    return role


def _is_pusher(db: Connection, name: str) -> bool:
    return bool(db.execute(sql_file("joining/pusher"), {"name": name, "role": _push_role(db)}).rowcount)


def _url_with_new_password(db: Connection, name: str, host: str | None) -> str:
    password = secrets.token_hex(20)
    # The server gets only the hash, so the password cannot reach its log.
    hashed = db.pgconn.encrypt_password(password.encode(), name.encode(), b"scram-sha-256").decode()
    db.execute(sql.SQL("alter role {} password {}").format(sql.Identifier(name), hashed))
    return working_url(db, name, password, host)


def _no_right(db: Connection) -> Failure:
    hub, role = (sql.Identifier(name).as_string(db) for name in (db.info.user, _push_role(db)))
    if one(db, "select rolcreaterole from pg_roles where rolname = current_user").rolcreaterole:
        # From Postgres 16 on, that right covers only the roles that the login made itself.
        return Failure(
            "The hub's login may not manage roles that someone else made. Have an administrator run this, and the "
            f"same for any login that is to get a new password:\n  grant {role} to {hub} with admin option;"
        )
    return Failure(
        "The hub's login has no right to create roles. Have an administrator run this, or make the login by hand "
        f"as docs/machines.md shows:\n  alter role {hub} createrole;"
    )
