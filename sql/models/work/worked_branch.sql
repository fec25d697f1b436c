-- A subagent that is given a worktree of its own gets a throwaway branch there. Its work is for its parent's branch.
create or replace function worked_branch(logged text, parent_branch text) returns text
language sql immutable parallel safe
return case when parent_branch is not null and starts_with(logged, 'worktree-agent-') then parent_branch else logged end;
