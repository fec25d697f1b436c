-- One row per step in all history.
create or replace view step_cost as
select * from step_costs('-infinity', 'infinity');
