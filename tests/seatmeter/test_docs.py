"""Keeps the manual true. After a change of output that you mean, run with UPDATE_SNAPSHOTS=1 and read the diff."""

import ast
import json
import os
import re
import shlex
import textwrap
import tomllib
from pathlib import Path
from unittest import mock

from msgspec.inspect import type_info
from typer.main import get_command

from seatmeter.cli import main as cli
from seatmeter.db.database import connect
from seatmeter.db.dimensions import DIMENSIONS
from seatmeter.reports.advice.policies.registry import POLICIES
from seatmeter.settings.file import load_settings
from seatmeter.settings.model import Settings
from tests.lines import prompt, step
from tests.mailserver import mail_server

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md"]
PAGES += [page for folder in ("docs", "benchmarks", "lab") for page in sorted((ROOT / folder).glob("*.md"))]
SOURCES = [path for folder in ("etl", "reports", "seatmeter") for path in (ROOT / folder).rglob("*.py")]
NOW = "2026-12-23T12:00"
SHOWN_HOME = "/home/dev/.local/share/seatmeter/demo"


def read(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def manual():
    return "\n".join(page.read_text("utf-8") for page in PAGES)


def blocks(language, text):
    return [textwrap.dedent(block) for block in re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", text)]


def test_each_console_block_shows_what_the_demo_prints(demo, monkeypatch):
    def refreshed(block):
        command, _, count = block[1].partition(" | head -")
        lines = demo.run(*shlex.split(command)).splitlines(keepends=True)[: int(count) if count else None]
        return f"```console\n$ seatmeter {block[1]}\n{''.join(lines)}```"

    # The path is replaced before lines are wrapped, since its length decides where they break.
    fill, home = textwrap.fill, demo.home
    monkeypatch.setattr(textwrap, "fill", lambda text, *a, **k: fill(text.replace(str(home), SHOWN_HOME), *a, **k))
    with connect(demo.conninfo) as db:
        db.execute("update run set seconds = 5")
        pages = {
            page: re.sub(r"(?s)```console\n\$ seatmeter ([^\n]*)\n.*?```", refreshed, page.read_text("utf-8"))
            for page in PAGES
        }
        queries = [query for query in blocks("sql", manual()) if query.startswith("select")]
        assert [query for query in queries if not db.execute(query).fetchall()] == []

    for page, text in pages.items():
        assert str(demo.folder) not in text
        if os.environ.get("UPDATE_SNAPSHOTS") and text != page.read_text("utf-8"):
            page.write_text(text, "utf-8")
        assert page.read_text("utf-8") == text, page.name


def write_two_weeks(team, session, folder=None, **fields):
    lines = (line(day * 86_400, session, **fields) for day in range(-7, 9) for line in (prompt, step))
    # An old file spares a sync over SSH its wait of a second.
    os.utime(team.write(f"{session}.jsonl", *lines, folder=folder), (1e9, 1e9))


def test_the_readmes_commands_run(team):
    commands = re.findall(r"(?m)^seatmeter (.*)", (ROOT / "README.md").read_text("utf-8"))
    write_two_weeks(team, "s1")
    said = [team.run(*shlex.split(command, comments=True), now=NOW).out for command in commands]
    assert len(said) > 5 and all(said)


def test_the_tutorial_leads_from_an_invitation_to_the_mail(team):
    """The tests' own server stands in for the one of step 2."""
    settings, laptop = team.home / "seatmeter.toml", team.folder / "laptop"
    settings.unlink()
    write_two_weeks(team, "s1")
    write_two_weeks(team, "s2", laptop)
    (team.home / "smtp-password").write_text("secret\n")
    on_the_laptop = {"SEATMETER_HOME": str(laptop / "home"), "CLAUDE_CONFIG_DIR": str(laptop)}
    steps = read("tutorial.md").partition("## 3.")[2].replace(" --host hub.example.com", "")

    with mail_server(team.folder, login=("seatmeter@example.com", "secret")) as box:
        our_server = f'"{box.url}"\nca_file = "{box.ca_file}"'
        for language, block in re.findall(r"(?s)```(sh|toml)\n(.*?)```", steps):
            if language == "toml":
                settings.write_text(settings.read_text() + re.sub(r'"smtp://.*"', our_server, block))
            for command in re.findall(r"(?m)^seatmeter (.*)", block):
                said = team.run(*shlex.split(command), now=NOW).out
                if line := re.search(r"seatmeter (join .*)", said):
                    with mock.patch.dict(team.env, on_the_laptop):
                        team.run(*shlex.split(line[1]), "--no-schedule", now=NOW)

    assert said.startswith("All is well")
    assert [mail.rcpt_tos for mail in box.messages] == [["team@example.com"]] * 2
    assert {row["seat"] for row in team.json("usage")["rows"]} == {"studio", "anna"}


def options_by_command():
    def walk(group, prefix):
        for name, command in group.commands.items():
            if not hasattr(command, "commands") or command.invoke_without_command:
                yield prefix + name, {o for parameter in command.params for o in parameter.opts if o.startswith("--")}
            if hasattr(command, "commands"):
                yield from walk(command, f"{name} ")

    return dict(walk(get_command(cli.make_app()), ""))


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def test_the_list_of_commands_has_every_command_and_option_and_no_other():
    page = read("commands.md")
    filters = re.search(r"(?s)`FILTERS` stands for (.*?)\. ", page)[1]
    entries = re.finditer(r"(?m)^- `([a-z-]+(?: [a-z]+)?).*(?:\n  .*)*", page.partition("## For scripts")[0])
    assert {entry[1]: options_in(entry[0].replace("FILTERS", filters)) for entry in entries} == options_by_command()


def test_every_command_that_a_page_quotes_exists_with_those_options():
    commands = options_by_command()
    quoted = re.findall(r"(?m)(?:`|^(?:\$ )?)seatmeter ([a-z][^`#\n]*)", manual())
    unknown = []
    for words in map(str.split, quoted):
        options = commands.get(" ".join(words[:2]), commands.get(words[0]))
        if options is None or options_in(" ".join(words)) - options:
            unknown.append(words)
    assert len(quoted) > 50 and unknown == []


def keys_of(kind):
    for field in getattr(kind, "fields", ()):
        yield field.encode_name
        yield from keys_of(field.type)
    for inner in (*getattr(kind, "types", ()), getattr(kind, "value_type", None), getattr(kind, "item_type", None)):
        if inner:
            yield from keys_of(inner)


def test_every_setting_variable_dimension_and_policy_is_documented():
    text = manual()
    keys = set(keys_of(type_info(Settings)))
    assert {"timezone", "renamed_from", "cache_write_1h"} < keys
    assert [key for key in keys if not re.search(rf"(?m)`\[*{key}[`. \]]|^{key} =", text)] == []
    variables = {name for path in SOURCES for name in re.findall(r"SEATMETER_[A-Z_]+", path.read_text("utf-8"))}
    assert [name for name in variables if f"`{name}`" not in read("settings.md")] == []
    assert [name for name in DIMENSIONS if f"`{name}`" not in read("lookup.md")] == []
    assert [policy.name for policy in POLICIES if f"`{policy.name}`" not in read("advice.md")] == []


def test_every_key_of_the_reports_json_is_documented():
    keys = json.loads((Path(__file__).parent / "snapshots" / "report.json").read_text("utf-8"))
    assert [key for key in keys if f"`{key}`" not in read("sql.md")] == []


def test_the_settings_that_init_writes_have_every_table_and_load_when_all_are_enabled(tmp_path):
    path = tmp_path / "seatmeter.toml"
    commented = (ROOT / "seatmeter" / "settings" / "seatmeter.toml").read_text("utf-8")
    path.write_text(re.sub(r"(?m)^#(?=\S)", "", commented))
    assert tomllib.loads(commented) == {}
    assert set(tomllib.loads(path.read_text())) == set(Settings.__struct_fields__)
    assert load_settings(path).chat.urls_file == "chat-urls"


def test_every_example_of_settings_loads(tmp_path):
    path = tmp_path / "seatmeter.toml"
    examples = blocks("toml", manual())
    for example in examples:
        path.write_text(example, "utf-8")
        load_settings(path)
    assert len(examples) > 15


def messages_in(path):
    """Each string in the code, but for docstrings. A value that is filled in becomes `…`."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "…" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield node.value


def test_every_message_in_troubleshooting_is_one_that_seatmeter_prints():
    scripts = [path.read_text("utf-8").replace("\\`", "`") for path in (ROOT / "scripts").glob("*.sh")]
    printed = "\n".join([*(message for path in SOURCES for message in messages_in(path)), *scripts])
    quoted = [" ".join(message.split()) for message in re.findall(r"(?s)\*\*(.*?)\*\*", read("troubleshooting.md"))]
    missing = [message for message in quoted if not re.search(".+".join(map(re.escape, message.split("…"))), printed)]
    assert len(quoted) > 40 and missing == []


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    broken = []
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
        for target, _, anchor in (link.partition("#") for link in re.findall(r"]\((?!http)([^)]+)\)", prose)):
            path = page.parent / target if target else page
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if anchor and path.exists() else []
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            if not path.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert broken == []
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in PAGES[0].read_text("utf-8")] == []


def test_every_page_that_the_code_or_a_sample_names_exists():
    others = [ROOT / "compose.yaml", *ROOT.glob("seatmeter/settings/*.toml"), *ROOT.glob("sql/**/*.sql")]
    files = [path for path in (*SOURCES, *others, *ROOT.glob("lab/*.py")) if "demo" not in path.parts]
    named = set(re.findall(r"\b(?:docs|benchmarks|lab)/\w+\.md", "".join(path.read_text("utf-8") for path in files)))
    assert len(named) > 5 and [name for name in named if not (ROOT / name).exists()] == []


def test_every_file_that_a_page_names_exists():
    text = manual()
    paths = re.findall(r"`((?:etl|reports|sql|seatmeter|tests|docs|scripts)/[\w/.-]+)`", text)
    paths += [f"benchmarks/{name}.py" for name in re.findall(r"-m benchmarks\.(\w+)", text)]
    assert len(paths) > 30 and [path for path in paths if not (ROOT / path).exists()] == []
