-- One row per context and policy, for the policies that take pieces out of a context. Each saves what carrying those
-- tokens cost. docs/advice.md has the assumptions. A policy that weighs pieces against each other has a model of its
-- own. It is given one group of pieces at a time, as JSON, so that it need not read them again.
create or replace function piece_policy_savings(
    since timestamptz, until timestamptz, output_cut float8, file_tokens integer, shell_tokens integer,
    instruction_tokens integer
)
returns table (
    context_key bigint, policy text, usd float8, cases bigint, tokens float8, names text[], names_usd float8[]
)
language sql stable parallel restricted
begin atomic
    with piece as materialized (select * from policy_pieces(since, until, least(file_tokens, 2 * shell_tokens))),

    -- A few of the tools that tool search would defer can be there because an agent or a script asked for them.
    eager as (
        select context_key, true as is_eager from piece join client using (runtime)
        where source = 'boot' and record['deferred_tools'] ? detail
        group by context_key
        having count(*) > 4
    )

    select
        context_key, 'less_output' as policy, output_cut * cost_usd as usd, 0 as cases, null as tokens,
        null as names, null as names_usd
    from piece where source = 'own_output'

    union all
    select context_key, 'shell_output', sum(usd), count(*), avg(tokens), array_agg(detail), array_agg(usd)
    from (
        select *, cost_usd * (1 - shell_tokens / tokens) as usd from piece
        where source = 'tool_result' and detail not in ('whole file', 'part of a file', 'MCP server', '')
            and tokens > 2 * shell_tokens
    ) as long_output
    group by context_key

    union all
    select context_key, 'large_files', sum(usd), count(*), avg(tokens), null, null
    from (
        select context_key, jsonb_agg(piece) as pieces from piece
        where source = 'tool_result' and detail = 'whole file' and tokens > file_tokens
        group by context_key
    ) as of_a_context
    cross join large_file_savings(pieces, file_tokens)
    group by context_key

    union all
    select
        context_key, policy, sum(cost_usd), 1, sum(tokens),
        array_agg(listed_as order by listed_as) filter (where listed_as is not null),
        array_agg(cost_usd order by listed_as) filter (where listed_as is not null)
    from piece
    join client using (runtime)
    left join eager using (context_key)
    cross join needless_part_policies(name, detail, record, is_eager is true, is_script, used_here, used_by_seat)
    where source = 'boot'
    group by context_key, policy

    union all
    select context_key, 'short_instructions', cost_usd / 2, 1, tokens, null, null
    from piece
    where source = 'boot' and name = 'project instructions' and tokens > instruction_tokens

    union all
    select context_key, 'lean_boot', usd, 1, tokens, array[leanest_seat, repository], '{0, 0}'
    from (
        select repository, jsonb_agg(part) as pieces
        from (
            select
                context_key, seat, repository, runtime, has_old_tokenizer, name,
                sum(tokens) as tokens, sum(cost_usd) as cost_usd
            from piece
            where source = 'boot' and has_comparable_boot
            group by context_key, seat, repository, runtime, has_old_tokenizer, name
        ) as part
        group by repository, runtime, has_old_tokenizer
    ) as of_a_repository
    cross join lean_boot_savings(pieces);
end;
