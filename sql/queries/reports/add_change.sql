-- Logs a change and returns its id. The same change logged again keeps the id that it has.
insert into change (at, text, seat, logged_at, reported_to)
values (%(at)s, %(text)s, %(seat)s, %(logged_at)s, (select max(ends_at) from issued_report))
on conflict on constraint change_is_logged_once do update set text = excluded.text
returning id;
