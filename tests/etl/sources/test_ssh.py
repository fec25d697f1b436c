import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import asyncssh
import pytest

from seatmeter.etl.load import changed_files as changes
from seatmeter.etl.sources.ssh import listing
from tests.conversations import SESSIONS
from tests.lines import MONDAY, prompt, step
from tests.relay import Relay
from tests.sshserver import SshServer


class Remote:
    """A machine behind a relay, which the hub's user knows and can log in to."""

    def __init__(self, team, name, stack):
        self.team, self.name = team, name
        self.ssh = team.folder / "user" / ".ssh"
        self.ssh.mkdir(exist_ok=True)
        key = self.ssh / "id_ed25519"
        if not key.exists():
            asyncssh.generate_private_key("ssh-ed25519").write_private_key(key)
        self.claude = team.folder / name / ".claude"
        (self.claude / "projects").mkdir(parents=True)
        self.server = stack.enter_context(SshServer(self.claude.parent, asyncssh.read_private_key(key)))
        self.link = stack.enter_context(Relay(self.server.port))
        self.trust(self.server.host_key, "a")
        self.settings = f'[machines.{name}]\nssh = "dev@127.0.0.1:{self.link.port}"\n'
        team.settings(self.settings)

    def trust(self, key, mode="w"):
        with (self.ssh / "known_hosts").open(mode) as file:
            file.write(f"[127.0.0.1]:{self.link.port} {key.export_public_key().decode()}")

    def write(self, name, *records):
        """Dates the file back, so that the sync need not wait for its second to end."""
        path = self.team.write(name, *records, folder=self.claude)
        os.utime(path, (1e9, 1e9))
        return path


@pytest.fixture
def machine(team):
    with ExitStack() as stack:
        yield lambda name: Remote(team, name, stack)


@pytest.fixture
def build(machine):
    return machine("build")


def steps(team):
    return team.json("usage")["total"]["steps"]


def long_steps(count, session="s1"):
    return [step(n, session, text="x" * 10_000) for n in range(count)]


def synced_at(team, name):
    return team.sql("select synced_at from machine where machine = %s", name)[0].synced_at


def test_a_pull_loads_the_remote_home_and_keeps_no_copy(team, build):
    build.write("s1.jsonl", prompt(), step(1), step(2))
    build.write("s1/subagents/agent-a.jsonl", step(3, agentId="a"))
    build.write("s1/subagents/agent-a.meta.json", {"agentType": "Explore"})
    build.write("empty.jsonl")
    before = sorted([*team.home.rglob("*"), team.home / "uses-server", *build.ssh.parent.rglob("*")])

    assert "build: read" in team.run("sync").out

    rows = team.json("usage", "--by", "machine,agent_type")["rows"]
    assert ("build", "Explore", 1) in [(row["machine"], row["agent_type"], row["steps"]) for row in rows]
    assert steps(team) == 3
    assert team.run("sync").out == "build: nothing new\n"
    assert sorted([*team.home.rglob("*"), *build.ssh.parent.rglob("*")]) == before


def test_the_ssh_config_names_the_host_its_port_and_its_key(team, build):
    (build.ssh / "id_ed25519").rename(build.ssh / "other")
    (build.ssh / "known_hosts").rename(build.ssh / "hosts")
    (build.ssh / "config").write_text(
        f"Host box\n HostName 127.0.0.1\n Port {build.link.port}\n IdentityFile ~/.ssh/other\n"
        " UserKnownHostsFile ~/.ssh/hosts\nMatch localnetwork 127.0.0.0/8\n Compression no\n"
    )
    team.settings(f'[machines.build]\nssh = "box"\npath = "{build.claude}/projects"')
    build.write("s1.jsonl", step())
    team.run("sync")
    assert steps(team) == 1


def test_an_appended_line_moves_kilobytes(team, build):
    build.write("s1.jsonl", *long_steps(100))
    team.run("sync")
    build.write("s1.jsonl", step(200))
    build.link.down = 0
    team.run("sync")
    assert build.link.down < 15_000
    assert steps(team) == 101


def test_files_are_requested_before_the_loader_needs_them(team, build):
    for n in range(250):
        build.write(f"s{n}.jsonl", step(n, f"s{n}"))
    team.run("sync")
    assert 50 <= build.server.most_open_files <= 200
    assert steps(team) == 250


def test_long_lines_a_torn_end_and_a_longer_rewrite_read_as_they_do_locally(team, build):
    torn = json.dumps(step(3, text="y" * 600_000)).encode()
    path = build.write("s1.jsonl", step(1), step(2, text="x" * 4_500_000), torn[:500_000])
    team.run("sync")
    assert steps(team) == 2
    build.write("s1.jsonl", torn[500_000:], b"\n")
    team.run("sync")
    assert steps(team) == 3
    path.unlink()
    build.write("s1.jsonl", step(4, text="z" * 3_000_000), step(5, text="z" * 3_000_000))
    team.run("sync")
    assert steps(team) == 5
    assert team.sql("select read_to, skipped_lines from transcript_file") == [(path.stat().st_size, 0)]


