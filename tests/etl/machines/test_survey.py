"""Which files are taken for the ones that the last sync saw."""

import os
import shutil

import pytest

from tests.lines import MONDAY, step


@pytest.mark.parametrize(
    "name", ["{}/subagents/model-calls/calls.jsonl.record", "s1/subagents/workflows/{}/journal.jsonl"]
)
def test_a_file_of_the_same_name_in_another_folder_does_not_hide_a_clean_up(team, name):
    os.utime(team.write(name.format("old"), step()), (MONDAY.timestamp(),) * 2)
    team.run("sync", now="2026-12-15")
    shutil.rmtree(team.claude / "projects" / "-work")
    os.utime(team.write(name.format("new"), step()), (MONDAY.timestamp() + 50 * 86_400,) * 2)
    team.run("sync", now="2027-02-05")
    assert team.sql("select starts_at::date::text, ends_at::date::text from lost_span") == [
        ("2026-12-15", "2027-02-02")
    ]
