-- Stores the rows of one sent_ table that are not stored already.
insert into {table} ({columns})
select {columns} from {sent}
except
select {columns} from {table} where ({key}) in (select {key} from {sent})
