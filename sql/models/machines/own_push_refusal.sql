-- Lets a laptop ask whether the hub will take its rows, with no right to read the machine table.
create or replace function own_push_refusal(wanted text, renamed_from text) returns text
language sql stable security definer set search_path = seatmeter, pg_temp
begin atomic
    select push_refusal(session_user, wanted, renamed_from);
end;
