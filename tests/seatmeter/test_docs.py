import re
import shlex
from pathlib import Path

from typer.main import get_command

from seatmeter.cli.main import make_app
from tests.lines import prompt, step

ROOT = Path(__file__).parents[2]


def test_every_command_is_documented():
    listed = " ".join(re.findall(r"(?m)^\| (`.*?) \| ", (ROOT / "docs" / "commands.md").read_text()))
    assert [name for name in get_command(make_app()).commands if not re.search(rf"`{name}\b", listed)] == []


def test_the_readmes_commands_run(team):
    commands = re.findall(r"(?m)^seatmeter (.*)", (ROOT / "README.md").read_text())
    (team.home / "seatmeter.toml").unlink()
    team.write("s1.jsonl", *(line(days * 86_400) for days in range(-7, 9) for line in (prompt, step)))
    said = [team.run(*shlex.split(command, comments=True), now="2026-12-23").out for command in commands]
    assert len(said) > 10 and all(said)


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, _, anchor in (
            link.partition("#") for link in re.findall(r"]\((?!http)([^)]+)\)", page.read_text())
        ):
            path = page.parent / target if target else page
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor and path.exists() else []
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            if not path.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert broken == []
