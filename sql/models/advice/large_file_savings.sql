-- One row per read of a large file: what reading only `file_tokens` of it would have saved. `pieces` holds the large
-- files that one context read. Finding what else matters takes one more step, which reads the history left by then.
create or replace function large_file_savings(pieces jsonb, file_tokens integer)
returns table (usd float8, tokens float8)
language sql immutable parallel safe
begin atomic
    with shortened as (
        select *, sum(tokens - file_tokens) over (partition by cycle order by position) as cut_so_far
        from jsonb_to_recordset(pieces) as (
            cycle integer, position integer, context_tokens integer, is_new boolean, tokens float8, cost_usd float8,
            read_rate float8
        )
    )

    select
        cost_usd * (1 - file_tokens / tokens)
            - is_new::integer * token_usd(greatest(context_tokens - cut_so_far, 0), read_rate) as usd,
        tokens
    from shortened;
end;
