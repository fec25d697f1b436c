"""The demo, made once for all the tests that read it."""

import io
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest import mock

import pytest

from seatmeter.cli import main as cli
from seatmeter.db.cluster.private import private_cluster

NOW = "2026-12-23T12:00"


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as exit:
        cli.run(["--now", NOW, *map(str, arguments)])
    assert not exit.value.code, (arguments, err.getvalue())
    return out.getvalue()


@pytest.fixture(scope="session")
def made_demo(tmp_path_factory):
    """`pages` is the HTML of the PDF. The user's own database is named, and cannot be reached."""
    import weasyprint

    folder = tmp_path_factory.mktemp("demo")
    own = {"SEATMETER_HOME": str(folder / "home"), "SEATMETER_DATABASE_URL": f"host={folder}/no-such-server"}
    with mock.patch.dict(os.environ, own, COLUMNS="80"), mock.patch("weasyprint.HTML", wraps=weasyprint.HTML) as html:
        printed = run("demo", "--out", folder / "out")
    home, pages = folder / "home" / "demo", html.call_args.kwargs["string"]
    (home / "postgres").rename(folder / "as-made")
    return SimpleNamespace(run=run, printed=printed, pages=pages, folder=folder, home=home, out=folder / "out")


@pytest.fixture
def demo(made_demo, monkeypatch):
    """`run` runs a command in the demo's home, on a fresh copy of its database."""
    monkeypatch.setenv("SEATMETER_HOME", str(made_demo.home))
    monkeypatch.setenv("COLUMNS", "80")
    cluster = shutil.copytree(made_demo.folder / "as-made", made_demo.home / "postgres")
    with private_cluster(cluster) as made_demo.conninfo:
        yield made_demo
    shutil.rmtree(cluster)
