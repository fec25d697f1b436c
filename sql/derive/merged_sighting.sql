-- One row: all the sightings of a step as one. Its context is the step's owner, which holds the original.
{# The usage comes whole from one sighting. This order picks it, as it does when a parser compares two lines. #}
{% set usage = [
    "output_tokens", "prompt_tokens", "input_tokens", "cache_read_tokens", "cache_write_tokens",
    "cache_write_1h_tokens", "searches", "fast", "us_only", "extra_calls", "model", "implicit_cache", "message_id",
] %}
{% set merged = {
    "context_key": "(array_agg(context_key order by remoteness, at, context_key))[1]",
    "step_key": "min(step_key)",
    "at": "min(at)",
    "remoteness": "min(remoteness)",
    "reply_chars": "max(reply_chars)",
    "output_chars": "max(output_chars)",
    "finished": "bool_or(finished)",
    "effort": "max(effort)",
    "version": "max(version)",
    "miss_reason": "max(miss_reason)",
    "actions": "distinct_actions(string_agg(actions, ',') filter (where is_newest_reading))",
    "intake": "(array_agg(intake order by intake = '', remoteness, parser_version desc, length(intake) desc, intake))[1]",
} %}
create or replace function merged_sighting(key bigint)
returns table ({{ sighting | declarations }})
language sql stable
begin atomic
    with greatest_usage as (
        select {{ usage | join(", ") }} from sighting
        where step_key = key
        order by {{ usage | join(" desc, ") }} desc
        limit 1
    ),

    -- A newer reading may know a program that an older one took for any shell command.
    copies as (
        select *, parser_version = max(parser_version) filter (where actions <> '') over () as is_newest_reading
        from sighting
        where step_key = key
    ),

    seen as (
        select
        {% for column in sighting if column.name not in usage %}
            {% if column.name in merged %}
            {{ merged[column.name] }}
            {% else %}
            -- A copy can be stamped with its own branch or login, so the original's value comes first, if it has one.
            (array_agg({{ column.name }} order by {{ column | is_unknown }}, remoteness, at, {{ column.name }}))[1]
            {% endif %}
            as {{ column.name }}{{ "," if not loop.last }}
        {% endfor %}
        from copies
    )

    select {{ sighting | names }}
    from seen
    cross join greatest_usage;
end;
