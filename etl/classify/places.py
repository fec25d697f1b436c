"""Follows a context from folder to folder, so that each step gets the checkout and the branch in which it ran."""

import posixpath
import re
from collections.abc import Set

from msgspec import Struct

from seatmeter.etl.classify import git
from seatmeter.etl.classify.worktrees import HOME, plain_path
from seatmeter.etl.rows.evidence import Context
from seatmeter.etl.rows.names import clean

_MOST_CHECKOUTS = 50
_CHANGES_FOLDER = re.compile(r"""\s*(?:cd|git -C)\s+(?:'([^'$]+)'|"([^"$`]+)"|([^\s;&|$`'"()-][^\s;&|$`]*))(?!\S*\$)""")
_ABSOLUTE = re.compile(r"/|[a-z]:")
_IN_A_HOME = re.compile(HOME, re.IGNORECASE)
# Temporary and hidden folders are no repositories, unless Git names a branch there.
_SCRATCH = re.compile(r"^(?:/private)?/(?:tmp|var/folders)\b|/Temp\b|/\.")


class Checkout(Struct, omit_defaults=True, gc=False):
    # '' for a folder that is known to be no repository, and None while the branch is not known.
    branch: str | None = None
    # For a worktree that the context added, the checkout that it added it to.
    origin: str = ""


class Place(Struct, omit_defaults=True, gc=False):
    """`folder` and `branch` are what the next step gets. `folder` is '' in the checkout where the context began."""

    folder: str = ""
    branch: str = ""
    home: str = ""
    # Where the client says that it is, and the checkout in which the latest command ran.
    cwd: str = ""
    here: str = ""
    checkouts: dict[str, Checkout] = {}

    def enter(self, context: Context, cwd: str, branch: str | None = None) -> None:
        """For the folder that the client logs, with the branch if it logs one."""
        cwd = clean(plain_path(cwd))
        if not self.checkouts:
            self.home, self.checkouts = cwd, {cwd: Checkout(branch)}
        elif cwd == self.cwd and branch is None:
            return
        self.cwd = cwd
        if branch:
            self.learn(context, cwd, branch)
        else:
            self._go(context, cwd, is_checkout=not _SCRATCH.search(cwd))
            if branch == "" and self.branch and _is_inside(cwd, self.here):
                self.branch, self.checkouts[self.here].branch = "", None

    def run(self, context: Context, line: str, actions: Set[str], workdir: str = "") -> str:
        """For a shell line, where the client logs no folder for each step. Returns the folder in which it runs."""
        given = folder = self._resolved(workdir, self.cwd) if workdir else self.cwd
        if moved := _CHANGES_FOLDER.match(line):
            folder = self._resolved("".join(moved.groups("")), folder)
        if folder != self.cwd:
            # With no time this is not stored, but a private folder makes the session private.
            context.note("cwd", folder)
        if folder != self.here:
            # `cd` goes to all sorts of folders, so that alone makes none a checkout.
            self._go(context, folder, is_checkout=folder == given and not _SCRATCH.search(folder))
        if added := git.worktree_added(line, actions):
            path, branch = added
            self._add(self._resolved(path, folder), Checkout(clean(branch), self.folder or self.home))
        return folder

    def learn(self, context: Context, folder: str, branch: str) -> None:
        """For a branch that the client or Git has named in this folder."""
        known = self._checkout_of(folder)
        # A folder with no branch, such as ~/src, can hold many repositories.
        if known is None or self.checkouts[known].branch == "":
            known = self._add(folder, self.checkouts.get(folder) or Checkout())
        self.checkouts[known].branch = clean(branch)
        self._go(context, folder, is_checkout=True)

    def _go(self, context: Context, folder: str, is_checkout: bool) -> None:
        here = self._checkout_of(folder)
        if here is None:
            # A folder above the first one, such as ~, would swallow every other checkout.
            is_new = (is_checkout or "worktrees/" in folder) and not _is_inside(self.home, folder)
            here = self._add(folder, Checkout()) if is_new else self._checkout_of(self.cwd) or self.home
        checkout = self.checkouts.setdefault(here, Checkout())
        whose = checkout.origin or here
        self.here, self.branch, self.folder = here, checkout.branch or "", "" if whose == self.home else whose
        if self.folder:
            context.note("folder", self.folder)

    def _checkout_of(self, folder: str) -> str | None:
        """The innermost known checkout that holds the folder. A worktree inside a checkout is no part of it."""
        holders = (
            path for path in self.checkouts if _is_inside(folder, path) and "worktrees/" not in folder[len(path) :]
        )
        return max(holders, key=len, default=None)

    def _add(self, folder: str, checkout: Checkout) -> str:
        if len(self.checkouts) >= _MOST_CHECKOUTS:
            del self.checkouts[next(path for path in self.checkouts if path not in (self.home, self.here))]
        self.checkouts[folder] = checkout
        return folder

    def _resolved(self, path: str, start: str) -> str:
        path = plain_path(path.removeprefix("file://"))
        if path.startswith("~"):
            home = _IN_A_HOME.match(self.home)
            path = home[0] + path[1:] if home else start
        return clean(posixpath.normpath(path if _ABSOLUTE.match(path) else f"{start}/{path}"))


def _is_inside(folder: str, above: str) -> bool:
    return f"{folder}/".startswith(f"{above}/")
