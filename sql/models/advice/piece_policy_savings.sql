-- One row per context and policy, for the policies that take pieces out of a context. Each saves what carrying those
-- tokens cost. docs/advice.md has the assumptions.
create or replace function piece_policy_savings(
    since timestamptz, until timestamptz, output_cut float8, file_tokens integer, shell_tokens integer
)
returns table (
    context_key bigint, policy text, usd float8, cases bigint, tokens float8, names text[], names_usd float8[]
)
language sql stable parallel safe
begin atomic
    with contexts as materialized (
        select
            context_key, seat, runtime, repository,
            likely_boot_tokens is not null and not is_subagent as has_main_boot,
            -- Claude models before 4.7 count fewer tokens for the same text, so their boots are compared apart.
            bool_or(model ~ 'claude-3|(opus|sonnet|haiku)-4(-[0156]\M|-20)') as counts_fewer,
            -- OpenRig's opening prompt counts as a script's, so a terminal is known by what else woke it.
            bool_or(trigger in ('human', 'queue', 'agent_message', 'watchdog')) as in_a_terminal,
            avg(cache_read_rate) as read_rate,
            string_agg(actions, ' ') filter (where actions ~ 'mcp__|Skill') as calls
        from charges(since, until)
        group by context_key, seat, runtime, repository, likely_boot_tokens, is_subagent
    ),

    pieces as materialized (
        select * from content_pieces(since, until, null)
        where source in ('boot', 'own_output', 'skill') or detail = 'MCP server'
            or tokens > least(file_tokens, shell_tokens)
    ),

    shortened as (
        select context_key, 'less_output' as policy, output_cut * cost_usd as usd, null as tokens, null as name
        from pieces where source = 'own_output'
        union all
        -- Finding the right part of a file takes one more step, which reads the history that is left by then.
        select
            context_key, 'large_files',
            cost_usd * (1 - file_tokens / tokens) - is_new::integer * token_usd(
                greatest(context_tokens - file_tokens - sum(tokens - file_tokens) over (
                    partition by context_key, cycle order by position
                ), 0),
                read_rate
            ),
            tokens, null
        from pieces join contexts using (context_key)
        where source = 'tool_result' and detail = 'whole file' and tokens > 2 * file_tokens
        union all
        select context_key, 'shell_output', cost_usd * (1 - shell_tokens / tokens), tokens, detail
        from pieces
        where source = 'tool_result' and detail not in ('whole file', 'part of a file', 'MCP server', '')
            and tokens > shell_tokens
    ),

    boot_parts as (
        select context_key, name, detail, max(tokens) as tokens, sum(cost_usd) as usd
        from pieces where source = 'boot'
        group by context_key, name, detail
    ),

    used as (
        select seat, runtime, case when source = 'skill' then 'skill list' else name end as name
        from pieces join contexts using (context_key)
        where source = 'skill' or source = 'tool_result' and detail = 'MCP server'
        union
        select seat, runtime, (regexp_matches(calls, 'mcp__(\S+?)__', 'g'))[1] as name from contexts
        union
        select seat, runtime, 'skill list' as name from contexts where calls ~ '\mSkill\M'
    ),

    unused as (
        select *, case when name = 'skill list' then 'unused_skills' else 'unused_servers' end as policy
        from boot_parts as b join contexts as c using (context_key)
        -- Codex can use a skill by reading its file, which leaves no sign that it was a skill.
        -- A private folder's servers have no names, so we cannot tell which were called.
        where (detail = 'MCP server' and name is not null or name = 'skill list' and runtime = 'claude_code')
            and not exists (select from used as u where (u.seat, u.runtime, u.name) = (c.seat, c.runtime, b.name))
    ),

    -- A script's flags, such as --bare, decide its boot and are not logged.
    boots as (
        select
            context_key, seat, runtime, repository, counts_fewer, sum(tokens) as tokens, sum(usd) as usd,
            coalesce(sum(tokens) filter (where name in ('system prompt', 'built-in tools')), 0) as built_in
        from boot_parts join contexts using (context_key)
        where has_main_boot and in_a_terminal and repository <> 'unknown'
        group by context_key, seat, runtime, repository, counts_fewer
    ),

    -- Medians keep one long first prompt from passing for a heavy boot.
    seat_boots as (
        select
            runtime, repository, counts_fewer, seat,
            percentile_cont(0.5) within group (order by tokens) as usual,
            percentile_cont(0.5) within group (order by built_in) as usual_built_in
        from boots
        group by runtime, repository, counts_fewer, seat
    ),

    -- Turning off servers, plugins or instructions cannot close a gap in what the client itself brings.
    heavy_seats as (
        select distinct on (runtime, repository, counts_fewer, own.seat)
            runtime, repository, counts_fewer, own.seat, own.usual, peer.seat as leanest_seat, peer.usual as leanest
        from seat_boots as own
        join seat_boots as peer using (runtime, repository, counts_fewer)
        where abs(own.usual_built_in - peer.usual_built_in) <= 0.2 * peer.usual
        order by runtime, repository, counts_fewer, own.seat, peer.usual, peer.seat
    )

    select
        context_key, policy, sum(usd) as usd, count(tokens) as cases, avg(tokens) as tokens,
        array_agg(name) filter (where name is not null) as names, array_agg(usd) filter (where name is not null) as names_usd
    from shortened
    group by context_key, policy
    union all
    select
        context_key, policy, sum(usd) as usd, 1 as cases, sum(tokens) as tokens, array_agg(name) as names,
        array_agg(usd) as names_usd
    from unused
    group by context_key, policy
    union all
    select
        context_key, 'lean_boot' as policy, usd * (least(tokens, usual) - leanest) / tokens as usd, 1 as cases,
        least(tokens, usual) - leanest as tokens, array[leanest_seat, repository] as names, '{0, 0}' as names_usd
    from boots join heavy_seats using (runtime, repository, counts_fewer, seat)
    where least(tokens, usual) > 1.2 * leanest;
end;
