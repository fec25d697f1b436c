-- What a step was spent on: one of four chores, which re-read the whole history for little, or else its kind.
-- In an intake, the line of a result that failed ends in `!`.
create or replace function activity_of(kind text, actions text, intake text, todo_tools text[]) returns text
language sql immutable parallel safe
return case
    when kind = 'compaction' then kind
    when right(intake, 1) = '!' and intake !~ E'\ttool_result\t[^\n]*[^!\n]\n' then 'after a failure'
    when kind = 'edit' and strpos(intake, E'\ttool_result\t' || actions || E'\t') > 0 then 'edit after an edit'
    when kind in ('other', 'wait') and string_to_array(actions, ',') <@ todo_tools then 'to-do list'
    when starts_with(actions, '$git') and starts_with(split_part(actions, ',', -1), '$git') then 'git only'
    else kind
end;
