-- A context whose boot is not on record is taken to have the median boot of public transcripts.
create or replace function boot_or_median(boot_tokens integer) returns integer
language sql immutable parallel safe
return coalesce(boot_tokens, 31000);
