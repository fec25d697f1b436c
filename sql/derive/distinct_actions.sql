-- These comma-separated actions, each once and in order.
create or replace function distinct_actions(actions text) returns text
language sql immutable parallel safe
return (
    select coalesce(string_agg(distinct action collate "C", ',' order by action collate "C"), '')
    from string_to_table(actions, ',') as action
    where action <> ''
);
