-- Why a step had to cache its history again. The likeliest cause comes first, and '' stands for an unknown setting.
create or replace function rebuild_cause(
    has_expired boolean, miss_reason text, model text, previous_model text, effort text, previous_effort text,
    version text, previous_version text
) returns text
language sql immutable parallel safe
return case
    when model <> previous_model then 'model_changed'
    when has_expired or miss_reason = 'previous_message_not_found' then 'expired'
    when miss_reason <> '' then miss_reason
    when effort <> previous_effort and '' not in (effort, previous_effort) then 'effort_changed'
    when version <> previous_version and '' not in (version, previous_version) then 'upgraded'
    else 'unknown'
end;
