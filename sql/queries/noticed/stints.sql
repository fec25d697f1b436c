-- One row per stint, with its context's labels. The row that holds a context's first step also describes its boot.
with family as materialized (select model, has_old_tokenizer(model) as old_tokenizer from model)

select
    c.seat, c.runtime,
    case when c.is_subagent then c.agent_type else '' end as agent_type,
    -- Boots are alike only within a repository, and among models that count the same tokens for a text.
    hashtext(concat(r.repository, m.old_tokenizer)) as place,
    m.old_tokenizer,
    hashtext(c.project) as folder,
    c.session_id, c.started_at, s.context_key, s.cycle, s.model, s.effort, s.version, s.fast, s.hour_cache,
    s.at, s.last_at, s.steps, s.wake_ups, s.finished_steps, s.output_tokens, s.context_tokens, s.missed_tokens,
    s.least_tokens, s.most_tokens, s.large_tools, s.large_tokens,
    -- The first prompt is no part of the boot, and may be a long one. Prose has more characters to a token than code.
    case when s.first_intake is not null then
        c.likely_boot_tokens - round(pieces.prompt_chars / case when m.old_tokenizer then 4 else 3 end)::integer
    end as boot_tokens,
    coalesce(c.boot_read_tokens, 0) as boot_read_tokens,
    pieces.instruction_tokens,
    pieces.servers
from step_stints(%(since)s, %(until)s, %(seats)s::text[]) as s
left join family as m on m.model = s.model
join context as c on c.context_key = s.context_key and c.ended_at >= %(since)s and c.started_at < %(until)s
left join project_repository as r on (r.machine, r.project, r.remote) = (c.machine, c.project, coalesce(c.remote, ''))
cross join lateral (
    select
        coalesce(sum(chars) filter (where source <> 'boot'), 0) as prompt_chars,
        coalesce(tokens_in(sum(chars) filter (where name in ('project instructions', 'hooks'))), 0) as instruction_tokens,
        -- Null where the client did not list the parts of the boot.
        case when bool_or(source = 'boot') then
            coalesce(string_agg(name, ', ' order by name) filter (where source = 'boot' and detail = 'MCP server'), '')
        end as servers
    from intake_pieces(s.first_intake)
) as pieces
where c.agent_type not in ('compaction', 'warmup')
order by s.at, s.context_key;
