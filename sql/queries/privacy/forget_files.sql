-- A file's path can spell its folder, and its parser's state holds names. What is on disk will be read again.
with telling as (
    select unnest(project_names(%(folders)s)) as word, true as is_folder
    union
    select unnest(array[session_id, nullif(agent_id, '')]) as word, false as is_folder from forgotten
)

delete from transcript_file
where machine = %(machine)s and path in (
    select path
    from transcript_file
    cross join lateral unnest(
        string_to_array(path, '/') || regexp_split_to_array(path, '[/.]')
        || regexp_match(path, '([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})')
    ) as part (word)
    join telling using (word)
    where machine = %(machine)s and (is_folder or not private)
)
