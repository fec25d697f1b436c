-- The name of the temporary table in which a command keeps a period's pieces.
create or replace function kept_pieces_table(since timestamptz, until timestamptz) returns text
language sql stable parallel safe
return 'pg_temp.pieces_' || md5(tstzrange(since, greatest(since, until))::text);