def test_a_rewrite_within_the_listed_second_is_not_missed(team, build):
    path = team.write("s1.jsonl", step(id="1"), folder=build.claude)
    listed = int(path.stat().st_mtime)
    team.run("sync")
    path.write_text(json.dumps(step(id="2")) + "\n")
    assert int(path.stat().st_mtime) > listed
    team.run("sync")
    assert steps(team) == 2


def test_a_link_cut_mid_file_loses_and_doubles_nothing(team, build):
    team.run("sync", now=MONDAY.isoformat())
    os.utime(build.write("s0.jsonl", step(0, "s0")), (1, 1))
    build.write("s1.jsonl", *long_steps(300))
    build.link.cut_after = 2_500_000

    assert "build: the link broke" in team.run("sync", status=3).err
    assert synced_at(team, "build") == MONDAY
    assert 0 < steps(team) < 301

    build.link.cut_after = 1e9
    team.run("sync")
    assert steps(team) == 301
    assert team.sql("select error from machine") == [(None,)]


@pytest.mark.parametrize("stall_after", [0, 300_000], ids=["at the greeting", "mid-file"])
def test_a_host_that_hangs_times_out(team, build, stall_after):
    build.write("s1.jsonl", *long_steps(100))
    build.link.stall_after = stall_after
    team.settings(build.settings + "timeout_seconds = 0.5")
    assert "build: it did not answer for 0.5 s" in team.run("sync", status=3).err
    assert synced_at(team, "build") is None


def test_a_slow_machine_holds_up_no_other(team, machine):
    slow, quick = machine("slow"), machine("quick")
    slow.write("s1.jsonl", step())
    quick.write("s2.jsonl", step(0, "s2"))
    quick_is_read, waits = threading.Event(), []
    quick.server.before_open = lambda _: quick_is_read.set()
    slow.server.before_open = lambda _: waits.append(quick_is_read.wait(20))
    team.settings(slow.settings + quick.settings)
    team.run("sync")
    assert waits == [True]


def test_a_machine_that_is_off_is_named_and_the_others_load(team, build):
    build.write("s1.jsonl", step())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        team.settings(f'[machines.off]\nssh = "dev@127.0.0.1:{closed.getsockname()[1]}"\n{build.settings}')
        assert "off: it cannot be reached: Connection refused" in team.run("sync", status=3).err
    assert steps(team) == 1
    assert synced_at(team, "off") is None


@pytest.mark.parametrize("algorithm", ["ssh-ed25519", "ecdsa-sha2-nistp256"])
def test_a_changed_host_key_is_refused(team, build, algorithm):
    build.write("s1.jsonl", step())
    build.trust(asyncssh.generate_private_key(algorithm))
    error = team.run("sync", status=3).err
    assert "build: its host key is not the one in ~/.ssh/known_hosts" in error
    assert f"ssh-keygen -R '[127.0.0.1]:{build.link.port}'" in error
    assert steps(team) == 0


@pytest.mark.parametrize(
    "config", ["", "StrictHostKeyChecking no", "UserKnownHostsFile none", "UserKnownHostsFile /dev/null"]
)
def test_an_unknown_host_is_refused_whatever_the_ssh_config_says(team, build, config):
    (build.ssh / "known_hosts").unlink()
    (build.ssh / "config").write_text(config)
    error = team.run("sync", status=3).err
    assert "build: its host key is not in" in error
    assert f"Run `ssh -p {build.link.port} dev@127.0.0.1` once" in error


def test_a_refused_key_and_a_missing_folder_each_get_a_remedy(team, build):
    team.settings(build.settings + 'path = "~/nowhere"')
    assert "build: there is no folder ~/nowhere. Set `path`" in team.run("sync", status=3).err
    (build.ssh / "id_ed25519").unlink()
    assert "ssh-copy-id" in team.run("sync", status=3).err


@pytest.mark.parametrize("only", ["yes", "no"])
def test_key_files_that_openssh_passes_over_do_not_stop_the_login_to_a_host_or_its_jump_host(team, machine, only):
    jump, build = machine("jump"), machine("build")
    (build.ssh / "garbage").write_text("no key")
    asyncssh.generate_private_key("ssh-ed25519").write_public_key(build.ssh / "other.pub")
    files = "".join(f" IdentityFile ~/.ssh/{name}\n" for name in ("gone", "other.pub", "garbage", "id_ed25519"))
    (build.ssh / "config").write_text(
        f"Host box\n HostName 127.0.0.1\n Port {build.link.port}\n ProxyJump 127.0.0.1:{jump.link.port}\n"
        f"Host *\n{files} CertificateFile ~/.ssh/gone-cert.pub\n IdentitiesOnly {only}\n"
    )
    team.settings('[machines.build]\nssh = "box"')
    build.write("s1.jsonl", step())
    team.run("sync")
    assert steps(team) == 1 and jump.link.down > 0


