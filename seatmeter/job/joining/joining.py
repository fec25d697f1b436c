"""Makes this machine one that pushes: checks the address, takes the name and keeps both."""

from psycopg.conninfo import make_conninfo

from seatmeter.db.address import is_on_this_machine, parse_address
from seatmeter.db.database import Connection, connect, one
from seatmeter.db.upgrade.schema import is_hub, prepare
from seatmeter.errors import Failure, Misuse
from seatmeter.etl.machines.roster import keep_name, own_name
from seatmeter.etl.push.inbox import claim, take_over_name
from seatmeter.settings.file import load_settings
from seatmeter.settings.home import Home


def join(home: Home, url: str, takes_over: bool) -> str:
    """Keeps nothing unless the hub will take this machine's rows. Returns the address as it is kept."""
    settings = load_settings(home.settings_file)
    if home.uses_server.exists() or settings.mail or settings.chat:
        raise Misuse(
            "This machine is a hub, which reads its own transcripts. Joining would end its reports. Run this on the "
            f"machine that was invited. If that is this one, move {home.folder} away first."
        )
    address = _with_tls(url)
    try:
        db = connect(address)
    except Failure as failure:
        raise Failure(f"{failure} If this lasts, show this message to whoever invited you.") from None
    with db:
        if is_hub(db):
            raise Misuse(
                "With this address the machine would act as a hub. Run `seatmeter invite NAME` on the hub, and use "
                "the line that it prints."
            )
        prepare(db)
        _take_name(db, home, takes_over)
    home.keep_address(address)
    return address


def _with_tls(url: str) -> str:
    """Left to itself, libpq would send everything in the clear to a server that has no TLS."""
    url = url.strip().strip("'\"‘’“”")
    try:
        options = parse_address(url)
    except Misuse:
        options = {}
    if not options.get("user"):
        raise Misuse("That is not an invitation's address. Paste the whole line that `seatmeter invite` printed.")
    is_local = all(map(is_on_this_machine, options.get("host", "").split(",")))
    if is_local or options.get("sslmode", "prefer") not in ("allow", "prefer"):
        return url
    return make_conninfo(url, sslmode="require")


def _take_name(db: Connection, home: Home, takes_over: bool) -> None:
    """A machine is called as its login, unless that login has a machine already."""
    own = {row.machine: row for row in db.execute("select machine, synced_at, folders, temporary from own_machine")}
    if own_name(home) in own:
        return
    name = next(iter(own)) if len(own) == 1 else one(db, "select session_user as login").login
    # Two machines under one name would hide each other's silence, and their work could not be told apart again.
    if (other := own.get(name)) and (other.synced_at or other.folders) and not (other.temporary or takes_over):
        raise Misuse(
            f"The name {name} is in use: another machine has joined with this address. Ask for an invitation of "
            f"your own. If this machine replaces that one, add --replace."
        )
    claim(db, name, None)
    if other and other.folders and not other.temporary:
        take_over_name(db, name)
    keep_name(home, name)
