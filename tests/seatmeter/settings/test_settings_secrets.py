import pytest

from seatmeter.errors import Misuse
from seatmeter.settings.file import load_settings
from tests.lines import step

URL = '"slack://T1/B2/hunter2"'


@pytest.mark.parametrize("text", [f"[chat]\n{URL} = true", f"[chat]\nsend_at = {URL}", f"[{URL}]\n[{URL}]"])
def test_a_chat_url_in_the_wrong_place_is_not_repeated_in_the_error(tmp_path, text):
    (tmp_path / "seatmeter.toml").write_text(text)
    with pytest.raises(Misuse, match=r"slack://\.\.\.") as raised:
        load_settings(tmp_path / "seatmeter.toml")
    assert "hunter2" not in str(raised.value)


def test_the_table_that_laptops_may_read_holds_no_folder_from_the_settings(team):
    team.settings('[[repositories]]\nname = "shop"\ncwd = "/hidden/*"\n[[seats]]\nname = "ann"\ncwd = "/hidden/*"')
    team.write("s1.jsonl", step())
    team.run("sync")
    assert team.sql("select name from setting where value ~ 'hidden'") == []
