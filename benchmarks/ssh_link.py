"""What a 50 ms link adds to a sync: `python -m benchmarks.ssh_link`.

OpenSSH's sshd serves a scratch folder on loopback, behind a relay that delays and counts bytes.
Each figure is a whole `seatmeter sync`, beside the same sync of the same folder read locally.
"""

import getpass
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import asyncssh

from tests.lines import step
from tests.relay import Relay

ROUND_TRIP = 0.05


def append(path: Path, steps: int, reply_chars: int = 1000) -> None:
    """Dates the file back, since the wait for a fresh file's second to end is measured apart."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        for n in range(steps):
            print(json.dumps(step(n, path.stem, text="x" * reply_chars)), file=file)
    os.utime(path, (1e9, 1e9))


def write_transcripts(projects: Path) -> None:
    """20 projects of 12 sessions with subagents: 500 folders, three deep, and 5,000 files."""
    for project in range(20):
        for session in range(22):
            append(projects / f"p{project}" / f"s{project}-{session}.jsonl", 5)
        for agent in range(228):
            folder = projects / f"p{project}" / f"s{project}-{agent % 12}" / "subagents"
            append(folder / f"agent-{project}-{agent}.jsonl", 5)


@contextmanager
def sshd(folder: Path) -> Iterator[int]:
    """Yields its port. Its host key is `folder`/host, and it accepts `folder`/.ssh/id_ed25519."""
    (folder / ".ssh").mkdir()
    for name in ("host", ".ssh/id_ed25519"):
        key = asyncssh.generate_private_key("ssh-ed25519")
        (folder / name).touch(0o600)
        key.write_private_key(folder / name)
        key.write_public_key(folder / f"{name}.pub")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {folder}/.ssh/id_ed25519.pub\nAuthenticationMethods publickey\n"
        f"PermitUserRC no\nSubsystem sftp internal-sftp -R -d {folder}\n"
    )
    command = ["/usr/sbin/sshd", "-D", "-e", "-f", str(folder / "sshd_config")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            if "listening" not in (line := server.stderr.readline()):
                sys.exit(f"sshd did not start: {line}")
            yield port
        finally:
            server.terminate()


def timed_sync(folder: Path, home: str) -> float:
    inherited = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment = {**inherited, "HOME": str(folder), "SEATMETER_HOME": str(folder / home)}
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "seatmeter", "sync"], env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def compare(case: str, folder: Path, relay: Relay, repeats: int = 1) -> None:
    relay.up = relay.down = 0
    times = [(timed_sync(folder, "local"), timed_sync(folder, "pulled")) for _ in range(repeats)]
    local, pulled = map(statistics.median, zip(*times, strict=True))
    print(
        f"{case:<36}{local:>8.2f}{pulled:>8.2f}{(pulled - local) / ROUND_TRIP:>13.0f}"
        f"{relay.down // repeats:>14,}{relay.up // repeats:>12,}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # Under root, Postgres runs as another user, who must be able to reach the homes.
        folder.chmod(0o711)
        projects = folder / "claude" / "projects"
        projects.mkdir(parents=True)
        with sshd(folder) as port, Relay(port, ROUND_TRIP) as relay:
            host_key = (folder / "host.pub").read_text()
            (folder / ".ssh" / "known_hosts").write_text(f"[127.0.0.1]:{relay.port} {host_key}")
            target = f'ssh = "{getpass.getuser()}@127.0.0.1:{relay.port}"'
            for home, ssh in (("local", ""), ("pulled", target)):
                (folder / home).mkdir()
                (folder / home / "seatmeter.toml").write_text(f'[machines.box]\npath = "{projects}"\n{ssh}')
                timed_sync(folder, home)

            print(f"{'':<36}{'local s':>8}{'ssh s':>8}{'round trips':>13}{'bytes down':>14}{'bytes up':>12}")
            compare("No files", folder, relay, 3)
            write_transcripts(projects)
            compare("First load of 5,000 files", folder, relay)
            large = projects / "p0" / "s0-0.jsonl"
            append(large, 10_000, 10_000)
            compare("100 MB added to one file", folder, relay)
            compare("5,000 unchanged files", folder, relay, 5)
            append(large, 1)
            compare("One line added to the large file", folder, relay)
            append(large, 1)
            large.touch()
            compare("The same, written just now", folder, relay)


if __name__ == "__main__":
    main()
