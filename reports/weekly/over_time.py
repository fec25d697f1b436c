"""The weekly report's charts of cost over time."""

from datetime import timedelta

from seatmeter.reports.layout import charts, words
from seatmeter.reports.layout.section import Section
from seatmeter.reports.periods import day_label
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.trend import span_of


def weeks_section(report: Report) -> Section | None:
    totals = report.trend.totals()
    *earlier, latest = costs = [week.cost_usd for week in totals.values()]
    earlier = [cost for cost in earlier if cost]
    if not earlier:
        return None
    title = "Eight weeks of cost"
    if report.is_running or report.unseen:
        title += "; the last is not whole"
    elif report.is_trend_whole and report.comparison.team.is_priced and latest and earlier[1:]:
        growth = latest * len(earlier) / sum(earlier) - 1
        level = f"{words.percent(abs(growth))} {'above' if growth > 0 else 'below'}" if abs(growth) >= 0.02 else "At"
        title = f"{level} the mean of {len(earlier)} earlier weeks"
    start = span_of(report.week, report.zone).start
    marks = [((change.at - start) / timedelta(weeks=1), change.text) for change in report.logged_changes]
    return Section(title, charts.weeks_chart([*map(day_label, totals)], costs, marks))


def days_section(report: Report) -> Section | None:
    monday = report.week.start.astimezone(report.zone).date()
    days = [monday + timedelta(offset) for offset in range(7)]
    costs = {day.name: day.before.cost_usd + day.after.cost_usd for day in report.comparison.breakdown.by("day")}
    after = [costs.get(str(day), 0) for day in days]
    if sum(map(bool, after)) < 2:
        return None
    before = [costs.get(str(day - timedelta(weeks=report.weeks_back)), 0) for day in days]
    title = f"{days[after.index(max(after))]:%A} was the dearest day"
    labels, earlier = [f"{day:%a} {day.day}" for day in days], report.earlier_week.removeprefix("the ")
    return Section(title, charts.days_chart(labels, before, after, earlier))
