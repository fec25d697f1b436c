-- One row per line of a step's intake, which lists what entered its context since the step before.
-- A negative length is a result that the client cleared. The `!` that marks a failed result is left off.
create or replace function intake_pieces(intake text)
returns table (chars float8, source text, name text, detail text)
language sql immutable parallel safe
begin atomic
    select
        split_part(line, E'\t', 1)::integer::float8 as chars,
        split_part(line, E'\t', 2) as source,
        nullif(split_part(line, E'\t', 3), '') as name,
        nullif(rtrim(split_part(line, E'\t', 4), '!'), '') as detail
    from string_to_table(intake, E'\n') as line;
end;
