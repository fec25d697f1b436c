"""The bridge, the findings and the what-if, in the terminal."""

from collections.abc import Sequence

from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.costs.terminal import print_bridge
from seatmeter.reports.layout import words
from seatmeter.reports.layout.terminal import heading, say
from seatmeter.reports.weekly.sentences import Story


def print_story(story: Story) -> None:
    for alert in story.alerts:
        say(alert)
    say(f"{story.headline} {story.lede}")
    if story.waterfall:
        print()
        print_bridge(story.report.like_for_like, *story.labels)
    _print_findings(story.report.findings)
    if story.missing:
        heading(f"Not in these figures: {words.listed(story.missing, 9)}.")


def _print_findings(findings: Sequence[Finding]) -> None:
    if findings:
        heading("Worth doing next")
    for number, finding in enumerate(findings, 1):
        say(
            f"{number}. Up to {words.usd(finding.usd)} a week ({finding.status}): {finding.evidence} {finding.action}",
            hang="   ",
        )
        print(f"   seatmeter steps --context {words.short_context(finding.context)}")
