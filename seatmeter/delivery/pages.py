"""Puts a report's page where the team's web server shows it, so that the mail can link to it."""

import secrets
import sys

from seatmeter.settings.delivery import PagesSettings
from seatmeter.settings.home import Home


def publish(pages: PagesSettings | None, home: Home, page: str) -> str | None:
    """Returns its address, whose random name leads to no other page. If it cannot be written, the mail has no link."""
    if pages is None:
        return None
    folder, name = home.path(pages.folder), f"{secrets.token_hex(16)}.html"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # A server shows this in place of a list of the folder.
        (folder / "index.html").touch()
        (folder / name).write_text(page, "utf-8")
    except OSError as error:
        print(f"pages.folder: cannot write to {folder}: {error.strerror}. The mail goes with no link.", file=sys.stderr)
        return None
    return f"{pages.url.strip().rstrip('/')}/{name}"
