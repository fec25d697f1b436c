-- One row per issued report, finding that it gave in full, and seat of that finding.
select given ->> 0 as policy, given ->> 1 as seat
from issued_report, jsonb_array_elements(figures -> 'given') as given
where starts_at >= %s and starts_at < %s;
