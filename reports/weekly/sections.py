"""The sections of the weekly report, in order, and the media that show each."""

from seatmeter.reports.allowance.sections import allowance_in_brief, allowance_in_full
from seatmeter.reports.compare.sections import changes_in_brief, changes_in_full
from seatmeter.reports.costs.gaps import gaps_section, list_prices
from seatmeter.reports.costs.waterfall import by_size
from seatmeter.reports.layout.blocks import Alert, Causes, Footer, Headline, Lede, Link, Note, Tiles
from seatmeter.reports.layout.section import (
    BRIEF,
    DOCUMENTS,
    EVERYWHERE,
    FULL,
    MAIL,
    PAGE,
    PDF,
    PLAIN_MAIL,
    Medium,
    Section,
    in_pairs,
    shown_in,
)
from seatmeter.reports.layout.text import as_text
from seatmeter.reports.weekly.advice import findings_section, levers_section, settings_sections
from seatmeter.reports.weekly.bought import bought_in_brief, bought_section, sessions_section
from seatmeter.reports.weekly.carried import carried_in_brief, dearest_context, explained_in, seats_carried
from seatmeter.reports.weekly.changed import changed_section, followed_up_section
from seatmeter.reports.weekly.details import Details
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.listings import listings_section
from seatmeter.reports.weekly.medians import median_section
from seatmeter.reports.weekly.over_time import days_section, weeks_section
from seatmeter.reports.weekly.page import seats_sessions
from seatmeter.reports.weekly.seats import mail_seats, seat_causes, seats_section
from seatmeter.reports.weekly.sentences import Story

_LEAST_USD_FOR_DETAIL = 5
_NOWHERE = Medium(0)
_LOOK_FURTHER = "Open the sessions behind these figures"
_TERMS = (
    "A step is one response of a model. Its context is all that it was sent, history included. Cost is an estimate at "
    "API list prices. Times are in {}. report.json has every row, and `seatmeter steps` the steps behind each figure."
)


def weekly_sections(story: Story, medium: Medium) -> list[Section]:
    report, caveats, details = story.report, story.caveats, Details(story.report)
    total = report.comparison.team.after
    # A quiet week makes a short PDF.
    with_steps = DOCUMENTS if total.steps else _NOWHERE
    in_detail = with_steps if total.cost_usd >= _LEAST_USD_FOR_DETAIL or total.unpriced_steps else _NOWHERE
    headline = Headline(story.headline, story.dates)
    basis = [Note(" ".join(caveats.basis))] if caveats.basis else []
    sections = shown_in(
        medium,
        (EVERYWHERE, lambda: Section("", *map(Alert, caveats.alerts), headline, Lede(story.lede), *basis)),
        (MAIL | DOCUMENTS, lambda: _tiles(story, medium)),
        (EVERYWHERE, lambda: _causes(story, medium)),
        (FULL, lambda: Section("", seat_causes(story))),
        (FULL, lambda: carried_in_brief(report)),
        (FULL | MAIL, lambda: bought_in_brief(report, medium)),
        (BRIEF | FULL | MAIL, lambda: _changed(report, medium)),
        (FULL | MAIL, lambda: changes_in_brief(report.changes)),
        (EVERYWHERE, lambda: findings_section(report, medium)),
        (EVERYWHERE, lambda: levers_section(report, medium)),
        (DOCUMENTS, lambda: _changed(report, medium)),
        (DOCUMENTS, lambda: changes_in_full(report.changes, report.zone)),
        (FULL | MAIL if report.only_seats else FULL, lambda: settings_sections(report)),
        (MAIL, lambda: _allowance(story)),
        (MAIL | DOCUMENTS, lambda: Section("What you share", *report.shared_accounts, obvious=True)),
        (FULL | MAIL | DOCUMENTS, lambda: median_section(report.comparison, report.team_median)),
        (MAIL, lambda: _seats(report, medium)),
        (DOCUMENTS, lambda: in_pairs(weeks_section(report), days_section(report))),
        (with_steps, lambda: seats_section(report)),
        (PAGE, lambda: seats_sessions(report)),
        (with_steps & PAGE, lambda: Section("", seat_causes(story))),
        (with_steps, lambda: seats_carried(report)),
        (with_steps & PDF, lambda: dearest_context(report)),
        (with_steps, lambda: bought_section(report)),
        (with_steps & PDF, lambda: sessions_section(report)),
        (DOCUMENTS, lambda: allowance_in_full(report.allowance, medium)),
        (DOCUMENTS, lambda: settings_sections(report)),
        (in_detail, details.what_if),
        (in_detail, details.effort),
        (in_detail, lambda: in_pairs(*details.halves(in_full=medium is PAGE))),
        (in_detail & PAGE, lambda: listings_section(report)),
        (DOCUMENTS, lambda: gaps_section(caveats.gaps, caveats.notes)),
        (DOCUMENTS, lambda: Section("", Footer([_TERMS.format(report.zone)]))),
        (MAIL, lambda: Section("", story.page_url and Link(_LOOK_FURTHER, story.page_url))),
        (FULL, lambda: Section("", caveats.small_print)),
    )
    if medium in MAIL:
        prices = list_prices(medium, bool(total.steps), report.fees_usd)
        sections.append(Section("", Footer([explained_in(as_text(sections, medium)), caveats.small_print, prices])))
    return sections


def _tiles(story: Story, medium: Medium) -> Section:
    """As plain text most of them would only repeat the headline and its lede, so just the allowance is given."""
    tiles = story.tiles[4:] if medium is PLAIN_MAIL else story.tiles if medium in DOCUMENTS else story.mail_tiles
    return Section("", Tiles(tiles))


def _changed(report: Report, medium: Medium) -> list[Section]:
    return [
        changed_section(report.changed, report.week, report.zone, report.is_alone, medium),
        followed_up_section(report.changed, report.weeks_back, report.is_alone, medium),
    ]


def _causes(story: Story, medium: Medium) -> Section:
    if medium in MAIL:
        return Section(story.waterfall_title, Causes(story.causes_in_brief))
    bars = story.waterfall({BRIEF: 5, FULL: 9, PDF: 7, PAGE: 9}[medium])
    return Section(story.waterfall_title, Causes(bars if medium in DOCUMENTS else by_size(bars)))


def _seats(report: Report, medium: Medium) -> Section:
    table = mail_seats(report)
    return Section("Each seat", table.without("8 weeks") if table and medium is PLAIN_MAIL else table, obvious=True)


def _allowance(story: Story) -> Section:
    """A tile says how much is used, so an allowance gets a sentence only if there is more to tell."""
    audits = story.report.allowance
    return allowance_in_brief([audit for audit in audits if audit.is_tight or audit.says.in_brief or not story.tiles])
