-- Records a weekly report as issued. A week keeps its first record.
insert into issued_report (week_start, starts_at, ends_at, issued_at, cost_usd, steps, figures)
values (%(week_start)s, %(starts_at)s, %(ends_at)s, %(issued_at)s, %(cost_usd)s, %(steps)s, %(figures)s)
on conflict (week_start) do nothing;
