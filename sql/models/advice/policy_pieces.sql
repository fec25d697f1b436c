-- The pieces that a policy might take out of a context, each with its context's traits. This is the only place where
-- the policies read pieces, which is the slow part. By `source`, there is one row per:
--   tool_result   result of more than `least_tokens`, with its place in the context
--   own_output    context
--   boot          context and part of its boot
-- `used_here` and `used_by_seat` name the tools, MCP servers and skills that were used. A null among them stands for
-- a private folder's server or skill, which could be any.
create or replace function policy_pieces(since timestamptz, until timestamptz, least_tokens integer)
returns table (
    context_key bigint, source text, name text, detail text, tokens float8, cost_usd float8,
    cycle integer, "position" integer, context_tokens integer, is_new boolean,
    seat text, runtime text, repository text, has_comparable_boot boolean, has_old_tokenizer boolean, read_rate float8,
    is_script boolean, used_here text[], used_by_seat text[]
)
language sql stable parallel restricted
begin atomic
    with contexts as materialized (select * from context_traits(since, until)),

    pieces as materialized (
        select * from content_pieces(since, until, null) where source in ('boot', 'own_output', 'skill', 'tool_result')
    ),

    uses as materialized (
        select context_key, name from pieces
        where source = 'skill' or source = 'tool_result' and (name is not null or detail = 'MCP server')
        union
        select context_key, (regexp_matches(calls, 'mcp__(\S+?)__', 'g'))[1] as name from contexts
    ),

    context_uses as (select context_key, array_agg(name) as names from uses group by context_key),

    seat_uses as (
        select seat, runtime, array_agg(distinct name) as names
        from uses join contexts using (context_key)
        group by seat, runtime
    ),

    wanted as (
        select context_key, source, name, detail, tokens, cost_usd, cycle, position, context_tokens, is_new
        from pieces where source = 'tool_result' and tokens > least_tokens
        union all
        select context_key, source, name, detail, max(tokens), sum(cost_usd), null, null, null, null
        from pieces where source in ('boot', 'own_output')
        group by context_key, source, name, detail
    )

    select
        wanted.*, seat, runtime, repository, has_comparable_boot, has_old_tokenizer, read_rate, is_script,
        coalesce(context_uses.names, '{}') as used_here, coalesce(seat_uses.names, '{}') as used_by_seat
    from wanted
    join contexts using (context_key)
    left join context_uses using (context_key)
    left join seat_uses using (seat, runtime);
end;
