import os
from pathlib import Path
from urllib.request import proxy_bypass_environment

import pytest

from seatmeter.etl.runtimes.registry import RUNTIMES
from tests.scratch import PERSONAL


@pytest.fixture(scope="module")
def environment():
    return dict(os.environ)


def test_even_a_fixture_that_a_module_shares_has_scratch_homes_and_no_proxy(environment, tmp_path_factory):
    for name in ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "SEATMETER_HOME"):
        assert Path(environment[name]).is_relative_to(tmp_path_factory.getbasetemp())
    assert not [name for name in environment if name.startswith(("XDG_", "PI_", "OPENRIG_"))]
    assert proxy_bypass_environment("127.0.0.1")


def test_no_variable_that_moves_a_clients_folder_is_inherited():
    variables = [name for runtime in RUNTIMES for name in (runtime.folder_variable, *runtime.other_variables) if name]
    assert [name for name in variables if not name.startswith(PERSONAL)] == []
