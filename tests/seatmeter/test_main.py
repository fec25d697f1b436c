import subprocess
import sys
import tomllib
from pathlib import Path

from typer.main import get_command

from seatmeter.cli.main import COMMANDS, make_app


def test_version_is_the_projects_and_needs_no_command(team):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert team.run("--version").out == f"seatmeter {project['version']}\n"


def test_the_list_of_commands_is_what_the_modules_hold():
    assert {module: sorted(get_command(make_app([module])).commands) for module in COMMANDS} == {
        module: sorted(names) for module, names in COMMANDS.items()
    }


def test_a_lookup_with_a_sync_starts_without_the_slow_libraries():
    code = "import sys, seatmeter.cli.query, seatmeter.job.sync.syncing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"alembic", "asyncssh", "jinja2", "numpy", "smtplib", "sqlalchemy", "weasyprint"} & set(loaded) == set()
