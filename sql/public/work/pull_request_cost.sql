-- One row per pull request in all history.
create or replace view pull_request_cost as
select * from pull_requests('-infinity', 'infinity');
