"""An audit in words, the same in the terminal, the mails and the PDF."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.fit import CONFIDENCE
from seatmeter.reports.layout import words
from seatmeter.reports.layout.moments import moment_label

_LIMITS = {
    "five_hour": "the five-hour limit was hit",
    "seven_day_opus": "the weekly Opus limit was hit",
    "seven_day_sonnet": "the weekly Sonnet limit was hit",
    "overage": "the limit on extra usage was hit",
    "throttled": "requests were throttled",
}


@dataclass(frozen=True)
class Sentences:
    audit: AuditFigures

    def when(self, moment: datetime) -> str:
        return moment_label(moment, self.audit.zone)

    def about(self, moment: datetime) -> str:
        """A forecast is good to the hour at best."""
        local = (moment + timedelta(minutes=30)).astimezone(self.audit.zone).replace(minute=0)
        return self.when(min(max(local, self.audit.until), self.audit.period.end))

    @property
    def subject(self) -> str:
        noun = "budget" if self.audit.budget_usd else "allowance"
        return f"the {noun} of {self.audit.account}" if self.audit.one_of_several else f"the {noun}"

    @property
    def window(self) -> str:
        a = self.audit
        year = a.period.end.astimezone(a.zone).year
        span = f"{self.when(a.period.start)} to {self.when(a.period.end)}, {year}"
        return span if a.reset_known else f"{span} (the reset is not known)"

    @property
    def headline(self) -> str:
        a = self.audit
        if a.used_percent is None:
            whose = f" of {a.account}" if a.one_of_several else ""
            span = "in this window" if a.reset_known else "in seven days"
            return f"Agents{whose} used {words.usd(a.parts.cost_usd)} {span}; the meter was not read"
        if a.runs_out_at and not a.forecast:
            return _sentence(f"{self.subject} ran out{' about' * a.is_estimate} {self.when(a.runs_out_at)}")
        share = f"{'about ' * a.is_estimate}{a.used_percent:.0f}% of {self.subject}"
        if not a.running and a.reset_known:
            return _sentence(f"{share} was used")
        if a.runs_out_at:
            verb = "runs" if a.forecast and a.forecast.latest else "may run"
            return _sentence(f"{share} is used, and it {verb} out about {self.about(a.runs_out_at)}")
        if a.forecast:
            return _sentence(f"{share} is used, and it {'is likely to last' if a.forecast.earliest else 'should last'}")
        return _sentence(f"{share} is used")

    @property
    def warning(self) -> str:
        a = self.audit
        if not (a.forecast and a.runs_out_at):
            return self.headline
        early = _length(a.period.end - a.runs_out_at)
        return _sentence(f"{self.subject} runs out about {self.about(a.runs_out_at)}, {early} early")

    @property
    def outlook(self) -> str:
        a, ahead = self.audit, self.audit.forecast
        if a.used_percent is None:
            option = f" --account {a.account}" if a.one_of_several else ""
            return (
                f"To see points, run `seatmeter meter PERCENT{option}` with the weekly figure from /usage in "
                "Claude Code, or make `seatmeter statusline` its status line."
            )
        if not a.reset_known:
            return f'For a forecast, add reset = "Thu 13:00", with your own time, under [accounts.{a.account}].'
        reset = f"the reset on {self.when(a.period.end)}"
        if ahead is None:
            if a.runs_out_at:
                return f"That was {_length(a.period.end - a.runs_out_at)} before {reset}."
            if a.running:
                return f"It is too early for a forecast to {reset}."
            return f"That window ended with {reset}."
        if ahead.runs_out_at and ahead.earliest:
            last = self.about(ahead.latest) if ahead.latest else "past the reset"
            return (
                f"That is {_length(a.period.end - ahead.runs_out_at)} before {reset} "
                f"({CONFIDENCE:.0%} range: {self.about(ahead.earliest)} to {last})."
            )
        risk = ""
        if ahead.earliest and ahead.earliest < a.period.end - timedelta(hours=3):
            risk = f", though a fast pace would end it {self.about(ahead.earliest)}"
        return f"It is on course for {ahead.percent_at_reset:.0f}% at {reset}{risk}."

    @property
    def pace(self) -> str:
        a, lasting = self.audit, self.audit.lasting_points_per_day
        if lasting is None or a.used_percent is None:
            return ""
        if a.period.end - a.until < timedelta(1):
            return f"{100 - a.used_percent:.0f} points are left for the last {_length(a.period.end - a.until)}."
        usd = f" ({words.usd(a.lasting_usd_per_day)})" if a.lasting_usd_per_day else ""
        text = f"A pace of {lasting:.1f} points{usd} a day would last"
        if not a.forecast:
            return f"{text}."
        basis = "the recent pace and the weekly rhythm give" if a.forecast.follows_rhythm else "the recent pace is"
        return f"{text}; {basis} {a.forecast.points_per_day:.1f}."

    @property
    def look_at(self) -> str:
        seats = [seat for seat in self.audit.parts.seats[:3] if (seat.percent or 0) >= 0.5]
        named = [f"{words.clipped(str(seat.name), 40)} ({seat.percent:.0f})" for seat in seats]
        return f"The most points went to {words.listed(named)}." if named else ""

    @property
    def worth(self) -> str:
        a, fit = self.audit, self.audit.ledger.fit
        if a.budget_usd:
            return f"{words.usd(a.parts.cost_usd)} is spent of a weekly budget of {words.usd(a.budget_usd)}."
        if fit is None:
            return "The readings are too few to say what a point buys." if a.readings else ""
        basis = words.count(len(a.readings), "reading") if a.ledger.own else "earlier windows' readings"
        return (
            f"A point buys about {words.unit_usd(fit.usd_per_point)} at list prices ({CONFIDENCE:.0%} range: "
            f"{words.unit_usd(fit.low)} to {words.unit_usd(fit.high)}), from {basis}."
        )

    @property
    def shift(self) -> str:
        a, own, earlier = self.audit, self.audit.ledger.own, self.audit.earlier_fit
        if not (a.point_buys and own and earlier):
            return ""
        return (
            f"A point buys clearly {a.point_buys} than in earlier windows: "
            f"{words.unit_usd(own.usd_per_point)} against {words.unit_usd(earlier.usd_per_point)}."
        )

    @property
    def outside(self) -> str:
        rises, points = self.audit.unexplained, self.audit.unexplained_percent or 0
        if points < 0.5:
            return ""
        most = max(rises, key=lambda rise: rise.percent)
        return (
            f"No transcript explains {words.count(round(points), 'point')}, "
            f"{'most of all ' * (len(rises) > 1)}between {self.when(most.start)} and {self.when(most.end)}: "
            "chat, or a machine that is not synced."
        )

    @property
    def caveat(self) -> str:
        if self.audit.budget_usd or not self.audit.ledger.fit:
            return ""
        return "Steady outside use cannot be told from the team's own, and counts as the seats'."

    @property
    def gaps(self) -> list[str]:
        a = self.audit
        said = []
        if a.machines_behind:
            verb = "has" if len(a.machines_behind) == 1 else "have"
            said.append(f"{words.listed(a.machines_behind)} {verb} not been synced lately; steps may be missing.")
        if a.parts.unpriced_steps:
            said.append(f"The cost leaves out {words.count(a.parts.unpriced_steps, 'step')} with no price.")
        return said

    @property
    def notes(self) -> list[str]:
        a = self.audit
        said = [self.worth, self.shift, self.outside]
        if a.readings:
            said.append(f"The meter last read {a.readings[-1].percent:g}% on {self.when(a.readings[-1].at)}.")
        if a.previous_percent is not None:
            said.append(f"The window before ended at {a.previous_percent:.0f}%.")
        if a.ledger.window.began_early:
            said.append("This window began with an early reset.")
        said += [
            f"The meter dropped from {drop.before:.0f}% to {drop.after:.0f}% by {self.when(drop.at)}; "
            "the points used until then are scaled down to match."
            for drop in a.drops[-3:]
        ]
        hits = [
            f"{text} {'once' if a.limit_hits[name] == 1 else words.count(a.limit_hits[name], 'time')}"
            for name, text in _LIMITS.items()
            if name in a.limit_hits
        ]
        if hits:
            said.append(_sentence(f"{words.listed(hits, len(hits))}."))
        if a.parts.fast_usd:
            said.append(f"Fast mode cost {words.usd(a.parts.fast_usd)} more, outside the allowance.")
        return [sentence for sentence in (*said, self.caveat) if sentence]


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _length(span: timedelta) -> str:
    hours = max(round(span / timedelta(hours=1)), 1)
    return words.count(hours, "hour") if hours < 48 else words.count(round(hours / 24), "day")
