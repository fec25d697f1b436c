-- A reading of the weekly meter that someone typed. A null account is the only or default one.
create table typed_reading (
    id integer generated always as identity primary key,
    account text,
    at timestamptz not null,
    used_percent float8 not null,
    constraint typed_reading_is_a_percentage check (used_percent between 0 and 100)
);
create index typed_reading_by_time on typed_reading (at);

-- When a window's warning first fell due. That names the window, whose reset time can move.
create table allowance_warning (
    account text not null,
    due_at timestamptz not null,
    primary key (account, due_at)
);