@pytest.mark.skipif(not shutil.which("ssh-agent"), reason="needs OpenSSH's agent")
@pytest.mark.parametrize("only", ["yes", "no"])
def test_a_public_key_file_picks_a_key_in_the_agent(team, build, only):
    key = build.ssh / "id_ed25519"
    key.chmod(0o600)
    asyncssh.read_private_key(key).write_public_key(build.ssh / "work.pub")
    (build.ssh / "config").write_text(f"IdentityFile ~/.ssh/work.pub\nIdentitiesOnly {only}")
    with TemporaryDirectory(dir="/tmp") as folder:
        team.env["SSH_AUTH_SOCK"] = f"{folder}/agent"
        with subprocess.Popen(["ssh-agent", "-D", "-a", f"{folder}/agent"], stdout=subprocess.PIPE) as agent:
            try:
                agent.stdout.readline()
                subprocess.run(["ssh-add", "-q", key], env=os.environ | team.env, check=True)
                key.unlink()
                assert team.run("sync").out == "build: nothing new\n"
            finally:
                agent.terminate()


def test_a_remote_projects_folder_that_has_vanished_fails_the_sync(team, build):
    build.write("s1.jsonl", step())
    team.run("sync", now=MONDAY.isoformat())
    shutil.rmtree(build.claude / "projects")
    assert "build: the transcripts in ~/.claude are gone" in team.run("sync", status=3).err
    assert synced_at(team, "build") == MONDAY


def test_a_remote_listing_can_pause_within_a_folder(team, build, monkeypatch):
    for name, value in (("_FILES_TO_A_BATCH", 3), ("_NAMES_TO_A_TURN", 4)):
        monkeypatch.setattr(listing, name, value)
    monkeypatch.setattr(changes, "_FILES_TO_A_LOT", 3)
    for n in range(20):
        build.write(f"{n % 2}/s{n}.jsonl", step(n, f"s{n}"))
    assert "in 20 files" in team.run("sync").out


def test_a_context_that_two_machines_load_at_once_goes_to_the_first_listed(team, machine):
    slow, quick = machine("slow"), machine("quick")
    line = step()
    for write in (slow.write, quick.write):
        write("s1.jsonl", line)

    def wait_for_the_other(_):
        while not team.sql("select from context_fact"):
            team.sql("select pg_sleep(0.02)")

    slow.server.before_open = wait_for_the_other
    team.settings(slow.settings + quick.settings)
    team.run("sync")
    assert [row["machine"] for row in team.json("usage", "--by", "machine")["rows"]] == ["slow"]


def test_the_same_transcripts_on_two_machines_count_once(team, machine):
    first, second = machine("first"), machine("second")
    records = [prompt(), step(1), step(2)]
    for write in (first.write, second.write, team.write):
        write("s1.jsonl", *records)
    team.settings(first.settings + second.settings, machines={"studio": team.claude})
    team.run("sync")
    assert steps(team) == 2


def test_links_are_followed_once_and_a_bad_file_costs_only_itself(team, build):
    folder = build.write("s1.jsonl", step()).parent
    build.write(os.fsdecode(b"odd-\xff.jsonl"), step(1))
    build.write("locked.jsonl", step(2))
    vanishing = build.write("vanishing.jsonl", step(3))
    (folder / "loop").symlink_to(folder.parent)
    (folder / "dangling.jsonl").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.jsonl")

    def before_open(path):
        if path.endswith("locked.jsonl"):
            raise asyncssh.SFTPPermissionDenied("Permission denied")
        vanishing.unlink(missing_ok=True)

    build.server.before_open = before_open
    out = team.run("sync").out
    assert "locked.jsonl: Permission denied" in out and "dangling.jsonl" in out and "vanishing" not in out
    assert steps(team) == 2


@pytest.mark.parametrize("keys", ['ssh = "dev@box:~/.claude"', 'ssh = "box:70000"', 'ssh = "a"\npush = true'])
def test_a_machine_that_makes_no_sense_is_a_settings_error(team, keys):
    team.settings(f"[machines.build]\n{keys}")
    assert "machines.build: " in team.run("sync", status=2).err


def test_a_local_sync_imports_neither_ssh_nor_pango(team):
    command = [sys.executable, "-X", "importtime", "-m", "seatmeter", "sync"]
    imports = subprocess.run(command, env=os.environ | team.env, capture_output=True, text=True, check=True)
    assert "asyncssh" not in imports.stderr and "weasyprint" not in imports.stderr


def test_pi_is_pulled_but_opencodes_database_never_crosses_the_link(team, build):
    for session in SESSIONS:
        os.utime(session(build.claude.parent).prompt().step().write().path, (1e9, 1e9))
    said = " ".join(team.run("sync", status=None).out.split())
    assert "opencode.db: this database can hold credentials, so it is never copied. Have the machine push" in said
    assert team.sql("select runtime, steps from context") == [("pi", 1)]
