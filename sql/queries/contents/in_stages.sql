-- One row per context, stage and kind of piece, in the order of the stages. A stage is a run of steps in one cycle. The
-- period's steps of a context make about so many `stages`, and those before the period make stage 0. A call that is
-- no step has no stage. `at` and `context_tokens` are those of the stage's last step.
with piece as (
    select
        *,
        case
            when position is null then null
            when not is_new then 0
            else dense_rank() over (partition by context_key, position is null, is_new order by cycle, position)
        end as step_number
    from content_pieces(%(since)s, %(until)s, only_contexts => %(contexts)s::bigint[])
),

staged as (
    select
        *,
        ceil(step_number * %(stages)s::float8 / greatest(max(step_number) over (partition by context_key), 1)) as stage
    from piece
),

summed as (
    select
        context_key, cycle, stage, source, name, detail,
        max(at) as at,
        max(array[position, context_tokens]) as last_step,
        sum(tokens) as tokens,
        sum(cost_usd) as cost_usd
    from staged
    group by context_key, cycle, stage, source, name, detail
)

select
    context_key, cycle, stage, source, name, detail, tokens, cost_usd,
    max(at) over steps as at,
    (max(last_step) over steps)[2] as context_tokens
from summed
window steps as (partition by context_key, cycle, stage)
order by context_key, cycle, stage;
