-- One row per piece of what a cycle's first known step already held. `held` is its tokens less its new prompt.
-- They go first to the boot, split by its logged parts, and the rest to a compaction's summary or to earlier history.
create or replace function opening_pieces(key bigint, cycle integer, place integer, intake text, held float8)
returns table (source text, name text, detail text, tokens float8)
language sql stable parallel safe
begin atomic
    with part as (select * from intake_pieces(intake) where source = 'boot' and chars > 0),
    boot as (
        select
            least(held, boot_or_median(likely_boot_tokens)) as tokens,
            boot_tokens is null as is_estimate,
            (select sum(chars) from part) as chars,
            (select array_agg(name) from part) @> '{system prompt, built-in tools}' as is_all_logged
        from (select) as one_row
        left join lateral (select * from context where context_key = key limit 1) as context on true
    ),
    named as (
        select *, coalesce(case when is_all_logged then tokens else least(tokens, tokens_in(chars)) end, 0) as named_tokens
        from boot
        where chars is not null
    )
    select source, name, detail, named.named_tokens * part.chars / named.chars as tokens
    from part
    cross join named
    union all
    select
        'boot' as source,
        null as name,
        case when is_estimate then 'estimated' end as detail,
        tokens - coalesce((select named_tokens from named), 0) as tokens
    from boot
    union all
    select
        case when cycle > 0 and place = 1 then 'summary' else 'other' end as source,
        case when cycle = 0 or place > 1 then 'earlier history' end as name,
        null as detail,
        held - boot.tokens as tokens
    from boot;
end;
