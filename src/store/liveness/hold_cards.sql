-- Keeps the cards whose sender is on turn at the version that they are meant for. Of a card that was sent
-- more than once, the first arrival stays.
INSERT INTO held_cards (match_id, version, card, arrived_at, key_hash, request_hash)
SELECT sent.match_id, m.version, card, arrived_at, key_hash, request_hash
FROM unnest($match_ids::uuid[], $accounts::uuid[], $versions::integer[], $cards::text[], $arrivals::timestamptz[],
            $keys::bigint[], $requests::bigint[])
    AS sent (match_id, account_id, version, card, arrived_at, key_hash, request_hash)
JOIN matches m ON m.id = sent.match_id
WHERE account_id = CASE m.turn WHEN 0 THEN m.creator WHEN 1 THEN m.opponent END
    AND m.version = coalesce(sent.version, m.version)
    -- A request that names no version may have played its card by now, and must not play it again in the next hand.
    -- An event that is far ahead of the last beat is an earlier one, from before the clock was set back.
    AND (sent.version IS NOT NULL OR NOT EXISTS (
        SELECT FROM events WHERE match_id = m.id AND kind = 'played' AND data ->> 'card' = card
            AND at BETWEEN arrived_at AND greatest(arrived_at, (SELECT at FROM heartbeat)) + interval '10 seconds'
    ))
ORDER BY 1, 2, 3, 4
ON CONFLICT DO NOTHING
