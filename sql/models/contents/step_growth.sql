-- One row per paying step, with how its prompt differs from the one before:
--   own_tokens       the previous step's output
--   piece_tokens     the lines of its intake, which share them by length
--   other_tokens     growth that neither explains. In a cycle's first step that is the boot and more
--   cleared_tokens   results that the client took out
--   shrink           the logarithm of the factor by which all else was scaled down to fit
create or replace function step_growth(
    since timestamptz, until timestamptz, only_seat text, only_branch text, only_contexts bigint[]
)
returns table (
    context_key bigint, cycle integer, "position" integer, at timestamptz, prompt_tokens integer, opens boolean,
    intake text, pays boolean, fresh_tokens integer, fresh_usd float8, read_usd float8, chars float8,
    cleared_chars float8, own_tokens float8, piece_tokens float8, other_tokens float8, cleared_tokens float8,
    shrink float8
)
language sql stable parallel safe
begin atomic
    with chained as (
        select
            context_key, cycle, position, at, prompt_tokens, pays, fresh_tokens, fresh_usd, read_usd,
            case
                when intake <> '' then intake
                else guessed_intake(starts_wake_up, lag(actions) over history)
            end as intake,
            lag(position) over history is null as opens,
            -- Here the prompt has also changed for reasons that no line shows.
            changed_setup or position - 1 is distinct from lag(position) over history as has_jumped,
            lag(prompt_tokens, 1, 0) over history as previous_tokens,
            lag(output_tokens, 1, 0) over history as logged_output,
            lag(estimated_output_tokens, 1, 0) over history as estimated_output
        from paying_steps(since, until, only_seat, only_branch, only_contexts)
        window history as (partition by context_key, cycle order by position)
        order by context_key, cycle, position
    ),
    -- Each `order by` keeps the planner from copying a step's expressions into each later use of them. It also says
    -- that the steps are still in order, so that they are not sorted again.
    measured as (
        select
            *,
            prompt_tokens - previous_tokens as growth,
            -- Most intakes are one line, and splitting each into rows would double the time.
            case
                when strpos(intake, E'\n') = 0 and not opens then greatest(split_part(intake, E'\t', 1)::integer, 0)
                else (
                    select coalesce(sum(chars), 0) from intake_pieces(intake)
                    where chars > 0 and not (opens and source = 'boot')
                )
            end as chars,
            case
                when strpos(E'\n' || intake, E'\n-') = 0 then 0
                else (select -sum(chars) from intake_pieces(intake) where chars < 0)
            end as cleared_chars
        from chained
        order by context_key, cycle, position
    ),
    -- An estimate of a placeholder count gives way where the growth leaves no room for it.
    guessed as (
        select
            *,
            least(tokens_in(chars), prompt_tokens) as likely_tokens,
            greatest(least(estimated_output, growth - tokens_in(chars)), logged_output) as output
        from measured
        order by context_key, cycle, position
    ),
    shared as (
        select
            *,
            case
                when has_jumped or cleared_chars > 0 or chars = 0 or growth <= output then likely_tokens
                else growth - output
            end as piece_tokens
        from guessed
        order by context_key, cycle, position
    ),
    fitted as (
        select
            *,
            least(
                output,
                prompt_tokens - piece_tokens,
                -- Clients drop old thinking, so output that the growth has no room for never stayed.
                case when cleared_chars = 0 then greatest(growth - piece_tokens, 0) end
            ) as own_tokens
        from shared
        order by context_key, cycle, position
    ),
    balanced as (
        select
            *,
            greatest(growth - own_tokens - piece_tokens, 0) as other_tokens,
            greatest(own_tokens + piece_tokens - growth, 0) as lost_tokens
        from fitted
    )
    select
        context_key, cycle, position, at, prompt_tokens, opens, intake, pays, fresh_tokens, fresh_usd, read_usd,
        chars, cleared_chars, own_tokens, piece_tokens, other_tokens,
        least(lost_tokens, tokens_in(cleared_chars)) as cleared_tokens,
        case
            when lost_tokens <= tokens_in(cleared_chars) or previous_tokens = 0 then 0
            else ln(greatest(1 - (lost_tokens - tokens_in(cleared_chars)) / previous_tokens, 1e-9))
        end as shrink
    from balanced
    order by context_key, cycle, position;
end;
