import pytest

from tests.ordinary_team import Person
from tests.year import Plan, simulate


@pytest.mark.slow
def test_three_weeks_of_trouble_lose_no_step_and_no_monday_and_claim_only_true_changes(tmp_path):
    """benchmarks/year.py does this for a year, with the whole team and absences long enough to lose transcripts."""
    plan = Plan(
        weeks=3,
        people=[Person("ann", ("bedrock", "codex"), leave={21}, broken_schedule=[(17, 20)])],
        server_outages=[(9, 12)],
        mail_outages=[(7, 9, "554 5.7.1 Relay access denied")],
        clock_jumps={8: -30, 17: 7},
        lost_clusters=[15.5],
    )
    found = simulate(tmp_path, plan, seed=1)
    assert found.faults == []
    names = "weeks mailed", "corrections", "lost clusters", "incomplete mails"
    assert [found.counts[name] for name in names] == [3, 1, 1, 0], found.subjects
