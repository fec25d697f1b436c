-- One row per context and kind of piece that the period's steps paid for. `pieces` and `tokens` count what came
-- in during the period. `carried_tokens` and `cost_usd` also cover older pieces, for the period's steps only.
create or replace function contents(
    since timestamptz, until timestamptz, only_seat text default null, only_branch text default null,
    only_contexts bigint[] default null
)
returns table (
    seat text, machine text, runtime text, context text, context_key bigint, source text, name text, detail text,
    pieces bigint, tokens bigint, carried_tokens bigint, cost_usd float8
)
language sql stable parallel restricted
begin atomic
    with summed as (
        select
            context_key, source, name,
            -- Only the advice tells a boot's tools and skills apart.
            case when name is null or name not in ('built-in tools', 'skill list') then detail end as detail,
            count(*) filter (where is_new and tokens > 0) as pieces,
            coalesce(sum(tokens) filter (where is_new and tokens > 0), 0) as tokens,
            sum(carried_tokens) as carried_tokens,
            sum(cost_usd) as cost_usd
        from content_pieces(since, until, only_seat, only_branch, only_contexts)
        group by 1, 2, 3, 4
    )
    select
        c.seat, c.machine, c.runtime, c.context, summed.context_key, source, name, detail, pieces,
        tokens::bigint as tokens, carried_tokens::bigint as carried_tokens, cost_usd
    from summed
    -- The span keeps the join from reading the contexts of all history.
    left join context as c on c.context_key = summed.context_key and c.ended_at >= since and c.started_at < until
    where carried_tokens <> 0 or cost_usd <> 0;
end;
