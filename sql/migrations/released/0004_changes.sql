-- What the team changed about how its agents work. With no seat, the change is to the whole team.
create table change (
    id integer generated always as identity primary key,
    at timestamptz not null,
    text text not null,
    seat text collate "C",
    logged_at timestamptz not null,
    -- Where the issued reports ended when it was logged. None of those can have followed it up.
    reported_to timestamptz,
    constraint change_has_a_text check (text <> ''),
    constraint change_is_logged_once unique nulls not distinct (at, text, seat)
);
