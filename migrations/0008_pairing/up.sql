-- State: while anybody may join a match, its creator's rounded rating, by which quick match searches. A node of the first
-- release leaves the default, which is a new player's rating.
ALTER TABLE matches ADD open_rating smallint NOT NULL DEFAULT 1500;
UPDATE matches SET open_rating = round(rating) FROM standings WHERE open_terms IS NOT NULL AND account_id = creator;

DROP INDEX matches_by_terms;
CREATE INDEX matches_by_terms ON matches (open_terms, open_rating, listed_at, id) WHERE open_terms IS NOT NULL;

-- When the quiet hours or the vacation end that a notice was last held for.
ALTER TABLE outbox ADD held_until timestamptz;
