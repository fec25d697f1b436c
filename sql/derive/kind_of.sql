-- The kind of a step that took these comma-separated actions.
create or replace function kind_of(actions text) returns text
language sql stable parallel safe
return case when actions = '' then 'answer' else coalesce(
    (
        select known.kind
        from string_to_table(actions, ',') as taken (name)
        cross join lateral (
            (select kind, rank from action_kind where action = taken.name collate "default")
            union all
            (select kind, rank from action_kind where taken.name like pattern order by length(pattern) desc)
            limit 1
        ) as known
        order by known.rank
        limit 1
    ),
    'other'
) end;
