-- One row: the change in the cost of one kind of token, split between the number of steps, the rates, and the
-- tokens a step. A rate here is the mean over the calls that had such tokens, however many each had.
--
-- Dollars are steps x tokens a step x rate, so their logarithms add. Each factor gets its share of the logarithm
-- (the log-mean Divisia index). That is exact, needs no order of causes, and only flips signs when the periods swap.
create or replace function split_change(
    steps_before float8, tokens_before float8, usd_before float8, rate_before float8,
    steps_after float8, tokens_after float8, usd_after float8, rate_after float8
)
returns table (steps_usd float8, rates_usd float8, tokens_usd float8)
language plpgsql immutable parallel safe
as $$
declare
    difference float8 := coalesce(usd_after, 0) - coalesce(usd_before, 0);
    weight float8;
    per_step float8;
    listed float8;
    paid float8;
begin
    steps_usd := 0;
    rates_usd := 0;
    if coalesce(steps_before, 0) = 0 or coalesce(steps_after, 0) = 0 then
        steps_usd := difference;
    elsif tokens_before > 0 and tokens_after > 0 then
        if usd_before > 0 and usd_after > 0 and rate_before > 0 and rate_after > 0 then
            weight := case
                when abs(difference) < 1e-7 * usd_after then (usd_before + usd_after) / 2
                else difference / ln(usd_after / usd_before)
            end;
            per_step := ln((tokens_after / steps_after) / (tokens_before / steps_before));
            listed := ln(rate_after / rate_before);
            paid := ln((usd_after / tokens_after) / (usd_before / tokens_before));
            steps_usd := weight * ln(steps_after / steps_before);
            -- The rate paid also moves when tokens grow on one of a seat's models and not on another.
            -- That part goes to whichever moved: the steps' own rates, or the tokens.
            rates_usd := weight * case
                when abs(listed) + abs(per_step) < 1e-9 then paid
                else listed + (paid - listed) * abs(listed) / (abs(listed) + abs(per_step))
            end;
        else
            rates_usd := difference;
        end if;
    end if;
    tokens_usd := difference - steps_usd - rates_usd;
    return next;
end;
$$;
