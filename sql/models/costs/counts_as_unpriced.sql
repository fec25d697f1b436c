-- Whether a call with no price adds to the unpriced steps. A further call does not if its step has no price either.
create or replace function counts_as_unpriced(part integer, step_model text) returns boolean
language sql stable parallel safe
return part = 0 or exists (select from price where model = step_model);
