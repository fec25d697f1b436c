"""The shared Codex folders give their totals, however their files reach the database."""

import json
import os
import shutil
from random import Random

import pytest

from tests.etl.reading import read
from tests.etl.sources.test_ssh import machine  # noqa: F401
from tests.team import SHARED, needs_shared

pytestmark = needs_shared

EXPECTED = {
    listing.parent / name: totals
    for listing in sorted(SHARED.glob("codex/*/expected.json"))
    for name, totals in json.loads(listing.read_text()).items()
}
each_folder = pytest.mark.parametrize("folder", EXPECTED, ids=lambda folder: folder.name)


def rollouts(folder):
    return sorted(folder.rglob("rollout-*"))


def assert_totals(team, *folders):
    total = team.json("usage")["total"]
    expected = {key: sum(EXPECTED[folder][key] for folder in folders) for key in EXPECTED[folders[0]]}
    # The expected costs are those of the tokens. One real thread also made a web search.
    expected["cost_usd"] += 0.01 * sum(folder.name == "git-sync" for folder in folders)
    assert {key: total[key] for key in expected} == pytest.approx(expected, abs=0.00006 * len(folders))


def copy_into(home, *folders):
    for folder in folders:
        shutil.copytree(folder, home, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for path in [home, *home.rglob("*")]:
            path.chmod(0o700)
            os.utime(path, (1e9, 1e9))


@each_folder
@pytest.mark.slow
def test_a_folder_gives_its_totals_when_its_files_are_cut_shuffled_and_split_between_machines(team, folder):
    random = Random(folder.name)
    homes = {name: team.folder / name for name in ("one", "two")}
    for home in homes.values():
        (home / "sessions").mkdir(parents=True)
    team.settings(machines=homes)
    # Some files lie on both machines. Each has a size at the first sync, which may be 0 or its whole.
    copies = [
        (home / path.relative_to(folder), path.read_bytes(), random.choice([0, 1, random.random(), random.random()]))
        for path in rollouts(folder)
        for home in random.sample(list(homes.values()), random.choice([1, 1, 2]))
    ]
    for is_first in (True, False):
        for path, content, share in copies:
            if share or not is_first:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(content[file.tell() : int(len(content) * (share if is_first else 1))])
        team.run("sync", status=None if is_first else 0)
    assert_totals(team, folder)


@each_folder
def test_a_file_gives_the_same_evidence_wherever_its_reading_stopped(folder):
    def rows(evidence):
        tables = {table.name: table.rows for table in evidence.tables() if table.name != "context_fact"}
        facts = {(ids, fact) for ids, context in evidence.contexts.items() for fact in context.facts.items()}
        return facts, {name: set(map(repr, rows)) for name, rows in tables.items()}

    for path in (path for path in rollouts(folder) if path.suffix == ".jsonl"):
        content, random = path.read_bytes(), Random(path.name)
        ends, end = [], 0
        while end := content.find(b"\n", end) + 1:
            ends.append(end)
        # A line's end, the byte before its newline, or its middle.
        cuts = sorted(end - random.choice([0, 0, 1, 30]) for end in random.sample(ends, min(len(ends), 150)))
        whole, position = read(content, path.name)
        assert rows(read(content, path.name, cuts)[0]) == rows(whole)
        assert (position.skipped_lines, position.drift) == (0, None)


REAL = [folder for folder in EXPECTED if folder.parent.name == "rollouts"]
SMALL = [SHARED / "codex/rollouts/client-0.177.4", SHARED / "codex/cases/compressed"]


def test_codex_home_is_found_with_no_settings_and_nothing_else_in_it_is_opened(team):
    copy_into(team.codex, *REAL)
    # Opening one of these pipes would hang.
    for name in ("auth.json", "history.jsonl"):
        os.mkfifo(team.codex / name)
    team.run("sync")
    assert_totals(team, *REAL)
    assert team.sql("select distinct runtime from transcript_file") == [("codex",)]


def test_rollouts_are_read_over_ssh(team, machine):  # noqa: F811
    copy_into(machine("build").claude.with_name(".codex"), *SMALL)
    team.run("sync")
    assert_totals(team, *SMALL)


def test_a_laptop_pushes_its_rollouts(team, laptops):
    laptop = laptops("laptop")
    copy_into(team.folder / "laptop-codex", *SMALL)
    laptop.run("sync")
    team.run("sync")
    assert_totals(team, *SMALL)
    assert team.sql("select distinct machine from meter_sighting") == [("laptop",)]
