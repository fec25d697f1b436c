-- One row per machine and seat that worked there in either period. For a machine that was not seen, the seats of the
-- four weeks before count too. Those weeks end with its last known work, however long ago that was.
with lately as (
    select
        machine,
        least(%(before_start)s, (select max(ended_at) from context where machine = absent.machine))
            - interval '28 days' as since
    from unnest(%(absent)s::text[]) as absent (machine)
),

worked as (
    select distinct machine, seat
    from context
    where ended_at >= %(before_start)s and context_key in (
        select context_key from step
        where (at >= %(before_start)s and at < %(before_end)s) or (at >= %(start)s and at < %(end)s)
    )
)

select machine, seat from worked

union

select machine, seat
from lately
join context using (machine)
where ended_at >= lately.since
