-- One row per context with a step in the period: what the policies about its pieces need to know of it.
-- `calls` holds the actions of those steps that called an MCP server.
create or replace function context_traits(since timestamptz, until timestamptz)
returns table (
    context_key bigint, seat text, runtime text, repository text, has_comparable_boot boolean,
    has_old_tokenizer boolean, read_rate float8, calls text, is_script boolean
)
language sql stable parallel safe
begin atomic
    select
        context_key, seat, runtime, min(repository) as repository,
        -- A script's flags, such as --bare, decide its boot and are not logged. OpenRig's opening prompt counts as a
        -- script's, so a terminal is known by what else woke it. Boots are compared within one repository.
        likely_boot_tokens is not null and not is_subagent
            and min(repository) = max(repository) and min(repository) <> 'unknown'
            and bool_or(trigger in ('human', 'queue', 'agent_message', 'watchdog')) as has_comparable_boot,
        bool_or(model in (select model from model where has_old_tokenizer(model))) as has_old_tokenizer,
        avg(cache_read_rate) as read_rate,
        string_agg(actions, ' ') filter (where strpos(actions, 'mcp__') > 0) as calls,
        bool_and(trigger = 'script') as is_script
    from charges(since, until)
    group by context_key, seat, runtime, likely_boot_tokens, is_subagent;
end;
