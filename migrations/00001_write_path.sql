-- +goose Up

-- One row, written on first use. Its id keeps installations apart in a shared Redis and at partners.
CREATE TABLE installation (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id         uuid NOT NULL DEFAULT gen_random_uuid(),
    demo       boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is not allowed on %', TG_OP, TG_TABLE_NAME USING ERRCODE = 'insufficient_privilege';
END $$;
-- +goose StatementEnd

-- History only grows.
-- +goose StatementBegin
CREATE PROCEDURE make_append_only(history regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %s EXECUTE FUNCTION refuse_change()', history);
END $$;
-- +goose StatementEnd

-- History refers to these rows without foreign keys, which would lock a parent for every line written.
-- +goose StatementBegin
CREATE PROCEDURE make_permanent(parent regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TRIGGER permanent BEFORE DELETE OR TRUNCATE ON %s EXECUTE FUNCTION refuse_change()', parent);
END $$;
-- +goose StatementEnd

CREATE TABLE journal (
    id            bigserial PRIMARY KEY,
    at            timestamptz NOT NULL DEFAULT clock_timestamp(),
    actor_id      bigint, -- null: the system
    session_id    bigint,
    role_entry_id bigint, -- the row of role_history in force at the write
    operation     text NOT NULL,
    permission    text NOT NULL,
    subject       text NOT NULL,
    key           text,
    input_hash    bytea,
    prior         jsonb,
    result        jsonb NOT NULL,
    CHECK (num_nulls(actor_id, session_id, role_entry_id) IN (0, 3))
);
CREATE UNIQUE INDEX journal_key ON journal (key) WHERE key IS NOT NULL;
CREATE INDEX journal_actor ON journal (actor_id, id) WHERE actor_id IS NOT NULL;
CALL make_append_only('journal');

-- The detector's word on each journal entry that a person made.
CREATE TABLE verdicts (
    journal_id bigint PRIMARY KEY,
    at         timestamptz NOT NULL DEFAULT clock_timestamp(),
    proper     boolean NOT NULL
);
CREATE INDEX verdicts_improper ON verdicts (journal_id) WHERE NOT proper;
CALL make_append_only('verdicts');

CREATE TABLE outbox (
    work          text NOT NULL,
    subject_id    bigint NOT NULL,
    queued_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    due_at        timestamptz NOT NULL DEFAULT clock_timestamp(),
    claimed_by    text, -- the process that is calling an outside system about it
    claimed_at    timestamptz,
    failures      integer NOT NULL DEFAULT 0,
    failing_since timestamptz,
    last_error    text,
    PRIMARY KEY (work, subject_id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_cost_delay = 0,
    -- Giving space back takes a lock that stops every worker.
    vacuum_truncate = false);
CREATE INDEX outbox_due ON outbox (work, due_at);
CREATE INDEX outbox_begun ON outbox (work) WHERE claimed_by IS NOT NULL OR failing_since IS NOT NULL;

-- What the alert receiver is told.
CREATE TABLE notices (
    id   bigserial PRIMARY KEY,
    at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    type text NOT NULL,
    data jsonb NOT NULL
);
CALL make_append_only('notices');
