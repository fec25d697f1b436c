-- The one row of prices that applies to a call, or none.
create or replace function price_of(
    call_model text, is_fast boolean, is_us_only boolean, call_at timestamptz, prompt_tokens integer
)
returns setof price
language sql stable parallel safe
begin atomic
    select * from price
    where (model, fast, us_only) = (call_model, is_fast, is_us_only)
        and call_at >= valid_from and call_at < valid_to
        and prompt_tokens between min_prompt_tokens and max_prompt_tokens
        and (
            all_day
            or (call_at at time zone 'UTC')::time >= from_time and (call_at at time zone 'UTC')::time < until_time
        );
end;
