-- Writes the batch's steps, and counts them.
create or replace function add_batch_steps() returns void
language sql
begin atomic
    with added as (
        insert into step (
            context_key, step_key, at, part, input_tokens, cache_read_tokens, cache_write_tokens,
            cache_write_1h_tokens, output_tokens, prompt_tokens, searches, rebuilt_tokens, previous_prompt_tokens,
            inherited_tokens, carried_output_tokens, earlier_output_tokens, output_chars, cycle, position, wake_up,
            task, fast, us_only, finished, idle, starts_wake_up, starts_task, kept_warm, hour_cache, implicit_cache,
            has_shipped, model, kind, trigger, effort, version, message_id, actions, extra_calls, branch, skill,
            login, intake, gap, rebuild_cause
        )
        select
            context_key, step_key, at, 0 as part, input_tokens, cache_read_tokens, cache_write_tokens,
            cache_write_1h_tokens, output_tokens, prompt_tokens, searches, rebuilt_tokens, previous_prompt_tokens,
            inherited_tokens, carried_output_tokens, earlier_output_tokens, output_chars, cycle, position, wake_up,
            task, fast, us_only, finished, idle, starts_wake_up, starts_task, kept_warm, hour_cache, implicit_cache,
            has_shipped, model, kind, trigger, effort, version, message_id, actions, extra_calls, branch, skill,
            login, intake, gap, rebuild_cause
        from batch_step
        returning context_key, at, login
    ),
    by_login as (
        select context_key, login, count(*) as steps, min(at) as first_at, max(at) as last_at
        from added
        group by context_key, login
    ),
    tallied as (
        insert into step_tally as tally (context_key, steps, logins)
        select context_key, sum(steps) as steps, array_agg(login order by first_at, login) as logins
        from by_login
        group by context_key
        on conflict (context_key) do update set
            steps = tally.steps + excluded.steps,
            logins = tally.logins || array(select login from unnest(excluded.logins) as login where login <> all(tally.logins))
    )
    insert into stale_span (starts_at, ends_at) select first_at, last_at from by_login;
end;
