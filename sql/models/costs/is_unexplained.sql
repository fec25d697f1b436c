-- Whether a cache rebuild followed no pause, no change of model or effort, and no restart on another version.
create or replace function is_unexplained(rebuild_cause text) returns boolean
language sql immutable parallel safe
return rebuild_cause not in ('expired', 'model_changed', 'effort_changed', 'upgraded');
