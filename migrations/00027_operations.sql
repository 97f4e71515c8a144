-- +goose Up

-- A migration that older code can't safely run against sets this to the last migration of the oldest release that can.
CREATE TABLE schema_compatibility (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    oldest_code bigint NOT NULL
);
INSERT INTO schema_compatibility (oldest_code) VALUES (1);

-- Transaction ids belong to one cluster, and a new one counts from the start. So what is stored is a position: the id
-- plus an offset. The offset lives in this body, which the planner inlines, so that an event costs no lookup.
CREATE FUNCTION feed_position(id xid8) RETURNS xid8 IMMUTABLE PARALLEL SAFE RETURN id;
ALTER TABLE order_events ALTER xid SET DEFAULT feed_position(pg_current_xact_id());

-- Every event before this position is visible, or never will be.
CREATE FUNCTION feed_horizon() RETURNS xid8 STABLE RETURN feed_position(pg_snapshot_xmin(pg_current_snapshot()));

-- Readers may hold cursors from after the backup. The clock, in microseconds, has outrun any cluster's transactions.
-- +goose StatementBegin
CREATE PROCEDURE advance_feed() LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION feed_position(id xid8) RETURNS xid8 IMMUTABLE PARALLEL SAFE RETURN (id::text::bigint + %s)::text::xid8',
        greatest((SELECT max(xid)::text::bigint + 1 FROM order_events), (extract(epoch FROM clock_timestamp()) * 1e6)::bigint)
            - pg_snapshot_xmin(pg_current_snapshot())::text::bigint);
END $$;
-- +goose StatementEnd

-- The last step of a restore, in its transaction.
-- +goose StatementBegin
CREATE PROCEDURE finish_restore() LANGUAGE plpgsql AS $$
BEGIN
    CALL advance_feed();
    -- Partners, API clients and Redis remember ids that were drawn after the backup, and would mistake a new row for that one.
    PERFORM setval(ids, nextval(ids) + 1000000)
    FROM unnest(ARRAY[
        'orders_id_seq', 'order_events_id_seq', 'credit_entries_id_seq', 'reconciliations_id_seq',
        'notices_id_seq', 'alerts_id_seq', 'journal_id_seq', 'sessions_id_seq']::regclass[]) ids;
    DELETE FROM processes;
    UPDATE outbox SET due_at = queued_at, claimed_by = NULL, claimed_at = NULL WHERE claimed_by IS NOT NULL;
END $$;
-- +goose StatementEnd
