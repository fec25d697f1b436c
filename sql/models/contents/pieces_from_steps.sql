-- The rows of content_pieces(), worked out from the steps.
create or replace function pieces_from_steps(
    since timestamptz, until timestamptz, only_seat text, only_branch text, only_contexts bigint[]
)
returns table (
    context_key bigint, cycle integer, "position" integer, at timestamptz, context_tokens integer, is_new boolean,
    source text, name text, detail text, tokens float8, carried_tokens float8, cost_usd float8
)
language sql stable parallel safe
begin atomic
    with step as materialized (select * from step_token_costs(since, until, only_seat, only_branch, only_contexts)),
    piece as (
        select
            context_key, cycle, position, at, prompt_tokens, pays, 'own_output' as source, null as name,
            null as detail, own_tokens as tokens, carries, usd_a_token
        from step
        union all
        select
            context_key, cycle, position, at, prompt_tokens, pays, line.source, line.name, line.detail,
            line.chars * case
                when line.chars > 0 then piece_tokens / step.chars
                when line.chars < 0 then cleared_tokens / cleared_chars
            end as tokens,
            case when line.chars > 0 then carries else cleared_carries end as carries,
            case when line.chars > 0 then usd_a_token else usd_a_cleared_token end as usd_a_token
        from step
        cross join lateral intake_pieces(intake) as line
        where not (opens and line.source = 'boot' and line.chars > 0)
        union all
        select
            context_key, cycle, position, at, prompt_tokens, pays, 'other' as source, null as name,
            null as detail, other_tokens as tokens, carries, usd_a_token
        from step
        where not opens
        union all
        select
            context_key, cycle, position, at, prompt_tokens, pays, opening.source, opening.name, opening.detail,
            opening.tokens, carries, usd_a_token
        from step
        cross join lateral opening_pieces(context_key, cycle, position, intake, other_tokens) as opening
        where opens
    )
    select
        context_key, cycle, position, at, prompt_tokens as context_tokens, pays as is_new, source, name, detail,
        tokens, tokens * carries as carried_tokens, tokens * usd_a_token as cost_usd
    from piece
    where abs(tokens) > 1e-6
    union all
    -- Calls that are no steps leave nothing in the context, but their input was paid for.
    select
        context_key, cycle, null as position, at, null as context_tokens, true as is_new,
        case when kind = 'compaction' then 'summary' else 'other' end as source,
        case when kind = 'compaction' then 'compacting' else 'further calls' end as name,
        null as detail, 0 as tokens, 0 as carried_tokens,
        coalesce(token_usd(input_tokens, input_rate) + cache_read_usd + cache_write_usd, 0) as cost_usd
    from charges(since, until, only_seat)
    where part > 0 and (only_branch is null or branch = only_branch)
        and (only_contexts is null or context_key = any(only_contexts));
end;
