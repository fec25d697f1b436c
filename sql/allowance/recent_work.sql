-- Says whether there are new steps without reading them: how many steps the contexts since a time hold,
-- and when the last step before now was.
select
    (select coalesce(sum(steps), 0) from context where ended_at >= %(since)s) as steps,
    (select max(at) from step where at < %(now)s) as last_step_at;
