-- Stores what the client counted for these sessions beyond their logged calls.
insert into unlogged_share (context_key, at, branch, unlogged_usd)
select context_key, at, branch, unlogged_usd
from unlogged_shares(%(sessions)b, %(keys)b::bigint[], %(since)s, %(until)s);
