-- One row per prompt of the batch that came from a timer, though it seems to be a person's. A timer's prompts have one
-- length and come at even intervals. Three show that if they keep close time and are longer than a "continue".
-- Otherwise it takes five.
create or replace view batch_timer_prompt as
with gaps as (
    select
        batch.context_key, batch.after, prompts.at, prompts.chars,
        date_part('epoch', at - lag(at) over (partition by context_key, chars order by at)) as gap
    from batch_context as batch
    cross join lateral (
        select distinct at, chars from event
        where context_key = batch.context_key and at > batch.after - longest_rhythm() and kind = 'human' and chars >= 4
    ) as prompts
),

runs as (
    select
        *,
        chars >= 10 and count(gap) over two = 2 and is_even(min(gap) over two, max(gap) over two, 0.03) as ends_three,
        count(gap) over four = 4 and is_even(min(gap) over four, max(gap) over four, 0.1) as ends_five
    from gaps
    window
        two as (partition by context_key, chars order by at rows 1 preceding),
        four as (partition by context_key, chars order by at rows 3 preceding)
),

judged as (
    select
        *,
        bool_or(ends_three) over (alike rows between current row and 2 following)
            or bool_or(ends_five) over (alike rows between current row and 4 following) as is_timer
    from runs
    window alike as (partition by context_key, chars order by at)
)

select distinct context_key, at, is_timer from judged where is_timer and at > after;
