-- Whether intervals of between so many seconds keep time, to within this share of them or of a quarter of an hour.
create or replace function is_even(shortest float8, longest float8, share float8) returns boolean
language sql immutable parallel safe
return shortest >= 5
    and longest < date_part('epoch', longest_rhythm()) / 4
    and longest - shortest <= share * least(shortest, 900);
