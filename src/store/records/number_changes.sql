WITH counter AS (
    -- This lock serialises the nodes, so sequences follow the order of commits. A single statement holds it only while
    -- Postgres works, whatever happens to its node.
    SELECT sequence FROM feed_counter WHERE EXISTS (SELECT FROM unnumbered_changes) FOR NO KEY UPDATE
), taken AS (
    DELETE FROM unnumbered_changes USING counter
    WHERE id = ANY(ARRAY(SELECT id FROM unnumbered_changes ORDER BY id LIMIT $limit))
    RETURNING unnumbered_changes.*, counter.sequence AS last
), numbered AS (
    -- The time is put on the node's clock, which is not the database's in a sandbox.
    INSERT INTO feed (sequence, kind, subject, is_private, at)
    SELECT last + row_number() OVER (ORDER BY id), kind, subject, is_private, at + ($now::timestamptz - statement_timestamp())
    FROM taken
    RETURNING sequence
), counted AS (
    UPDATE feed_counter SET sequence = (SELECT max(sequence) FROM numbered) WHERE EXISTS (SELECT FROM numbered)
)
SELECT count(*) AS count, coalesce(max(sequence), (SELECT sequence FROM feed_counter)) AS last FROM numbered
