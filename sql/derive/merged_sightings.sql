-- One row per step that a context holds, its own or a copy, merged over every sighting of that step.
-- The order that picks the usage is the order of `Bill` in etl/transcript/billing.py.
create or replace function merged_sightings(key bigint)
returns table (
    step_key bigint, at timestamptz, output_tokens integer, prompt_tokens integer, input_tokens integer,
    cache_read_tokens integer, cache_write_tokens integer, cache_write_1h_tokens integer, searches integer,
    fast boolean, us_only boolean, extra_calls text, model text, reply_chars integer, remoteness smallint,
    finished boolean, message_id text, effort text, version text, miss_reason text, actions text,
    owner_key bigint
)
language sql stable
begin atomic
    with held as materialized (
        select
            s.*,
            (
                select true from sighting as other
                where other.step_key = s.step_key and other.ctid <> s.ctid
                limit 1
            ) as repeated
        from sighting as s
        where s.context_key = key
    )

    select
        step_key, at, output_tokens, prompt_tokens, input_tokens,
        cache_read_tokens, cache_write_tokens, cache_write_1h_tokens, searches,
        fast, us_only, extra_calls, model, reply_chars, remoteness,
        finished, message_id, effort, version, miss_reason, actions,
        context_key
    from held
    where repeated is null

    union all

    select
        best.step_key, seen.at, best.output_tokens, best.prompt_tokens, best.input_tokens,
        best.cache_read_tokens, best.cache_write_tokens, best.cache_write_1h_tokens, best.searches,
        best.fast, best.us_only, best.extra_calls, best.model, seen.reply_chars, seen.remoteness,
        seen.finished, best.message_id, seen.effort, seen.version, seen.miss_reason,
        (
            select coalesce(string_agg(distinct action, ',' order by action), '')
            from string_to_table(seen.actions, ',') as action
        ),
        seen.owner_key
    from (select distinct step_key from held where repeated) as repeats
    cross join lateral (
        select * from sighting
        where step_key = repeats.step_key
        order by
            output_tokens desc, prompt_tokens desc, input_tokens desc, cache_read_tokens desc,
            cache_write_tokens desc, cache_write_1h_tokens desc, searches desc, fast desc, us_only desc,
            extra_calls desc, model desc
        limit 1
    ) as best
    cross join lateral (
        select
            min(at) as at,
            max(reply_chars) as reply_chars,
            min(remoteness) as remoteness,
            bool_or(finished) as finished,
            max(effort) as effort,
            max(version) as version,
            max(miss_reason) as miss_reason,
            string_agg(nullif(actions, ''), ',') as actions,
            (array_agg(context_key order by remoteness, at, context_key))[1] as owner_key
        from sighting
        where step_key = repeats.step_key
    ) as seen;
end;
