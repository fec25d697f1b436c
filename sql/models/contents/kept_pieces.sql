-- The rows of content_pieces(), read from the temporary table in which this connection has kept them.
create or replace function kept_pieces(since timestamptz, until timestamptz)
returns table (
    context_key bigint, cycle integer, "position" integer, at timestamptz, context_tokens integer, is_new boolean,
    source text, name text, detail text, tokens float8, carried_tokens float8, cost_usd float8
)
language plpgsql stable parallel restricted
set search_path from current
as $$
begin
    return query execute 'table ' || kept_pieces_table(since, until);
end;
$$;
