-- Gives the new name its row, drops the old name's rows that would clash with the new name's, and has derive
-- label the old name's contexts again.
with marked as (
    insert into pending (session_id) select distinct session_id from context_fact where machine = %(old)s
),

read_twice as (
    delete from transcript_file
    where machine = %(old)s and path in (select path from transcript_file where machine = %(new)s)
),

lost_twice as (
    delete from lost_span
    where machine = %(old)s and (folder, starts_at) in (select folder, starts_at from lost_span where machine = %(new)s)
)

insert into machine as m
select (jsonb_populate_record(old, jsonb_build_object('machine', %(new)s::text))).*
from machine as old
where machine = %(old)s
on conflict (machine) do update set seen_from = least(m.seen_from, excluded.seen_from)
