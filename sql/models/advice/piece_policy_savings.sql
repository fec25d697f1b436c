-- One row per context and policy, for the policies that take pieces out of a context. Each saves what carrying those
-- tokens cost. docs/advice.md has the assumptions. A policy that weighs pieces against each other has a model of its
-- own. It is given one group of pieces at a time, as JSON, so that it need not read them again.
create or replace function piece_policy_savings(
    since timestamptz, until timestamptz, output_cut float8, file_tokens integer, shell_tokens integer
)
returns table (
    context_key bigint, policy text, usd float8, cases bigint, tokens float8, names text[], names_usd float8[]
)
language sql stable parallel restricted
begin atomic
    with piece as materialized (select * from policy_pieces(since, until, least(file_tokens, shell_tokens)))

    select
        context_key, 'less_output' as policy, output_cut * cost_usd as usd, 0 as cases, null as tokens,
        null as names, null as names_usd
    from piece where source = 'own_output'

    union all
    select context_key, 'shell_output', sum(usd), count(*), avg(tokens), array_agg(detail), array_agg(usd)
    from (
        select *, cost_usd * (1 - shell_tokens / tokens) as usd from piece
        where source = 'tool_result' and detail not in ('whole file', 'part of a file', 'MCP server', '')
            and tokens > shell_tokens
    ) as long_output
    group by context_key

    union all
    select context_key, 'large_files', sum(usd), count(*), avg(tokens), null, null
    from (
        select context_key, jsonb_agg(piece) as pieces from piece
        where source = 'tool_result' and detail = 'whole file' and tokens > 2 * file_tokens
        group by context_key
    ) as of_a_context
    cross join large_file_savings(pieces, file_tokens)
    group by context_key

    union all
    select context_key, policy, usd, 1, tokens, names, names_usd
    from (
        select runtime, jsonb_agg(piece) as pieces from piece
        where source = 'use' or source = 'boot' and (detail = 'MCP server' or name = 'skill list')
        group by seat, runtime
    ) as of_a_seat
    left join client using (runtime)
    cross join unused_part_savings(pieces, record['logs_skills']::boolean)

    union all
    select context_key, 'lean_boot', usd, 1, tokens, array[leanest_seat, repository], '{0, 0}'
    from (
        select repository, jsonb_agg(piece) as pieces from piece
        where source = 'boot' and has_comparable_boot
        group by repository, runtime, has_old_tokenizer
    ) as of_a_repository
    cross join lean_boot_savings(pieces);
end;
