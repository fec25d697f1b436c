-- One row: all the sightings of a step as one. Its context is the step's owner, which holds the original.
-- The order that picks the usage is also the order in which a parser compares two lines of one response.
create or replace function merged_sighting(key bigint)
returns table (
    owner_key bigint, at timestamptz, output_tokens integer, prompt_tokens integer, input_tokens integer,
    cache_read_tokens integer, cache_write_tokens integer, cache_write_1h_tokens integer, searches integer,
    fast boolean, us_only boolean, implicit_cache boolean, extra_calls text, model text,
    message_id text, reply_chars integer, output_chars integer, remoteness smallint, finished boolean,
    effort text, version text, miss_reason text, actions text, branch text, skill text, login text, intake text
)
language sql stable
begin atomic
    with greatest_usage as (
        select * from sighting
        where step_key = key
        order by
            output_tokens desc, prompt_tokens desc, input_tokens desc, cache_read_tokens desc,
            cache_write_tokens desc, cache_write_1h_tokens desc, searches desc, fast desc, us_only desc,
            extra_calls desc, model desc
        limit 1
    ),
    seen as (
        select
            (array_agg(context_key order by remoteness, at, context_key))[1] as owner_key,
            min(at) as at,
            max(reply_chars) as reply_chars,
            max(output_chars) as output_chars,
            min(remoteness) as remoteness,
            bool_or(finished) as finished,
            max(effort) as effort,
            max(version) as version,
            max(miss_reason) as miss_reason,
            string_agg(nullif(actions, ''), ',') filter (where is_newest_reading) as actions,
            -- A copy can be stamped with its own branch or login, so the original's comes first.
            (array_agg(branch order by branch = '', remoteness, at, branch))[1] as branch,
            (array_agg(login order by login = '', remoteness, at, login))[1] as login,
            (array_agg(skill order by skill = '', remoteness, at, skill))[1] as skill,
            (array_agg(intake order by intake = '', remoteness, parser_version desc, length(intake) desc, intake))[1] as intake
        from (
            -- A newer reading may know a program that an older one took for any shell command.
            select *, parser_version = max(parser_version) filter (where actions <> '') over () as is_newest_reading
            from sighting
            where step_key = key
        ) as copies
    )
    select
        seen.owner_key, seen.at, usage.output_tokens, usage.prompt_tokens, usage.input_tokens,
        usage.cache_read_tokens, usage.cache_write_tokens, usage.cache_write_1h_tokens, usage.searches,
        usage.fast, usage.us_only, usage.implicit_cache, usage.extra_calls, usage.model,
        usage.message_id, seen.reply_chars, seen.output_chars, seen.remoteness, seen.finished,
        seen.effort, seen.version, seen.miss_reason,
        (
            select coalesce(string_agg(distinct action, ',' order by action), '')
            from string_to_table(seen.actions, ',') as action
        ) as actions,
        seen.branch, seen.skill, seen.login, seen.intake
    from greatest_usage as usage
    cross join seen;
end;
