-- One row per piece of a context that the period's steps paid for, such as one tool result. `tokens` is its size as
-- it came in, and is negative where the client cleared a result. `is_new` says that it came in during the period.
-- `carried_tokens` and `cost_usd` are summed over the period's steps, and the dollars add up to the period's
-- cost less output and search fees. `context_tokens` is the size of the whole context once the piece was in.
create or replace function content_pieces(
    since timestamptz, until timestamptz, only_seat text default null, only_branch text default null,
    only_contexts bigint[] default null
)
returns table (
    context_key bigint, cycle integer, "position" integer, at timestamptz, context_tokens integer, is_new boolean,
    source text, name text, detail text, tokens float8, carried_tokens float8, cost_usd float8
)
language sql stable parallel restricted
begin atomic
    -- Working these out is the slowest part of a report, so a command does it once for a period and keeps them.
    with source as not materialized (
        select num_nonnulls(only_seat, only_branch, only_contexts) = 0
            and to_regclass(kept_pieces_table(since, until)) is not null as are_kept
    )
    select piece.* from source, kept_pieces(since, until) as piece where are_kept
    union all
    select piece.* from source, pieces_from_steps(since, until, only_seat, only_branch, only_contexts) as piece
    where not are_kept;
end;
