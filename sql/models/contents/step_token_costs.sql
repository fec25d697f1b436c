-- One row per paying step: what each token that came in with it cost over the period, and how many of the
-- period's steps carried it.
--
-- New tokens take the step's uncached and written dollars first. The rest of its dollars, rebuilds included,
-- are shared among the older tokens by weight. A shrinking prompt makes the older tokens count for less, which
-- we express by giving every later token more weight.
create or replace function step_token_costs(
    since timestamptz, until timestamptz, only_seat text, only_branch text, only_contexts bigint[]
)
returns table (
    context_key bigint, cycle integer, "position" integer, at timestamptz, prompt_tokens integer, opens boolean,
    intake text, pays boolean, chars float8, cleared_chars float8, own_tokens float8, piece_tokens float8,
    other_tokens float8, cleared_tokens float8, usd_a_token float8, carries float8, usd_a_cleared_token float8,
    cleared_carries float8
)
language sql stable parallel safe
begin atomic
    with weighed as (
        select
            *,
            own_tokens + piece_tokens + other_tokens as new_tokens,
            -- The limit keeps endless shrinking from overflowing a float. The dollars still add up past it.
            exp(least(-sum(shrink) over history, 300)) as weight
        from step_growth(since, until, only_seat, only_branch, only_contexts)
        window history as (partition by context_key, cycle order by position rows unbounded preceding)
    ),
    split as (
        select
            *,
            coalesce(sum((new_tokens - cleared_tokens) * weight) over earlier, 0) - cleared_tokens * weight
                as old_weight,
            pays::integer * case
                when new_tokens >= prompt_tokens - 1e-3 then fresh_usd + read_usd
                when new_tokens <= fresh_tokens then fresh_usd * new_tokens / greatest(fresh_tokens, 1)
                else fresh_usd + read_usd * (new_tokens - fresh_tokens) / (prompt_tokens - fresh_tokens)
            end as new_usd
        from weighed
        window earlier as (
            partition by context_key, cycle order by position rows between unbounded preceding and 1 preceding
        )
    ),
    rated as (
        select
            *,
            coalesce((pays::integer * (fresh_usd + read_usd) - new_usd) / nullif(old_weight, 0), 0) as old_usd,
            coalesce(pays::integer * (prompt_tokens - new_tokens) / nullif(old_weight, 0), 0) as old_carries
        from split
    ),
    summed as (
        select
            *,
            coalesce(sum(old_usd) over later, 0) as later_usd,
            coalesce(sum(old_carries) over later, 0) as later_carries
        from rated
        window later as (
            partition by context_key, cycle order by position desc rows between unbounded preceding and 1 preceding
        )
    )
    select
        context_key, cycle, position, at, prompt_tokens, opens, intake, pays, chars, cleared_chars, own_tokens,
        piece_tokens, other_tokens, cleared_tokens,
        coalesce(new_usd / nullif(new_tokens, 0), 0) + weight * later_usd as usd_a_token,
        pays::integer + weight * later_carries as carries,
        weight * (old_usd + later_usd) as usd_a_cleared_token,
        weight * (old_carries + later_carries) as cleared_carries
    from summed;
end;
