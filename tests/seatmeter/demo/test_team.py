import json
import re
from collections import Counter
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from seatmeter.demo import TrueTotals, write_team

BERLIN = ZoneInfo("Europe/Berlin")
END = datetime(2026, 12, 23, 11, 30, tzinfo=BERLIN)
BEFORE, AFTER = date(2026, 12, 7), date(2026, 12, 14)
COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")


def lines_of(root, folder="projects"):
    paths = root.glob(f"*/{folder}/**/*.jsonl")
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def messages_of(root):
    return {line["message"]["id"]: line["message"] for line in lines_of(root) if line["type"] == "assistant"}


def claude_totals(truth):
    return TrueTotals.of([step for step in truth.steps if "claude" in step.model])


def contents_of(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.json*")}


def write_small(root, **options):
    return write_team(root, **{"end": END, "weeks": 1, "scale": 0.1, **options})


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("team")


@pytest.fixture(scope="module")
def truth(root):
    return write_team(root, end=END, weeks=3, marker="CANARY")


@pytest.mark.slow
def test_the_files_hold_the_true_totals(root, truth):
    usages = [message["usage"] for message in messages_of(root).values()]
    assert claude_totals(truth) == TrueTotals(len(usages), *(sum(usage[key] for usage in usages) for key in COUNTS))
    records = [line for line in lines_of(root, "sessions") if line["type"] == "token_usage_record"]
    assert sum(totals.steps for totals in truth.by_seat_week.values()) == len(usages) + len(records) > len(usages)


def test_eight_seats_work_on_three_machines(root, truth):
    assert truth.machines == {name: root / name for name in ("studio", "build-1", "build-2")}
    assert len({seat for seat, _ in truth.by_seat_week}) == 8


def test_the_change_opens_the_last_complete_week_and_steps_rise(truth):
    assert (truth.change.at, truth.change.seat) == (datetime(2026, 12, 14, tzinfo=BERLIN), "ops-coordinator")
    steps = Counter()
    for (_, week), totals in truth.by_seat_week.items():
        steps[week] += totals.steps
    assert 4000 < steps[BEFORE] < 5000
    assert 1.1 < steps[AFTER] / steps[BEFORE] < 1.2


def test_the_coordinators_context_falls_and_the_testers_does_not(truth):
    weeks = truth.by_seat_week
    context = {key: totals.cache_read_tokens / totals.steps for key, totals in weeks.items()}
    assert context["ops-coordinator", BEFORE] > 400_000
    assert context["ops-coordinator", AFTER] < 100_000
    assert context["qa-tester", AFTER] > 250_000
    assert 900_000 < max(step.cache_read_tokens for step in truth.steps) < 1_000_000


def test_every_trigger_and_mishap_occurs(truth):
    triggers = {"human", "agent_message", "queue", "watchdog", "task_notification", "scheduled", "spawn", "script"}
    assert set(truth.wakeups_by_trigger) == triggers
    assert min(truth.idle_wakeups, truth.rebuilds, truth.compactions, truth.reported_only_runs) > 0


def test_the_marker_is_in_every_prompt_reply_command_and_tool_output(root, truth):
    assert all("CANARY" in str(line["message"]["content"]) for line in lines_of(root) if "message" in line)
    items = [line["payload"] for line in lines_of(root, "sessions") if line["type"] == "response_item"]
    assert items and all("CANARY" in str(item) for item in items)


@pytest.mark.parametrize("end", [END, datetime(2026, 10, 26, tzinfo=BERLIN), END.replace(hour=9)])
@pytest.mark.slow
def test_nothing_is_written_after_the_end(tmp_path, end):
    write_small(tmp_path, end=end, scale=0.5)
    times = [line["timestamp"] for line in lines_of(tmp_path, "*") if "timestamp" in line]
    assert datetime.fromisoformat(max(times)) < end


@pytest.mark.slow
def test_a_seed_always_gives_the_same_bytes(tmp_path):
    write_small(tmp_path / "a")
    write_small(tmp_path / "b")
    assert contents_of(tmp_path / "a") == contents_of(tmp_path / "b")


@pytest.mark.slow
def test_two_seeds_share_no_ids(tmp_path):
    steps = sum(claude_totals(write_small(tmp_path, seed=seed)).steps for seed in (1, 2))
    ids = messages_of(tmp_path)
    assert len(ids) == steps
    assert all(re.fullmatch(r"msg_[A-Za-z0-9]{24}", message_id) for message_id in ids)


@pytest.mark.slow
def test_padding_adds_bytes_and_no_tokens(tmp_path):
    plain, padded = write_small(tmp_path / "a"), write_small(tmp_path / "b", padding=5000)
    before, after = (sum(map(len, contents_of(tmp_path / name).values())) for name in "ab")
    assert plain.total == padded.total
    assert (after - before) / plain.total.steps == pytest.approx(5000, rel=0.25)


@pytest.mark.slow
def test_a_large_scale_multiplies_the_steps(tmp_path):
    truth = write_small(tmp_path, scale=2.5, end=datetime(2026, 12, 21, tzinfo=BERLIN))
    assert truth.total.steps == pytest.approx(2.5 * 4900, rel=0.1)


@pytest.mark.parametrize("options", [{"end": END.replace(tzinfo=None)}, {"weeks": 0}, {"scale": 0}])
def test_impossible_arguments_are_refused(tmp_path, options):
    with pytest.raises(ValueError):
        write_small(tmp_path, **options)
