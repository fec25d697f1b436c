"""The warnings, as letters for mail and chat."""

from collections.abc import Sequence

from seatmeter.letter import Letter
from seatmeter.reports.allowance.audit import Audit
from seatmeter.reports.layout.blocks import Alert, Footer, Headline
from seatmeter.reports.layout.render import as_letter
from seatmeter.reports.layout.section import HTML_MAIL, MAIL, PLAIN_MAIL, Medium, Section, sentences, shown_in
from seatmeter.reports.layout.table import Table

_OUTSIDE_POINTS_THAT_MATTER = 5


def allowance_letter(audit: Audit) -> Letter:
    says, has_seats = audit.says, len(audit.parts.seats) > 1
    outside = says.outside if (audit.unexplained_percent or 0) >= _OUTSIDE_POINTS_THAT_MATTER else ""
    # The forecast's subject says when it runs out, so chat begins with how much is used.
    used = f"{audit.used_percent:.0f}% is used, and the reset is on {says.when(audit.period.end)}."
    opening = says.outlook if says.warning == says.headline else used
    lines = [opening, says.pace, says.look_at, says.shift, outside, *says.gaps, audit.question]
    return warning_letter(
        says.warning,
        says.headline,
        [f"{says.outlook} {says.doubt}", says.pace, sentences(says.shift, outside, audit.question)],
        lines,
        "`seatmeter now` shows what is running, and `seatmeter allowance` has the whole audit. "
        "Each warning comes once a window. `allowance = false` under `[alerts]` turns them off.",
        says.gaps,
        audit.tables.seats(6).without("Steps") if has_seats else None,
    )


def warning_letter(
    subject: str,
    headline: str,
    paragraphs: Sequence[str],
    chat_lines: Sequence[str],
    footer: str,
    gaps: Sequence[str] = (),
    table: Table | None = None,
) -> Letter:
    def sections(medium: Medium) -> list[Section]:
        return shown_in(
            medium,
            (HTML_MAIL, lambda: Section("", Headline(headline, "Warning"), Alert(sentences(*gaps)))),
            (PLAIN_MAIL, lambda: [Section("", Headline(headline)), *(Section("", gap) for gap in gaps)]),
            (MAIL, lambda: [Section("", paragraph.strip()) for paragraph in paragraphs]),
            (MAIL, lambda: Section("Who used it", table, obvious=True)),
            (MAIL, lambda: Section("", Footer([footer]))),
        )

    return as_letter(subject, sections, [line for line in chat_lines if line])
