-- One row per transcript file with lines that could not be read whole.
create or replace view damaged_file as
with counted as (
    -- A torn last line is only being written, until the file has lain still for a while.
    select f.*, f.ends_torn and f.modified_at < m.attempted_at - interval '10 minutes' as abandoned
    from transcript_file as f
    join machine as m using (machine)
    where f.skipped_lines > 0 or f.ends_torn
)

select
    machine collate "default" as machine,
    path,
    skipped_lines + abandoned::integer as skipped_lines,
    oversized_lines,
    coalesce(first_skipped_line, lines + 1) as first_skipped_line,
    coalesce(skipped_from, modified_at) as skipped_from,
    case when abandoned then greatest(skipped_to, modified_at) else skipped_to end as skipped_to
from counted
where skipped_lines > 0 or abandoned;
