"""The burn-up chart: readings, the estimate between them, and the forecast with its range."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from markupsafe import Markup

from seatmeter.reports.allowance.estimate.forecast import Forecast
from seatmeter.reports.allowance.estimate.spend import Floats
from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.sentences import Sentences
from seatmeter.reports.layout import words
from seatmeter.reports.layout.charts import ACCENT, INK, MUTED, PAGE_WIDTH, PALE, RULE, line, shape, svg, text

_LEFT, _RIGHT, _TOP = 30, PAGE_WIDTH - 2, 14
_BAND = "#dfe9f9"
_MOST_DOTS = 40


@dataclass(frozen=True)
class _Frame:
    start: float
    end: float
    top: float
    floor: float

    def x(self, seconds: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (seconds - self.start) / max(self.end - self.start, 1)

    def y(self, value: float) -> float:
        return self.floor - (self.floor - _TOP) * min(value / self.top, 1)

    def points(self, times: Floats, values: Floats) -> str:
        return " ".join(f"{self.x(t):.1f},{self.y(v):.1f}" for t, v in zip(times, values, strict=True))


def burn_up(audit: AuditFigures, height: int) -> Markup:
    """In dollars where there are no points to draw."""
    start, in_points = audit.period.start.timestamp(), audit.unexplained_percent is not None
    times = audit.ledger.spend.times
    times = times[(times >= start) & (times <= audit.until.timestamp())]
    usd = audit.ledger.spend.before(times)
    values = audit.ledger.meter(times) if in_points else usd - usd[0]
    full = 100 if in_points else float(values[-1]) or 1
    frame = _Frame(start, audit.period.end.timestamp(), max(full, float(values.max())), height - 13)

    parts = _days(audit, frame)
    for share in (0, 0.5, 1):
        y, label = frame.y(share * full), f"{share:.0%}" if in_points else f"${words.tokens(share * full)}"
        parts += [line(_LEFT, y, _RIGHT, y, RULE if share == 0.5 else PALE)]
        parts += [text(_LEFT - 4, y + 2.5, label, "end")] if in_points or share != 0.5 else []
    if audit.forecast:
        parts += _forecast(audit, audit.forecast, frame)
    parts.append(shape("polyline", points=frame.points(times, values), fill="none", stroke=ACCENT, stroke_width=1.4))
    if in_points:
        parts += _readings(audit, frame)
        label = f"{values[-1]:.0f}%{' now' if audit.running else ''}"
        x = frame.x(times[-1])
        left = max(x - 3, _LEFT + 32)
        parts.append(text(left, frame.y(values[-1]) - 5, label, "end", INK, font_weight="600"))
    return svg(PAGE_WIDTH, height, parts)


def _days(audit: AuditFigures, frame: _Frame) -> list[Markup]:
    first = audit.period.start.astimezone(audit.zone).date()
    parts = []
    for days in range(1, 15) if audit.length.days <= 7 else range(1, audit.length.days + 2, 3):
        midnight = datetime.combine(first + timedelta(days - 1), time(), audit.zone)
        x = frame.x(midnight.timestamp())
        if _LEFT <= x < _RIGHT:
            parts.append(line(x, frame.floor, x, frame.floor + 3, PALE))
        if _LEFT <= x < _RIGHT - 24:
            parts.append(text(x + 2, frame.floor + 10, f"{midnight:%a} {midnight.day}", font_size=6.5))
    return parts


def _readings(audit: AuditFigures, frame: _Frame) -> list[Markup]:
    shown = audit.readings[:: -(len(audit.readings) // _MOST_DOTS + 1)]
    dots = [(frame.x(reading.at.timestamp()), frame.y(reading.percent)) for reading in shown]
    # The key sits above the plot, where no line can cross it.
    parts = [line(_LEFT, 5, _LEFT + 10, 5, ACCENT, stroke_width=1.4)]
    parts.append(text(_LEFT + 13, 7.5, "spent" if audit.budget_usd else "estimate"))
    if dots:
        dots.append((_LEFT + 54, 5))
        parts.append(text(_LEFT + 59, 7.5, "readings"))
    return parts + [shape("circle", cx=x, cy=y, r=1.5, fill=INK) for x, y in dots]


def _forecast(audit: AuditFigures, forecast: Forecast, frame: _Frame) -> list[Markup]:
    times, slow, likely, fast = forecast.path
    band = f"{frame.points(times, fast)} {frame.points(times[::-1], slow[::-1])}"
    shown = int((likely < 100).sum()) + 1
    course = frame.points(times[:shown], likely[:shown])
    parts = [
        shape("polygon", points=band, fill=_BAND),
        shape("polyline", points=course, fill="none", stroke=ACCENT, stroke_dasharray="3 2"),
    ]
    if forecast.runs_out_at:
        x = frame.x(forecast.runs_out_at.timestamp())
        parts.append(line(x, _TOP, x, frame.floor, MUTED, stroke_dasharray="1.5 1.5"))
        anchor, gap = ("end", -3) if x > PAGE_WIDTH / 2 else ("start", 3)
        label = f"runs out about {Sentences(audit).about(forecast.runs_out_at)}"
        parts.append(text(x + gap, frame.floor - 4, label, anchor, INK))
    parts += [
        shape("rect", x=_RIGHT - 78, y=1.5, width=12, height=7, fill=_BAND),
        line(_RIGHT - 78, 5, _RIGHT - 66, 5, ACCENT, stroke_dasharray="3 2", stroke_width=1),
        text(_RIGHT - 63, 7.5, "forecast and range"),
    ]
    return parts
