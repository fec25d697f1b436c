from tests.year import Plan, simulate


def test_three_weeks_of_trouble_lose_no_step_and_no_monday_and_claim_no_false_saving(tmp_path):
    """benchmarks/year.py does this for a year, with absences long enough to lose transcripts."""
    plan = Plan(
        weeks=3,
        run_hours=(12,),
        away={"hub": [], "build": [(9, 15)], "ann": [(4, 7.2), (18, 22)]},
        mail_outages=[(7, 9, "554 5.7.1 Relay access denied")],
        clock_jumps={8.5: -30, 17.5: 7},
        lost_clusters=[15],
    )
    found = simulate(tmp_path, plan, seed=1)
    assert found.faults == []
    assert [found.counts[name] for name in ("weeks mailed", "corrections", "lost clusters")] == [3, 2, 1]
