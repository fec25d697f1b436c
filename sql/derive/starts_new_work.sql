-- Whether there was a break in the work before a person's prompt: a long pause, a commit to a main branch, or a commit
-- and then a move to another branch. On a branch of its own, a task goes on through its commits. A move alone is no
-- break, since people often make the branch once the work is under way.
create or replace function starts_new_work(gap interval, has_just_shipped boolean, branch text, previous_branch text)
returns boolean
language sql immutable parallel safe
return gap is null
    or gap > interval '1 hour'
    or (has_just_shipped and (branch = '' or is_main_branch(branch) or previous_branch not in (branch, '')));
