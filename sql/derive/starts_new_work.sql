-- Whether there was a break in the work before a person's prompt: a long pause, a commit to a main branch, or a move
-- to another branch. On a branch of its own, a task goes on through its commits.
create or replace function starts_new_work(gap interval, has_just_shipped boolean, branch text, previous_branch text)
returns boolean
language sql immutable parallel safe
return gap is null
    or gap > interval '1 hour'
    or (has_just_shipped and (branch = '' or is_main_branch(branch)))
    or (branch <> previous_branch and branch <> '' and previous_branch <> '');
