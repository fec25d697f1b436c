"""Logs in as `ssh` would, except that the host's key is always checked."""

import os
import re
from collections.abc import Callable
from typing import Any, cast

import asyncssh
from asyncssh.config import SSHConfig

from seatmeter.errors import Failure

# Wider than the read-ahead. The default of 2 MB cuts the speed of a 50 ms link to a third.
_CHANNEL_WINDOW = 8 << 20
_TARGET = re.compile(r"(?:(?P<user>.+)@)?(?P<host>.+?)(?::(?P<port>\d+))?")


class Login:
    """`target` is `[user@]host[:port]`, and the host may be a name from ~/.ssh/config."""

    def __init__(self, target: str) -> None:
        parts = cast(re.Match[str], _TARGET.fullmatch(target))
        user, host, port = parts["user"], parts["host"].strip("[]"), parts["port"]
        self._address: dict[str, Any] = {
            "host": host,
            "username": user or (),
            "port": int(port) if port else (),
        }
        self._arguments = (f"-p {port} " if port else "") + (f"{user}@{host}" if user else host)
        self._target = target
        self._key_files: list[str] = []
        self._known_as: str | None = None
        self.command = f"`ssh {self._arguments}`"

    async def connect(
        self, opened: list[asyncssh.SSHClientConnection], through: asyncssh.SSHClientConnection | None = None
    ) -> asyncssh.SSHClientConnection:
        """Adds each connection that it makes to `opened`, those to jump hosts too, for the caller to close."""
        try:
            # An empty tuple asks for the user's own config file.
            config = asyncssh.SSHClientConnectionOptions(**self._address, config=(), client_keys=None).config
            # asyncssh would log in to jump hosts by itself, without the care taken here.
            jumps = str(config.get("ProxyJump") or "").split(",")
            if not through and self._target not in jumps:
                for jump in filter(None, jumps):
                    through = await Login(jump).connect(opened, through)
            # Left to itself, asyncssh trusts any key when the config says `UserKnownHostsFile none`.
            self._key_files = [
                *cast(list[str], config.get("UserKnownHostsFile") or ["~/.ssh/known_hosts"]),
                *cast(list[str], config.get("GlobalKnownHostsFile", ["/etc/ssh/ssh_known_hosts"])),
            ]
            connection = await asyncssh.connect(
                **self._address,
                **_usable_keys(config),
                tunnel=through,
                known_hosts=self._known_keys,
                agent_forwarding=False,
                login_timeout=0,
                window=_CHANNEL_WINDOW,
            )
        except (asyncssh.Error, OSError, ValueError) as error:
            raise Failure(self._explain(error)) from None
        opened.append(connection)
        return connection

    def _known_keys(self, host: str, address: str, port: int | None) -> Any:
        files = [path for path in map(os.path.expanduser, self._key_files) if os.path.isfile(path)]
        keys = asyncssh.read_known_hosts(files).match(host, address, port)
        if any(keys):
            self._known_as = f"'[{host}]:{port}'" if port else host
        return keys

    def _explain(self, error: Exception) -> str:
        untrusted = isinstance(error, asyncssh.HostKeyNotVerifiable)
        # Only the known key's type is offered, so a new key of another type fails one step sooner.
        other_type = isinstance(error, asyncssh.KeyExchangeFailed) and "host key" in error.reason
        if self._known_as and (untrusted or other_type):
            return (
                f"its host key is not the one in {self._key_files[0]}, so nothing was read. If the change is "
                f"expected, run `ssh-keygen -R {self._known_as}` and {self.command}, then sync again."
            )
        if untrusted:
            return f"its host key is not in {self._key_files[0]}. Run {self.command} once, then sync again."
        if isinstance(error, asyncssh.PermissionDenied):
            return (
                f"it accepted none of this user's keys. Run `ssh-copy-id {self._arguments}`. "
                "A key with a passphrase must be in the agent that SSH_AUTH_SOCK names."
            )
        if isinstance(error, OSError) and error.filename:
            return f"{error.filename}: {error.strerror}. Mend that file, or its line in ~/.ssh/config."
        if isinstance(error, ValueError):
            return f"the SSH setup cannot be used: {reason(error)}. Check ~/.ssh/config and its keys."
        return (
            f"it cannot be reached: {reason(error)}. Check that it is on and that {self.command} works, "
            "then sync again."
        )


def _usable_keys(config: SSHConfig) -> dict[str, Any]:
    """OpenSSH passes over a key file that it cannot use, where asyncssh would stop."""
    named = cast(list[str], config.get("CertificateFile", []))
    options: dict[str, Any] = {"client_certs": [path for path in named if _loads(asyncssh.read_certificate, path)]}
    if named := cast(list[str], config.get("IdentityFile", [])):
        keys = [path for path in named if _loads(asyncssh.read_private_key, path)]
        if config.get("IdentitiesOnly"):
            # The public half of any other key picks that key among the agent's.
            halves = (half for path in named if path not in keys for half in (path, f"{path}.pub"))
            keys += [half for half in halves if _loads(asyncssh.read_public_key, half)]
        options |= {"client_keys": keys, "ignore_encrypted": True}
    return options


def _loads(read: Callable[[str], object], path: str) -> bool:
    try:
        read(path)
    except (OSError, ValueError):
        return False
    return True


def reason(error: BaseException) -> str:
    """One printable line, since the other machine may have worded it."""
    if isinstance(error, OSError) and error.errno and error.errno > 0:
        return os.strerror(error.errno)
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return "".join(filter(str.isprintable, text))[:200].rstrip(".")
