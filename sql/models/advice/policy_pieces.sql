-- The pieces that a policy might take out of a context, each with its context's traits. This is the only place where
-- the policies read pieces, which is the slow part. By `source`, there is one row per:
--   tool_result   result of more than `least_tokens`, with its place in the context
--   own_output    context
--   boot          context and part of its boot
--   use           context and part of a boot that it used: an MCP server, or the skill list
create or replace function policy_pieces(since timestamptz, until timestamptz, least_tokens integer)
returns table (
    context_key bigint, source text, name text, detail text, tokens float8, cost_usd float8,
    cycle integer, "position" integer, context_tokens integer, is_new boolean,
    seat text, runtime text, repository text, has_comparable_boot boolean, has_old_tokenizer boolean, read_rate float8
)
language sql stable parallel restricted
begin atomic
    with contexts as materialized (select * from context_traits(since, until)),

    pieces as materialized (
        select * from content_pieces(since, until, null)
        where source in ('boot', 'own_output', 'skill') or detail = 'MCP server' or tokens > least_tokens
    ),

    uses as (
        select context_key, case when source = 'skill' then 'skill list' else name end as name
        from pieces where source = 'skill' or source = 'tool_result' and detail = 'MCP server'
        union
        select context_key, (regexp_matches(calls, 'mcp__(\S+?)__', 'g'))[1] as name from contexts
        union
        select context_key, 'skill list' as name from contexts where calls ~ '\mSkill\M'
    ),

    wanted as (
        select context_key, source, name, detail, tokens, cost_usd, cycle, position, context_tokens, is_new
        from pieces where source = 'tool_result' and tokens > least_tokens
        union all
        select context_key, source, name, detail, max(tokens), sum(cost_usd), null, null, null, null
        from pieces where source in ('boot', 'own_output')
        group by context_key, source, name, detail
        union all
        select context_key, 'use', name, null, null, null, null, null, null, null from uses
    )

    select wanted.*, seat, runtime, repository, has_comparable_boot, has_old_tokenizer, read_rate
    from wanted join contexts using (context_key);
end;
