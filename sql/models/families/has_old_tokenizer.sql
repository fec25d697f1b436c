-- Claude models before 4.7 count fewer tokens for the same text than later ones do.
create or replace function has_old_tokenizer(model text) returns boolean
language sql immutable parallel safe
return model ~ 'claude-3|(opus|sonnet|haiku)-4(-[0156]\M|-20)';
