-- bridge(), and whether a seat that took no step in the earlier period had taken one before that.
select
    b.*,
    b.before is null and exists (
        select from context as c where c.seat = b.seat and c.steps > 0 and c.started_at < %(start)s
    ) as worked_earlier
from bridge(%(start)s, %(end)s, %(after_start)s, %(after_end)s, %(seat)s) as b;
