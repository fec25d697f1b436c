-- One row: the change in one component's dollars, split between the number of steps, the rates, and
-- the component's own tokens a step. `before` and `after` are {tokens, dollars, mean rate}.
--
-- Dollars are steps x tokens a step x rate, so their logarithms add. Each factor gets its share of the
-- logarithm (the log-mean Divisia index), which is exact, takes no order of causes, and is symmetric.
create or replace function split_change(steps_before float8, steps_after float8, before float8[], after float8[])
returns table (steps float8, rates float8, own float8)
language plpgsql immutable parallel safe
as $$
declare
    difference float8 := coalesce(after[2], 0) - coalesce(before[2], 0);
    weight float8;
    per_step float8;
    listed float8;
    paid float8;
begin
    steps := 0;
    rates := 0;
    if coalesce(steps_before, 0) = 0 or coalesce(steps_after, 0) = 0 then
        steps := difference;
    elsif before[1] > 0 and after[1] > 0 then
        if before[2] > 0 and after[2] > 0 and before[3] > 0 and after[3] > 0 then
            weight := case
                when abs(difference) < 1e-7 * after[2] then (before[2] + after[2]) / 2
                else difference / ln(after[2] / before[2])
            end;
            per_step := ln((after[1] / steps_after) / (before[1] / steps_before));
            listed := ln(after[3] / before[3]);
            paid := ln((after[2] / after[1]) / (before[2] / before[1]));
            steps := weight * ln(steps_after / steps_before);
            -- The rate paid also moves when tokens grow on one of a seat's models and not on another.
            -- That part goes to whichever moved: the steps' own rates, or the tokens.
            rates := weight * case
                when abs(listed) + abs(per_step) < 1e-9 then paid
                else listed + (paid - listed) * abs(listed) / (abs(listed) + abs(per_step))
            end;
        else
            rates := difference;
        end if;
    end if;
    own := difference - steps - rates;
    return next;
end;
$$;
