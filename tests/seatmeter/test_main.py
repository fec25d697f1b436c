import tomllib
from pathlib import Path


def test_version_is_the_projects_and_needs_no_command(team):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert team.run("--version").out == f"seatmeter {project['version']}\n"
