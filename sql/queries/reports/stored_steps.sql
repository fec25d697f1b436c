-- One row: when the stored steps begin and end, and whether they are all one seat's.
select
    min(at) as first_step_at,
    max(at) as last_step_at,
    not exists (
        select from context where steps > 0 and seat <> (select seat from context where steps > 0 limit 1)
    ) as is_alone
from step;
