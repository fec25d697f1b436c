-- One row per machine: the lines that were skipped in a stretch of time, and the file and number of the first.
-- A line with no time near it is dated by its file, and may be from any time before that.
select
    machine,
    sum(d.skipped_lines)::bigint as lines,
    count(*) as files,
    min(path) as first_path,
    (array_agg(d.first_skipped_line order by path))[1] as first_line
from damaged_file as d
join transcript_file as f using (machine, path)
where d.skipped_to >= %(start)s and (d.skipped_from < %(end)s or d.skipped_from = f.modified_at)
group by machine
order by machine;
