"""However `private` is typed, and whichever entry has it, it works or says why not."""

import json
import shutil

import pytest

from seatmeter.errors import Misuse
from seatmeter.etl.load.privacy import Privacy
from seatmeter.settings.file import load_settings
from tests.etl.load.test_privacy import MARK, PRIVATE, tables_with, write_sessions
from tests.lines import step

DIARY = f"/home/ann/personal/{MARK}"
LIST = 'private = ["~/personal/*"]'


def machine_with(tmp_path, **keys):
    file = tmp_path / "seatmeter.toml"
    file.write_text("[machines.studio]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
    return load_settings(file).machines["studio"]


@pytest.mark.parametrize(
    "typed",
    [
        "$HOME/my own/*",
        "${HOME}/my own",
        "%USERPROFILE%\\my own",
        " ~/my own/* ",
        "~/my own\n",
        "~/my\\ own",
        "~//my own/.",
        "~/work/../my own",
        "~/**/my own/**",
        "**/my own/**",
        "my own/",
    ],
)
def test_a_pattern_works_as_people_type_it_alone_or_in_a_list(tmp_path, typed):
    for private in (typed, [typed]):
        privacy = Privacy(machine_with(tmp_path, private=private).private_globs)
        assert privacy.is_private("/home/ann/my own/diary") and not privacy.is_private("/home/ann/work")
        assert "diary" not in privacy.hide("/c/projects/-home-ann-my-own-diary/s.jsonl")


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        *((typed, "whole path") for typed in ("./diary", "../diary", ".", ".\\diary", "~diary", "~ann/diary", " ")),
        *((f"~/diary{between}~/b", "its own quotes") for between in (",", ", ", " ", ";", ":", "|", "\n", "', '")),
        *((typed, "its own quotes") for typed in ("diary,b", "/diary /b", "~/{diary,b}", "diary/* b/*")),
        *((typed, "Write the path out") for typed in ("$CODE/diary", "/home/$USER/diary", "%CODE%\\diary")),
        *((typed, "folder's path") for typed in ("git@example.com:me/diary", "https://example.com/me/diary")),
        *((typed, "only * and ?") for typed in ("!~/diary", "^/diary", "~/diary/.*")),
        ("'~/diary'", "one pair"),
    ],
)
def test_a_pattern_that_would_match_nothing_is_refused_without_being_repeated(tmp_path, typed, remedy):
    with pytest.raises(Misuse) as refusal:
        machine_with(tmp_path, private=["~/fine", typed])
    message = str(refusal.value).partition("toml: ")[2]
    assert message.startswith("machines.studio: private[2] ") and remedy in message and "diary" not in message


@pytest.mark.parametrize("typed", ["~/work/shop", "shop, blog"])
def test_work_repositories_takes_only_names(tmp_path, typed):
    with pytest.raises(Misuse, match=r"machines.studio: work_repositories\[1] .* such as"):
        machine_with(tmp_path, private="~/diary", work_repositories=typed)


def test_a_pattern_that_names_no_folder_on_this_machine_is_pointed_out(team):
    (team.folder / "user" / "Personal").mkdir(parents=True)
    team.settings('[machines.studio]\nprivate = ["~/personal/*", "~/persnal/*", "diary"]')
    out = team.run("sync").out
    assert "machines.studio.private[2]" in out and out.count(".private[") == 1


@pytest.mark.parametrize("files", ["kept", "gone"])
@pytest.mark.parametrize(
    "others",
    [
        "",
        "[machines.studio]",
        '[machines.studio]\npath = "{codex}"',
        "[machines.studio]\nretired = true",
        '[machines.all]\npath = "{folder}"\n[machines.studio]\nretired = true',
        '[machines.codex]\npath = "{codex}"\n' + LIST,
        'renamed_from = "studio"',
    ],
)
def test_private_holds_for_every_entry_that_reads_the_folder_or_once_did(team, others, files):
    transcript = write_sessions(team, DIARY, MARK, 1)
    write_sessions(team, "/work/shop", "openly", 2)
    team.run("sync")
    if files == "gone":
        shutil.rmtree(transcript.parent)
    others = others.format(codex=team.codex, folder=team.folder)
    team.settings(f'[machines.desk]\npath = "{team.claude}"\n{LIST}\n{others}')
    for number in (3, 4):
        team.run("sync")
        assert tables_with(team, MARK) == []
        write_sessions(team, DIARY, MARK, number)
    assert team.sql("select count(*) from step where branch = 'openly'") == [(4,)]


def test_names_do_not_outlast_the_sync_that_renames_the_machine(team):
    write_sessions(team, DIARY, MARK, 1)
    team.run("sync")
    team.settings(f"[machines.desk]\n{LIST}")
    assert "studio is now called desk" in team.run("sync").out
    assert tables_with(team, MARK) == []


@pytest.mark.parametrize("admitted", [True, False])
@pytest.mark.parametrize("name", ["laptop", "anna"])
def test_a_laptop_takes_back_names_under_its_old_name_and_those_still_in_the_inbox(team, laptop, name, admitted):
    laptop.write("s1.jsonl", step(cwd=DIARY, gitBranch=MARK))
    laptop.run("sync")
    if admitted:
        team.run("usage")
    laptop.settings(f"[machines.{name}]\n{LIST}")
    laptop.run("sync")
    assert team.json("usage")["total"]["steps"] == 1 and tables_with(team, MARK) == []


def test_a_laptops_two_entries_for_one_folder_share_their_private_folders(team, laptop):
    laptop.write("s1.jsonl", step(cwd=DIARY, gitBranch=MARK))
    laptop.settings(f"[machines.laptop]\n{LIST}", machines={"second": laptop.claude})
    laptop.run("sync")
    assert tables_with(team, MARK) == []


def test_a_wholly_private_part_of_another_entrys_folders_is_refused_and_a_separate_profile_is_not(team):
    write_sessions(team, "/work/shop", "openly", 1)
    team.run("sync")
    team.settings(f'[machines.own]\npath = "{team.codex}"\nprivate = ["*"]')
    error = team.run("sync", status=2).err
    assert "machines.own.private" in error and "[machines.studio]" in error
    team.write("s2.jsonl", step(0, "s2", cwd=DIARY), folder=team.folder / "profile")
    team.settings(f'[machines.own]\npath = "{team.folder / "profile"}"\nprivate = ["*"]')
    team.run("sync")
    assert tables_with(team, MARK) == [] and team.sql("select count(*) from step where branch = 'openly'") == [(4,)]


def test_sync_names_an_entry_that_reaches_private_sessions_by_another_way(team):
    write_sessions(team, DIARY, MARK, 1)
    shutil.copytree(team.claude, team.folder / "copy")
    team.settings(PRIVATE, machines={"copy": team.folder / "copy"})
    team.run("sync")
    assert "machines.copy.private" in team.run("sync").out
    team.settings(f'{PRIVATE}\n[machines.copy]\npath = "{team.folder / "copy"}"\n{LIST}')
    assert "machines.copy.private" not in team.run("sync").out and tables_with(team, MARK) == []
