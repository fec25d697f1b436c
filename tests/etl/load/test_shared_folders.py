import json

import pytest

from tests.team import SHARED, needs_shared

FOLDERS = [
    pytest.param(listing.parent / name, totals, id=name)
    for listing in sorted(SHARED.glob("*/expected.json"))
    for name, totals in json.loads(listing.read_text()).items()
]


@needs_shared
@pytest.mark.parametrize(("folder", "expected"), FOLDERS)
def test_a_folder_gives_its_expected_totals(team, folder, expected):
    team.settings(machines={"box": folder})
    team.run("sync")
    total = team.json("usage")["total"]
    assert total.pop("cost_usd") == pytest.approx(expected.pop("cost_usd"), abs=0.00006)
    assert total == expected
