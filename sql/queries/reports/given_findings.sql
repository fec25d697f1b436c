-- One row per issued report, finding that it gave in full, and seat of that finding.
-- The first parameter says whether the findings in people's own mails count too.
select given ->> 0 as policy, given ->> 1 as seat
from issued_report
cross join jsonb_array_elements(coalesce(case when %s then figures -> 'with_people' end, figures) -> 'given') as given
where starts_at >= %s and starts_at < %s;
