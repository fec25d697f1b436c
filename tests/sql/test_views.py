import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from psycopg.rows import tuple_row

from seatmeter.db.upgrade.definitions import from_files
from seatmeter.demo import write_team
from tests.team import Team

END = datetime(2026, 12, 23, 12, tzinfo=UTC)
ALL = "'2026-01-01', '2027-01-01'"


@pytest.fixture(scope="module")
def loaded(server, tmp_path_factory):
    with Team(server, tmp_path_factory.mktemp("views")) as team:
        team.truth = write_team(team.folder, end=END, weeks=2, scale=0.3)
        team.settings(machines=team.truth.machines)
        team.run("sync", now=END.isoformat())
        yield team


def test_each_seat_and_week_has_the_generators_true_totals(loaded):
    rows = loaded.sql(
        """select split_part(seat, '@', 1), week_start,
            steps, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens from seat_week"""
    )
    assert {row[:2]: row[2:] for row in rows} == {
        key: tuple(vars(totals).values()) for key, totals in loaded.truth.by_seat_week.items()
    }


def test_wake_ups_rebuilds_and_unseen_runs_are_the_generators(loaded):
    truth, rows = loaded.truth, loaded.json("usage", "--by", "trigger")["rows"]
    assert {row["trigger"]: row["wake_ups"] for row in rows} == truth.wakeups_by_trigger
    assert sum(row["idle_wake_ups"] for row in rows) == truth.idle_wakeups
    assert loaded.sql("select count(*) from step_cost where rebuilt_tokens > 0") == [(truth.rebuilds,)]
    assert loaded.sql(f"select count(*), coalesce(sum(tokens), 0) from unseen_runs({ALL})") == [
        (truth.reported_only_runs, truth.reported_only_tokens)
    ]


@pytest.mark.parametrize(
    "parts",
    [
        "select sum(input_usd + cache_read_usd + cache_write_usd + output_usd) from charge",
        "select sum(cost_usd) from step_cost",
        "select sum(cost_usd) from seat_week",
        "select sum(cost_usd) from branch_week",
        "select sum(cost_usd) from daily_charge",
        f"select sum(cost_usd) from session_costs({ALL})",
        "select sum(cost_usd) from week_over_week",
        f"select sum(usd) from components({ALL}, null, null)",
        f"select sum(cost_usd) from breakdown({ALL}) group by dimension",
        f"select sum(cost_usd) from totals({ALL}, '{{context,day,kind,position,rebuild_cause}}')",
    ],
)
def test_the_parts_add_up_to_the_total(loaded, parts):
    [(total,)] = loaded.sql("select sum(cost_usd) from charge")
    sums = [row.sum for row in loaded.sql(parts)]
    assert sums and sums == pytest.approx([total] * len(sums))


def test_each_seats_weekly_bridge_sums_to_its_change(loaded):
    rows = loaded.sql(
        """select change_usd, steps_usd + context_usd + rebuilds_usd + new_input_usd + output_usd + rates_usd as parts
        from week_over_week full join week_bridge using (week_start, seat)"""
    )
    assert len(rows) > 16 and [row.parts for row in rows] == pytest.approx([row.change_usd for row in rows])


def test_the_examples_in_the_docs_run_in_psql_and_all_that_is_public_is_documented(loaded, capfd):
    docs = "".join(path.read_text() for path in (Path(__file__).parents[2] / "docs").glob("*.md"))
    examples = re.findall(r"```sql\n(.*?)```", (Path(__file__).parents[2] / "docs" / "sql.md").read_text(), re.DOTALL)
    for example in examples:
        loaded.run("psql", "-v", "ON_ERROR_STOP=1", "-c", example)
        assert "(0 rows)" not in capfd.readouterr().out
    public = [name for name, definition in from_files().items() if definition.is_public]
    assert examples and [name for name in public if not re.search(rf"\b{name}[`(]", docs)] == []


def test_each_functions_columns_are_selected_under_the_names_that_it_declares(loaded):
    """Postgres matches them by position, so two columns of one type could change places unnoticed."""
    functions = loaded.sql(
        """select proname, pg_get_function_sqlbody(oid) as body, proargnames[pronargs + 1:] as declared,
            (
                select string_agg(format('null::%s as %I', type::regtype, name), ', ')
                from unnest(proargtypes::oid[], proargnames[:pronargs]) as parameter (type, name)
            ) as parameters
        from pg_proc
        where pronamespace = 'seatmeter'::regnamespace and 't' = any(proargmodes) and prosqlbody is not null"""
    )
    mismatched = []
    for name, body, declared, parameters in functions:
        query = body.removeprefix("BEGIN ATOMIC").removesuffix("END").strip().rstrip(";")
        found = loaded.db.cursor(row_factory=tuple_row).execute(
            f"select own.* from (select {parameters or ''}) as {name}, lateral ({query}) as own limit 0"
        )
        mismatched += [f"{name}.{a}" for a, b in zip(declared, found.description, strict=True) if a != b.name]
    assert len(functions) > 10 and " ".join(mismatched) == ""
