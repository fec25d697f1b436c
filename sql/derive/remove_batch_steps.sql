-- Removes the steps that the batch will write again.
create or replace function remove_batch_steps() returns void
language sql
begin atomic
    delete from step_tally
    using batch_context as batch
    where step_tally.context_key = batch.context_key and batch.after = '-infinity';

    with removed as (
        delete from step
        using batch_context as batch
        where step.context_key = batch.context_key and step.at > batch.after
        returning step.context_key, step.at, step.part
    ),
    summed as (
        select context_key, count(*) filter (where part = 0) as steps, min(at) as first_at, max(at) as last_at
        from removed
        group by context_key
    ),
    untallied as (
        update step_tally set steps = step_tally.steps - summed.steps
        from summed
        where step_tally.context_key = summed.context_key
    )
    insert into stale_span (starts_at, ends_at) select first_at, last_at from summed;
end;
