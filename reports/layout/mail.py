"""Fills a mail's two templates."""

from collections.abc import Mapping
from typing import Any

from seatmeter.letter import Letter


def letter(subject: str, template: str, attachments: Mapping[str, bytes] | None = None, **context: Any) -> Letter:
    """Fills `template`.txt and `template`.html, such as weekly/templates/mail."""
    import css_inline

    from seatmeter.reports.layout.render import render

    html = render(f"{template}.html", subject=subject, **context)
    text = render(f"{template}.txt", subject=subject, **context)
    inlined = css_inline.inline(html)
    return Letter(subject, text, inlined, attachments or {})
