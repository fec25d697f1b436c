-- A large load leaves a span for each context. Joining a million of them would take 500 MB, so they become one.
with many as (
    delete from stale_span where (select true from stale_span offset 10000 limit 1) returning starts_at, ends_at
)
insert into stale_span (starts_at, ends_at)
select min(starts_at), max(ends_at) from many having count(*) > 0;
