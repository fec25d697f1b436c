-- Whether a branch lives for ever, so that it is never one task's or one pull request's.
create or replace function is_main_branch(branch text) returns boolean
language sql immutable parallel safe
return branch in (
    'main', 'master', 'trunk', 'develop', 'development', 'dev', 'next', 'staging', 'production', 'stable'
);
