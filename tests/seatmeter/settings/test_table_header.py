import tomllib

from seatmeter.settings.table import table_header


def test_a_name_is_spelled_as_the_settings_need_it():
    assert table_header("machines", "build-1") == "[machines.build-1]"
    for name in ("anna.local", "büro", 'Zoë "Z"'):
        assert tomllib.loads(table_header("machines", name)) == {"machines": {name: {}}}
