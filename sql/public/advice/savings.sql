-- One row per context and policy: what the policy alone would have saved there, which may be less than nothing.
-- `less_output` has two rows, for writing the output and for carrying it.
-- A case is an occasion on which it would have acted, and `tokens` the size of a typical one.
-- `names` says what the cases were, and `names_usd` has the saving behind each name.
create or replace function savings(
    since timestamptz, until timestamptz, compact_at integer default 200000, output_cut float8 default 0.3,
    handover_tokens integer default 2000, summary_tokens integer default 10000, file_tokens integer default 5000,
    shell_tokens integer default 2000, model text default null, instruction_tokens integer default 5000
)
returns table (
    context_key bigint, context text, seat text, runtime text, policy text, usd float8, cases bigint, tokens float8,
    names text[], pauses interval[], names_usd float8[]
)
language sql stable parallel restricted
begin atomic
    with found as (
        select context_key, policy, usd, cases, tokens, names, pauses, array_fill(usd, array[cardinality(names)]) as names_usd
        from step_policy_savings(since, until, compact_at, output_cut, handover_tokens, summary_tokens, model)
        union all
        select context_key, policy, usd, cases, tokens, names, null, names_usd
        from piece_policy_savings(since, until, output_cut, file_tokens, shell_tokens, instruction_tokens)
        union all
        select context_key, policy, usd, 1, tokens, null, null, null from subagent_savings(since, until)
    )

    select
        found.context_key, c.context, c.seat, c.runtime, policy, usd, cases, tokens,
        coalesce(names, '{}') as names, coalesce(pauses, '{}') as pauses, coalesce(names_usd, '{}') as names_usd
    from found
    cross join lateral (select * from context where context_key = found.context_key limit 1) as c
    where usd <> 0;
end;
