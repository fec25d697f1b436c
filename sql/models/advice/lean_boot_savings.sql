-- One row per heavy boot: what it would have saved at the size of the leanest seat's.
-- `pieces` holds the parts of those boots that can be compared with each other.
create or replace function lean_boot_savings(pieces jsonb)
returns table (context_key bigint, usd float8, tokens float8, leanest_seat text)
language sql immutable parallel safe
begin atomic
    with boot as (
        select
            context_key, seat, sum(tokens) as tokens, sum(cost_usd) as usd,
            coalesce(sum(tokens) filter (where name in ('system prompt', 'built-in tools')), 0) as built_in
        from jsonb_to_recordset(pieces) as (context_key bigint, seat text, name text, tokens float8, cost_usd float8)
        group by context_key, seat
    ),

    -- Medians keep one long first prompt from passing for a heavy boot.
    seat_boot as (
        select
            seat,
            percentile_cont(0.5) within group (order by tokens) as usual,
            percentile_cont(0.5) within group (order by built_in) as usual_built_in
        from boot
        group by seat
    ),

    -- Turning off servers, plugins or instructions cannot close a gap in what the client itself brings.
    leanest_peer as (
        select distinct on (own.seat) own.seat, own.usual, peer.seat as leanest_seat, peer.usual as leanest
        from seat_boot as own
        join seat_boot as peer on abs(own.usual_built_in - peer.usual_built_in) <= 0.2 * peer.usual
        order by own.seat, peer.usual, peer.seat
    )

    select
        context_key, usd * (least(tokens, usual) - leanest) / tokens as usd, least(tokens, usual) - leanest as tokens,
        leanest_seat
    from boot join leanest_peer using (seat)
    where least(tokens, usual) > 1.2 * leanest;
end;
