-- One row per piece of one context, in the order in which they came in.
select cycle, position, at, context_tokens, is_new, source, name, detail, tokens
from content_pieces(%s, %s, only_contexts => array[%s::bigint])
where position is not null
order by cycle, position;
