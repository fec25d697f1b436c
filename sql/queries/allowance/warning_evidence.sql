-- One row that changes with every new step, reading and price that a warning could rest on. It reads no steps.
-- A window lasts a week, so what is older than eight days cannot bring a new warning by itself.
select
    (select max(at) from step where at < %(now)s) as last_step_at,
    exists (select from step where at = %(now)s) as has_a_step_right_now,
    (select sum(steps) from context where ended_at >= %(since)s) as steps,
    (select count(*) from meter_sighting where at between %(since)s and %(now)s) as meter_sightings,
    (select sum(id) from typed_reading where at <= %(now)s) as typed_readings,
    (select sum((input_rate + cache_read_rate + output_rate)::numeric) from price) as prices;
