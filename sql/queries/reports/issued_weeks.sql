-- The reports that were issued for these weeks, the earliest first. One that was issued in another time zone is of a
-- different stretch of time, and is left out.
select week_start, figures
from issued_report
where week_start >= %(first_monday)s and week_start < %(this_monday)s
    and starts_at = week_start::timestamp at time zone team_zone()
order by week_start;
