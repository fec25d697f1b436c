"""The weekly report in the terminal."""

from seatmeter.reports.costs.terminal import print_waterfall
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.terminal import heading, say, show_table
from seatmeter.reports.weekly.bought import bought_sentence, dearest_work
from seatmeter.reports.weekly.carried import carried_bar, carried_sentence
from seatmeter.reports.weekly.document import document
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.seats import seat_causes
from seatmeter.reports.weekly.sentences import Story


def print_brief(report: Report) -> None:
    """The headline, the causes and the findings."""
    story = Story(report)
    _print_causes(story, 5)
    _print_findings(report)


def print_explanation(report: Report, format: str) -> None:
    """JSON is the whole of report.json, and CSV its causes."""
    story = Story(report)
    figures = document(story)
    print_as(
        format,
        report.zone,
        terminal=lambda: _print_story(story),
        columns=["cause", "usd", "label", "evidence"],
        rows=figures["causes"],
        document=figures,
    )


def _print_story(story: Story) -> None:
    _print_causes(story, 9)
    if table := seat_causes(story):
        show_table(table)
    if bar := carried_bar(story.report):
        heading(carried_sentence(bar))
    if bought := bought_sentence(story.report):
        heading(f"{bought}. {dearest_work(story.report)}")
    _print_findings(story.report)
    if story.caveats.small_print:
        heading(story.caveats.small_print)


def _print_causes(story: Story, most: int) -> None:
    for alert in story.caveats.alerts:
        say(alert)
    say(story.headline)
    say(story.lede)
    if bars := story.waterfall(most):
        heading(story.waterfall_title)
        print_waterfall(bars[1:-1])


def _print_findings(report: Report) -> None:
    if report.findings:
        heading("Worth doing next")
    elif report.healthy:
        heading(report.healthy)
    for number, finding in enumerate(report.findings, 1):
        saving = f"Up to {words.rough_usd(finding.usd)} a week ({finding.status})"
        say(f"{number}. {saving}: {finding.evidence} {finding.remark}", hang="   ")
        say(finding.action, "   ")
        say(finding.command, "   ", wrap=False)
