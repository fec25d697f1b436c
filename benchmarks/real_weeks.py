"""Loads real transcripts into a scratch database, for the benchmarks that replay them."""

import os
import tempfile
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from unittest import mock

from seatmeter.job.opening import open_installation
from seatmeter.job.sync.syncing import sync_machines
from tests.scratch import impersonal_environment


@contextmanager
def loaded(folders):
    """An installation in which each folder is a machine, with an account of its own name."""
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, impersonal_environment(), clear=True, SEATMETER_HOME=home, HOME=home),
    ):
        machines = [f'[machines.{f.name}]\npath = "{f.resolve()}"\naccount = "{f.name}"\n' for f in folders]
        Path(home, "seatmeter.toml").write_text('timezone = "UTC"\n' + "".join(machines))
        with open_installation(None) as installation:
            with redirect_stdout(None):
                sync_machines(installation)
            yield installation
