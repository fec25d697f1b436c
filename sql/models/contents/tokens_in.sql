-- About how many tokens a text of this length has, as measured on real tool results.
create or replace function tokens_in(chars float8) returns float8
language sql immutable parallel safe
return chars / 2.7;
