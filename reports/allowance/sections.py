"""The sections of an audit, and what the weekly report says of the audits."""

from collections.abc import Sequence

from seatmeter.reports.allowance.audit import Audit
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Alert, Bullets, Headline, Lede, Note, Statement
from seatmeter.reports.layout.section import PDF, TERMINAL, Columns, Medium, Section, sentences, shown_in

_MOST_IN_THE_MAIL, _MOST_IN_THE_PDF = 3, 2
# Each takes about 20 KB of the page.
_MOST_CHARTS = 20


def audit_sections(audit: Audit, medium: Medium) -> list[Section]:
    says = audit.says
    headline, lede = Headline(says.headline), [sentences(says.outlook, says.doubt), says.pace, says.next_step]
    limits = [*says.filling, *says.limits, *says.overruns(12), audit.question]
    tables = [Section("", table) for table in audit.tables.all]
    notes = [Section("What this rests on", Bullets(says.notes))] if says.notes else []
    return shown_in(
        medium,
        (TERMINAL, lambda: Section("", headline, *lede, *limits, *says.gaps)),
        (PDF, lambda: Section("", headline, Lede(sentences(*lede, *limits)), Alert(sentences(*says.gaps)))),
        (TERMINAL, lambda: [Section("", says.window), *tables, Section("", *says.notes)]),
        (PDF, lambda: Section(says.window, audit.chart(150))),
        (PDF, lambda: Section("", Columns(tables[::2], tables[1::2] + notes))),
    )


def allowance_in_brief(audits: Sequence[Audit]) -> Section:
    told = [audit for audit in audits if audit.is_worth_telling]
    title = "The budget" if len(told) == 1 and told[0].budget_usd else "The allowance"
    told, note = _tightest(told, _MOST_IN_THE_MAIL)
    return Section(title, *(_statement(audit, audit.says.in_brief) for audit in told), note, obvious=True)


def _tightest(audits: list[Audit], most: int) -> tuple[list[Audit], Note | None]:
    """With a note on the rest, if there are more than `most`."""
    if not audits[most:]:
        return audits, None
    ranked = sorted(audits, key=lambda audit: (not audit.is_tight, -(audit.used_percent or 0)))
    tight = sum(audit.is_tight for audit in ranked[most:])
    also = f", {tight} of them tight too" if tight > 1 else ", and one is tight too" * tight
    return ranked[:most], Note(f"report.html has {words.count(len(ranked) - most, 'more account')}{also}.")


def _statement(audit: Audit, text: str) -> Statement | str:
    """Where only a stop is known, it is no news that the meter was not read."""
    has_news = audit.used_percent is not None or audit.overruns.credits_only
    return Statement(audit.says.headline, text) if has_news else text


def allowance_in_full(audits: Sequence[Audit], medium: Medium = PDF) -> list[Section]:
    """A tight allowance gets its chart, and the others a paragraph each. The PDF has room for the tightest few."""
    told, note = [audit for audit in audits if audit.is_worth_telling], None
    if medium is PDF:
        told, note = _tightest(told, _MOST_IN_THE_PDF)
    tight: list[Section] = []
    others = []
    for audit in told:
        says = audit.says
        history = sentences(says.ran_out_before, says.shift, *says.limits, *says.overruns(6), audit.question)
        if audit.is_tight and len(tight) < _MOST_CHARTS:
            text = sentences(says.outlook, says.pace, says.look_at, history)
            tight.append(Section(says.headline, text, audit.chart(100), Note(sentences(says.worth, says.outside))))
        else:
            others.append(_statement(audit, sentences(says.outlook, history)))
    return [*tight, Section("", *others, note)]
