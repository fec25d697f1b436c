-- Takes back a machine's last sync if a clock that ran ahead dated it. We take that to be so where now lies between
-- the two syncs of the machine's `last_leap`, or over a year before its last sync. Otherwise it is this clock that is
-- behind, and nothing changes.
with undone as (
    update machine set
        synced_at = case when last_leap @> %(now)s then lower(last_leap) else %(now)s end,
        attempted_at = least(attempted_at, %(now)s),
        last_leap = null
    where last_leap @> tstzrange(%(now)s, %(now)s + interval '10 minutes') or synced_at > %(now)s + interval '1 year'
    returning machine
)

-- By the right clock, the clean-up has not yet reached these.
delete from lost_span where machine in (select machine from undone) and ends_at > %(now)s
