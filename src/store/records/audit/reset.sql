-- Takes the derived tables back to before the first match.
DELETE FROM seats;
DELETE FROM reversals;
DELETE FROM rivalries;
DELETE FROM standings;
INSERT INTO standings (account_id) SELECT id FROM accounts;
DELETE FROM server_totals;
INSERT INTO server_totals DEFAULT VALUES;
UPDATE fixtures SET winner = NULL, spread = NULL, over_par = NULL;

-- A log that has lost its row gets a placeholder, which the replay fills in. Its clock is checked at once.
INSERT INTO matches (id, revision, check_at, version, status, listed_at, creator, private, rated, bots)
SELECT match_id, 0, at, 0, '', at, match_id, false, false, false
FROM events WHERE version = 1 AND NOT EXISTS (SELECT FROM matches WHERE id = match_id)
    AND match_id NOT IN (SELECT match_id FROM set_aside);

-- From here on, rows are found by key. Plans that are made while the tables are empty must still use the indexes.
SET LOCAL enable_seqscan = off;
