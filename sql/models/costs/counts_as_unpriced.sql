-- Whether a call with no price adds to the unpriced steps. A step always does. A further call does only if
-- its step's model has a price, so that no step is counted twice.
create or replace function counts_as_unpriced(part integer, step_model text) returns boolean
language sql stable parallel safe
return part = 0 or exists (select from price where model = step_model);
