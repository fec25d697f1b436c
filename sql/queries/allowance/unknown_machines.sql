-- The machines that worked for an account in a window. Each says whether its own meter showed that window's reset.
select
    own.name as machine,
    exists (
        select from meter_sighting
        where machine = own.name and at between %(since)s and %(until)s and runtime = %(runtime)s
            and resets_at between %(reset)s - interval '5 minutes' and %(reset)s + interval '5 minutes'
    ) as saw_the_meter
from unnest(%(machines)s::text[]) as own (name)
where exists (
    select from context
    where machine = own.name and runtime = %(runtime)s and ended_at >= %(since)s and started_at < %(until)s
)
order by own.name;
