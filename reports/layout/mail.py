"""Fills a mail's two templates."""

from collections.abc import Mapping, Sequence
from typing import Any

from seatmeter.letter import Letter


def letter(
    subject: str,
    template: str,
    attachments: Mapping[str, bytes] | None = None,
    lines: Sequence[str] = (),
    **context: Any,
) -> Letter:
    """Fills `template`.txt and `template`.html, such as weekly/templates/mail. `lines` are what chat shows."""
    import css_inline

    from seatmeter.reports.layout.render import render

    html = render(f"{template}.html", subject=subject, **context)
    text = render(f"{template}.txt", subject=subject, **context)
    return Letter(subject, text, css_inline.inline(html), attachments or {}, lines=lines)
