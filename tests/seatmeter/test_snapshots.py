"""What the demo shows, held still. After a change that you mean, run with UPDATE_SNAPSHOTS=1 and read the diff."""

import email
import email.policy
import json
import os
import re
from pathlib import Path

SNAPSHOTS = Path(__file__).with_name("snapshots")
COMMANDS = {
    "explain": "explain",
    "explain-early": "explain --week 2026-11-18",
    "what-if": "what-if --week 2026-11-18",
    "usage": "usage --by seat,trigger",
    "usage-bands": "usage --by position,context_size --format csv",
    "steps": "steps --dearest --limit 8",
    "seats": "seats",
    "contents": "contents --from 2026-12-14 --to 2026-12-21",
    "sessions": "sessions --from 2026-12-14 --to 2026-12-21",
    "compare": "compare",
    "allowance": "allowance",
}


def steady(text):
    """Sums of floats differ in their last digits with the order in which Postgres adds them."""
    return re.sub(r"-?\d+\.\d{5,}(e-\d+)?", lambda number: f"{round(float(number[0]), 4) + 0.0}", text)


def row_by_row(report):
    """The JSON with one line for each row of its lists, so that a diff shows which row changed."""

    def lines(value):
        is_rows = isinstance(value, list) and value
        return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n]" if is_rows else json.dumps(value)

    return "{\n" + ",\n".join(f'"{key}": {lines(value)}' for key, value in report.items()) + "\n}\n"


def test_the_demo_shows_what_it_showed_before(demo):
    mail = email.message_from_bytes((demo.out / "digest.eml").read_bytes(), policy=email.policy.default)
    shown = {
        "report.json": row_by_row(json.loads((demo.out / "report.json").read_text())),
        "mail.txt": f"{mail['Subject']}\n\n{mail.get_body(['plain']).get_content()}".replace("\r", ""),
        "charts.svg": "\n".join(re.findall(r"<svg.*?</svg>", demo.pages, re.DOTALL)) + "\n",
    }
    assert len(shown["mail.txt"].split()) <= 300
    shown |= {f"{name}.txt": demo.run(*command.split()) for name, command in COMMANDS.items()}

    if os.environ.get("UPDATE_SNAPSHOTS"):
        for name, text in shown.items():
            (SNAPSHOTS / name).write_text(steady(text), "utf-8")
    for name, text in shown.items():
        assert steady(text) == (SNAPSHOTS / name).read_text("utf-8"), name
