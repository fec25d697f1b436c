-- One row per seat and piece of evidence that named it.
create or replace view seat_evidence as
select
    seat,
    seat_source as source,
    seat_evidence as evidence,
    count(*) as contexts,
    sum(steps) as steps,
    max(ended_at) as last_step_at
from context
where steps > 0
group by seat, seat_source, seat_evidence;
