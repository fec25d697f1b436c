import pytest

from seatmeter.errors import Misuse
from seatmeter.settings.file import load_settings

URL = '"slack://T1/B2/hunter2"'


@pytest.mark.parametrize("text", [f"[chat]\n{URL} = true", f"[chat]\nsend_at = {URL}", f"[{URL}]\n[{URL}]"])
def test_a_chat_url_in_the_wrong_place_is_not_repeated_in_the_error(tmp_path, text):
    (tmp_path / "seatmeter.toml").write_text(text)
    with pytest.raises(Misuse, match=r"slack://\.\.\.") as raised:
        load_settings(tmp_path / "seatmeter.toml")
    assert "hunter2" not in str(raised.value)
