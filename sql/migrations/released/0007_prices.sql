-- A few models cost more at some times of day (UTC). Every other model has one row for the whole day.
alter table price
    add column from_time time not null default '00:00',
    add column until_time time not null default '24:00',
    add column all_day boolean generated always as (from_time = '00:00' and until_time = '24:00') stored,
    -- The provider and model in the price list, such as anthropic/claude-opus-4-8. Null for a team's own rates.
    add column listed_as text,
    drop constraint price_pkey,
    add primary key (model, fast, us_only, valid_from, min_prompt_tokens, from_time);

-- This release matches names to the list more strictly, and in more providers.
update model set looked_up = false;

-- The list that was fetched last, and how the last try went. It has one row, once the user has asked for a fetch.
create table price_list (
    is_the_one boolean primary key default true constraint price_list_has_one_row check (is_the_one),
    attempted_at timestamptz not null,
    error text,
    fetched_at timestamptz,
    -- The version of genai-prices that was installed then. After an upgrade, the installed list comes first.
    library_version text,
    providers bytea
);
