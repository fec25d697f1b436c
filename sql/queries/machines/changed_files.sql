-- The listed files that are new, have changed, or were read by an older parser, each with its read position.
select listed.n - 1 as index, {columns}
from rows from (string_to_table(%(paths)s, '//'), unnest(%(sizes)s::bigint[]), unnest(%(stamps)s::bigint[]))
    with ordinality as listed (path, size, stamp, n)
-- The limit keeps this a look-up by key, so files that were deleted long ago cost nothing.
left join lateral (
    select * from {positions} where machine = %(machine)s and path = listed.path limit 1
) as stored on true
where (stored.size, stored.stamp) is distinct from (listed.size, listed.stamp)
    or stored.parser_version < (%(versions)s::smallint[])[array_position(%(runtimes)s::text[], stored.runtime)]
    -- A worktree that was taken for private gets its names back once `work_repositories` names its repository.
    or (stored.private and right(stored.private_rules, length(%(work_digest)s::text)) <> %(work_digest)s)
