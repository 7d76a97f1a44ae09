-- Applies many changes. `unnest` is in select lists because there it streams, while in FROM it would be materialised.
WITH locked AS (
    SELECT * FROM (
        SELECT unnest($ids::uuid[]) AS id, unnest($base_revisions::bigint[]) AS base_revision,
               unnest($revisions::bigint[]) AS revision, unnest($versions::integer[]) AS version,
               unnest($turns::smallint[]) AS turn, unnest($checks::timestamptz[]) AS check_at,
               unnest($floors::timestamptz[]) AS deadline_floor,
               -- The metadata is null unless it changes. A plan may be null either way, so auto_play_0 tells for all of it.
               unnest($auto_play_0::boolean[]) AS auto_play_0, unnest($auto_play_1::boolean[]) AS auto_play_1,
               unnest($plans_0::jsonb[]) AS plan_0, unnest($plans_1::jsonb[]) AS plan_1,
               unnest($rematch_ids::uuid[]) AS rematch_id,
               -- These are null unless the status changes, so a move changes no indexed column and is a HOT update.
               unnest($statuses::text[]) AS status, unnest($listed_at::timestamptz[]) AS listed_at,
               unnest($opponent_ids::uuid[]) AS opponent, unnest($reasons::text[]) AS reason
    ) AS change CROSS JOIN LATERAL (
        -- The compare-and-swap. It skips a row that another transaction has locked, so that one match cannot stall a batch.
        SELECT ctid AS place FROM matches WHERE id = change.id AND revision = base_revision FOR NO KEY UPDATE SKIP LOCKED
    ) AS found
    WHERE (SELECT clock_timestamp() > $not_after) IS NOT TRUE
), updated AS (
    UPDATE matches m
    SET revision = new.revision, version = new.version, turn = new.turn, deadline_floor = new.deadline_floor,
        auto_play = CASE WHEN auto_play_0 IS NULL THEN m.auto_play ELSE ARRAY[auto_play_0, auto_play_1] END,
        creator_plan = CASE WHEN auto_play_0 IS NULL THEN m.creator_plan ELSE plan_0 END,
        joiner_plan = CASE WHEN auto_play_0 IS NULL THEN m.joiner_plan ELSE plan_1 END,
        rematch_id = coalesce(new.rematch_id, m.rematch_id),
        status = coalesce(new.status, m.status),
        listed_at = coalesce(new.listed_at, m.listed_at),
        opponent = coalesce(new.opponent, m.opponent),
        reason = coalesce(new.reason, m.reason),
        open_terms = CASE WHEN new.status IS NULL THEN m.open_terms END,
        check_at = CASE WHEN new.status IS NULL THEN least(m.check_at, new.check_at) ELSE new.check_at END
    -- Finding the row again by its ctid saves an index lookup. A ctid is unique only within one partition of a table.
    FROM locked AS new WHERE m.ctid = new.place AND (m.id = new.id) IS TRUE
    RETURNING m.id, m.revision
), logged AS (
    $insert_events WHERE match_id = ANY(ARRAY(SELECT id FROM updated))
), queued AS (
    $enqueue WHERE match_id = ANY(ARRAY(SELECT id FROM updated))
)
SELECT revision FROM updated
