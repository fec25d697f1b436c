-- A report on a week that is not over was written by a run whose clock was ahead, so it is due again.
-- If steps lie after now, it is this run's clock that is behind, and nothing is forgotten.
with forgotten as (
    delete from issued_report
    where ends_at > %(now)s and not exists (select from step where at > %(now)s + interval '1 hour')
    returning week_start
)

update outbox
set premature = true
where kind in ('week', 'correction') and key in (select to_char(week_start, 'YYYY-MM-DD') from forgotten)
