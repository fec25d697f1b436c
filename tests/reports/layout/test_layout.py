"""The table, the terminal and the PDF's printer."""

import pytest

from seatmeter.errors import Failure
from seatmeter.reports.layout import words
from seatmeter.reports.layout.printer import printer_process
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.layout.terminal import say, table_lines


def test_a_table_shortens_its_names_to_fit_and_drops_empty_columns():
    table = Table(
        ["Seat", "Was", "Cost"], [["a-very-long-seat-name", "–", "$1"], ["测试", "", "$20"]], total=["All", "", "$21"]
    )
    assert list(table_lines(table.without_empty_columns(), 17)) == [
        "Seat         Cost",
        "───────────  ────",
        "a-ver…-name    $1",
        "测试          $20",
        "───────────  ────",
        "All           $21",
    ]


def test_the_others_row_never_stands_for_one():
    def shown(rows):
        return with_others(rows, 3, lambda name, rest: (name, sum(rest)))

    assert shown([5, 4, 3]) == [5, 4, 3] and shown([5, 4, 3, 2]) == [5, 4, ("2 others", 5)]


def test_no_escape_code_reaches_the_terminal(capsys):
    say("a\x1b[2J\x9b")
    assert capsys.readouterr().out == "a\ufffd[2J\ufffd\n"
    assert "\x1b" not in "".join(table_lines(Table(["Name"], [["\x1b]0;x\x07"]]), 80))


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("claude-opus-4-5-20251101", "Opus 4.5"),
        ("claude-sonnet-4-20250514", "Sonnet 4"),
        ("gpt-5.4-2026-03-05", "gpt-5.4"),
    ],
)
def test_a_models_name_loses_its_date_and_keeps_its_version(model, name):
    assert words.model_name(model) == name


def test_tokens_lose_their_decimal_at_ten_thousand():
    assert [*map(words.tokens, (9940, 9960, 10_400, 999_600))] == ["9.9k", "10k", "10k", "1M"]


def test_a_printer_that_cannot_load_says_why(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library pango')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with printer_process() as printer, pytest.raises(Failure, match=r"cannot load library pango\. Check that Pango"):
        printer("<p>page" * 50_000)


def test_one_printer_makes_each_readers_pdf():
    with printer_process() as printer:
        first, longer, again = (printer("<p>Zoë" * lines) for lines in (1, 200, 1))
    assert first.startswith(b"%PDF-") and len(first) == len(again) < len(longer)
