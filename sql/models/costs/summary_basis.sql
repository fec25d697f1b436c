-- One row: what the summaries rest on besides the steps, and whether any steps have changed.
create or replace view summary_basis as
select
    exists (select from stale_span) as has_stale_spans,
    team_zone() as zone,
    (select count(*) from work_event where pull_request is not null) as pull_request_events,
    (
        select coalesce(jsonb_object_agg(model, digest), '{}')
        from (
            select model, md5(string_agg(price::text, '' order by price::text collate "C")) as digest
            from price
            group by model
        ) as by_model
    ) as prices;
