"""An audit in words, the same in the terminal, the mails, chat and the PDF."""

import shlex
from dataclasses import dataclass
from datetime import datetime, timedelta

from seatmeter.reports.allowance.estimate.forecast import Forecast
from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.limit_sentences import hit_sentences, lost_sentences, meter_sentence, paid_sentence
from seatmeter.reports.allowance.meters import length_names
from seatmeter.reports.layout import words
from seatmeter.reports.periods import moment_label
from seatmeter.settings.table import table_header

_BILLING = {"token": "billed by the token, which draws on no allowance", "local": "on local models, which cost nothing"}


@dataclass(frozen=True)
class Sentences:
    """A sentence is empty where there is nothing to say. The headlines have no full stop."""

    audit: AuditFigures

    def when(self, moment: datetime) -> str:
        return moment_label(moment, self.audit.zone)

    def about(self, moment: datetime) -> str:
        """A forecast is good to the hour at best."""
        local = (moment + timedelta(minutes=30)).astimezone(self.audit.zone).replace(minute=0)
        return self.when(min(max(local, self.audit.until), self.audit.period.end))

    @property
    def window(self) -> str:
        period = self.audit.period
        span = f"{self.when(period.start)} to {self.when(period.end)}, {period.end.astimezone(self.audit.zone).year}"
        return f"The window from {span}" if self.audit.reset_known else f"The seven days from {span}"

    @property
    def headline(self) -> str:
        audit, title = self.audit, self._title
        if audit.used_percent is None:
            return self._dollars_only
        if audit.runs_out_at and not audit.forecast:
            verb = "probably ran out about" if audit.is_estimate else "ran out on"
            return words.capitalised(f"{title} {verb} {self.when(audit.runs_out_at)}")
        # 99.6% must not read as all of it.
        share = f"{'about ' * audit.is_estimate}{min(audit.used_percent, 99):.0f}% of {title}"
        if not audit.running and audit.reset_known:
            return words.capitalised(f"{share} was used")
        verdict = self._verdict(audit.forecast, audit.used_percent) if audit.forecast else ""
        return words.capitalised(f"{share} is used{', and ' * bool(verdict)}{verdict}")

    @property
    def _title(self) -> str:
        owner, length = self.audit.owner, self.audit.length
        return owner.title if length == timedelta(7) else owner.title_of(f"{length_names(length)[1]} allowance")

    def _verdict(self, forecast: Forecast, used_percent: float) -> str:
        if forecast.runs_out_at:
            return (
                f"it {'runs' if forecast.latest else 'is likely to run'} out about {self.about(forecast.runs_out_at)}"
            )
        if used_percent + forecast.ordinary_day_points >= 100:
            return "one ordinary day would use the rest"
        if not forecast.likely_to_last:
            return "it may not last" if forecast.earliest else ""
        # Missing work must not pass for a low pace.
        return "it is likely to last" if self.audit.is_complete else ""

    @property
    def _dollars_only(self) -> str:
        audit, owner = self.audit, self.audit.owner
        spent = words.cost(audit.parts, words.decimals_for(audit.parts.cost_usd)) if audit.parts.cost_usd else ""
        spent = spent or (words.count(audit.parts.steps, "unpriced step") if audit.parts.steps else "nothing")
        span = "in this window" if audit.reset_known else "in seven days"
        who = f"Agents of {owner.name}" if owner.label == owner.name else f"{owner.label} agents".lstrip()
        end = _BILLING.get(owner.billing, "and the meter was not read")
        if owner.billing == "local":
            spent = words.count(audit.parts.steps, "step")
        elif audit.overruns.credits_only:
            end = f"in a workspace that is metered in credits alone: {self._credits}"
        elif audit.other_meters:
            end = "and the weekly meter was not read"
        return words.capitalised(f"{who} used {spent} {span}, {end}")

    @property
    def _credits(self) -> str:
        overruns = self.audit.overruns
        is_estimate = any(seat.is_estimate for seat in overruns.beyond_plan)
        return f"{'about ' * is_estimate}{words.number(overruns.credits or 0)} credits"

    @property
    def warning(self) -> str:
        """A warning's subject. Once most is used, that is the news."""
        audit = self.audit
        if not (audit.forecast and audit.runs_out_at) or audit.is_nearly_used:
            return self.headline
        verb, early = "runs" if audit.forecast.latest else "is likely to run", audit.period.end - audit.runs_out_at
        return words.capitalised(
            f"{self._title} {verb} out about {self.about(audit.runs_out_at)}, {_length(early)} early"
        )

    @property
    def outlook(self) -> str:
        """How the window stands against its reset."""
        audit, forecast = self.audit, self.audit.forecast
        if audit.used_percent is None or not audit.reset_known:
            return ""
        reset = f"the reset on {self.when(audit.period.end)}"
        if audit.runs_out_at:
            expected = audit.ledger.expected_reset()
            early = f"That {'is' if audit.running else 'was'} {_length(expected - audit.runs_out_at)} before"
            if expected == audit.period.end:
                return f"{early} {reset}."
            return f"{early} the reset then due on {self.when(expected)}, which moved to {self.when(audit.period.end)}."
        if forecast:
            return f"It is on course for {min(forecast.percent_at_reset, 99):.0f}% at {reset}."
        return f"It is too early for a forecast to {reset}." if audit.running else f"That window ended with {reset}."

    @property
    def in_brief(self) -> str:
        """What the weekly mail adds to the headline."""
        said = [self.outlook * self.audit.is_tight, self.ran_out_before, self.shift]
        return " ".join(filter(None, [*said, *self.overruns(3), self.audit.question]))

    def overruns(self, most_seats: int) -> list[str]:
        overruns = self.audit.overruns
        return [*lost_sentences(overruns, most_seats), *filter(None, [paid_sentence(overruns, most_seats)])]

    @property
    def filling(self) -> list[str]:
        """The meters beside the main one that are rising or nearly full."""
        audit = self.audit
        return [meter_sentence(m, audit.owner, audit.until, audit.zone) for m in audit.other_meters if m.is_filling]

    @property
    def ran_out_before(self) -> str:
        previous, at = self.audit.previous, self.audit.previous_ran_out_at
        if not (previous and at):
            return ""
        return f"The window before ran out on {self.when(at)}, {_length(previous.expected_reset() - at)} early."

    @property
    def doubt(self) -> str:
        """The forecast's range."""
        forecast = self.audit.forecast
        if not (forecast and forecast.earliest) or forecast.earliest > self.audit.period.end - timedelta(hours=1):
            return ""
        earliest = self.about(forecast.earliest)
        if forecast.latest:
            latest = self.about(forecast.latest)
            return f"It could be any time from {earliest} to {latest}." if latest != earliest else ""
        quiet = ", and quiet ones could make it last" if forecast.runs_out_at else ""
        return f"Busy days could end it as early as {earliest}{quiet}."

    @property
    def pace(self) -> str:
        audit, lasting = self.audit, self.audit.lasting_points_per_day
        if lasting is None or audit.used_percent is None:
            return ""
        if audit.period.end - audit.until < timedelta(1):
            return f"{_share(100 - audit.used_percent)} is left for the last {_length(audit.period.end - audit.until)}."
        daily_usd = audit.lasting_usd_per_day
        usd = f" ({words.usd(daily_usd, 0 if daily_usd >= 10 else 2)})" if daily_usd else ""
        # After one first burst the forecast has no ordinary day to go by, and expects nothing.
        if not audit.forecast or not round(audit.forecast.points_per_day, 1):
            return f"To last until the reset, stay under {_share(lasting)}{usd} a day."
        expected = audit.forecast.points_per_day
        is_close = round(expected) == round(lasting)
        return (
            f"Going by your earlier days, you will use {_share(expected, is_close)} a day. "
            f"To last until the reset, stay under {_share(lasting, is_close)}{usd} a day."
        )

    @property
    def next_step(self) -> str:
        """What the reader can do to get a percentage, or a forecast."""
        audit, owner = self.audit, self.audit.owner
        if not owner.has_meter or audit.overruns.credits_only:
            return ""
        if audit.used_percent is None and owner.client.logs_meter:
            return f"{owner.client.title} logged no weekly meter with these steps."
        if audit.used_percent is None:
            option = f" --account {shlex.quote(owner.name)}" if owner.label == owner.name else ""
            how = owner.client.how_to_read_meter
            return how and f"To see how much of the allowance that is, run `seatmeter meter PERCENT{option}` with {how}"
        if audit.reset_known:
            return ""
        table = table_header("accounts", owner.name)
        return f'For a forecast, add reset = "Thu 13:00", with your own time, under {table}.'

    @property
    def look_at(self) -> str:
        seats = [seat for seat in self.audit.parts.seats[:3] if (seat.percent or 0) >= 0.5]
        named = [f"{words.clipped(str(seat.name), 40)} ({seat.percent:.0f}%)" for seat in seats]
        return f"The most went to {words.listed(named)}." if named and len(self.audit.parts.seats) > 1 else ""

    @property
    def worth(self) -> str:
        audit, fit = self.audit, self.audit.ledger.fit
        if audit.budget_usd:
            return f"That is {words.usd(audit.parts.cost_usd)} of a weekly budget of {words.usd(audit.budget_usd)}."
        if fit is None:
            return "The readings are too few to say what 1% of the allowance buys." if audit.readings else ""
        basis = words.count(len(audit.readings), "reading") if audit.ledger.own else "earlier windows' readings"
        return (
            f"Going by {basis}, 1% of the allowance buys about {words.unit_usd(fit.usd_per_point)} at list prices "
            f"(between {words.unit_usd(fit.low)} and {words.unit_usd(fit.high)})."
        )

    @property
    def shift(self) -> str:
        audit, own, earlier = self.audit, self.audit.ledger.own, self.audit.earlier_fit
        if not (audit.point_buys and own and earlier):
            return ""
        return (
            f"The allowance buys clearly {audit.point_buys} than in earlier windows: "
            f"{words.unit_usd(own.usd_per_point)} for each 1%, where it was {words.unit_usd(earlier.usd_per_point)}."
        )

    @property
    def outside(self) -> str:
        rises, points = self.audit.unexplained, self.audit.unexplained_percent or 0
        if points < 0.5:
            return ""
        most = max(rises, key=lambda rise: rise.percent)
        return (
            f"No transcript explains {points:.0f}% of the allowance. {'The largest such rise' if rises[1:] else 'It'} "
            f"came between {self.when(most.start)} and {self.when(most.end)}, perhaps from chat or another machine."
        )

    @property
    def limits(self) -> list[str]:
        return hit_sentences(self.audit.limit_hits)

    @property
    def gaps(self) -> list[str]:
        said = [stretch.text for stretch in self.audit.unseen[:5]]
        if self.audit.parts.unpriced_steps:
            said.append(f"The cost leaves out {words.count(self.audit.parts.unpriced_steps, 'step')} with no price.")
        return said

    @property
    def notes(self) -> list[str]:
        audit, owner = self.audit, self.audit.owner
        said = [self.worth, self.shift, self.outside]
        if audit.readings:
            said.append(f"The meter last read {audit.readings[-1].percent:g}% on {self.when(audit.readings[-1].at)}.")
        if audit.previous_percent is not None:
            said.append(self.ran_out_before or f"The window before ended at {audit.previous_percent:.0f}%.")
        if audit.ledger.window.began_early:
            said.append("This window began with an early reset.")
        said += [
            f"The meter dropped from {drop.before:.0f}% to {drop.after:.0f}% by {self.when(drop.at)}, "
            "so the use until then is scaled down to match."
            for drop in audit.drops[-3:]
        ]
        if audit.parts.fast_usd:
            said.append(f"Fast mode cost {words.usd(audit.parts.fast_usd)} more, outside the allowance.")
        if owner.has_meter and audit.ledger.fit:
            said.append("Steady outside use cannot be told from the team's own, and counts as the seats'.")
        if owner.logins and owner.label == owner.name and not owner.in_settings:
            said.append(f'To name this account, add logins = ["{owner.logins[0]}"] under [accounts.NAME].')
        return [sentence for sentence in said if sentence]


def _share(points: float, with_tenths: bool = False) -> str:
    return f"{points:.0f}%" if points >= 9.95 and not with_tenths else f"{round(points, 1):g}%"


def _length(span: timedelta) -> str:
    hours = max(round(span / timedelta(hours=1)), 1)
    return words.count(hours, "hour") if hours < 48 else words.count(round(hours / 24), "day")
