-- One row per billed call in all history.
create or replace view charge as
select * from charges('-infinity', 'infinity');
