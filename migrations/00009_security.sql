-- +goose Up

-- What security must look at. Repeats join the alert of their group until it is resolved.
CREATE TABLE alerts (
    id              bigserial PRIMARY KEY,
    kind            text NOT NULL,
    severity        text NOT NULL CHECK (severity IN ('low', 'high', 'critical')),
    user_id         bigint NOT NULL,
    place           text NOT NULL, -- with kind and user, the group: a device, or else an address
    occurrences     integer NOT NULL,
    raised_at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_at         timestamptz NOT NULL DEFAULT clock_timestamp(),
    acknowledged_by bigint,
    resolved_at     timestamptz,
    verdict         text CHECK (verdict IN ('legitimate', 'intruder')),
    CHECK ((resolved_at IS NULL) = (verdict IS NULL))
);
CREATE UNIQUE INDEX alerts_group ON alerts (user_id, kind, place) WHERE resolved_at IS NULL;
CREATE INDEX alerts_open ON alerts (id) WHERE resolved_at IS NULL;
CREATE INDEX alerts_user ON alerts (user_id, id);
CALL make_permanent('alerts');

CREATE TABLE alert_occurrences (
    id         bigserial PRIMARY KEY,
    alert_id   bigint NOT NULL,
    at         timestamptz NOT NULL DEFAULT clock_timestamp(),
    kind       text NOT NULL,
    session_id bigint NOT NULL,
    journal_id bigint NOT NULL, -- 0: the session itself is the cause
    device     text NOT NULL,
    address    inet,
    detail     text NOT NULL, -- a message key
    UNIQUE (session_id, kind, journal_id)
);
CREATE INDEX alert_occurrences_alert ON alert_occurrences (alert_id, id);
CALL make_append_only('alert_occurrences');

-- One row for each write that must be undone, with the time of each step.
CREATE TABLE reactions (
    journal_id  bigint PRIMARY KEY,
    user_id     bigint NOT NULL,
    session_id  bigint NOT NULL,
    improper    boolean NOT NULL, -- false: security ordered it, so there is only the reversal to do
    written_at  timestamptz NOT NULL,
    decided_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    revoked_at  timestamptz,
    blocked_at  timestamptz,
    reversed_at timestamptz,
    alerted_at  timestamptz,
    next_try_at timestamptz DEFAULT clock_timestamp(), -- null: nothing more happens without a person
    failures    integer NOT NULL DEFAULT 0,
    failure     jsonb, -- why the last try failed
    closed_at   timestamptz, -- by hand
    closed_by   bigint,
    note        text NOT NULL DEFAULT '',
    CHECK (reversed_at IS NULL OR closed_at IS NULL)
);
CREATE INDEX reactions_unfinished ON reactions (user_id, written_at, journal_id) WHERE next_try_at IS NOT NULL;
CREATE INDEX reactions_pending ON reactions (journal_id) WHERE failure IS NOT NULL AND reversed_at IS NULL AND closed_at IS NULL;
CALL make_permanent('reactions');

-- For the console's searches.
CREATE INDEX journal_at ON journal (at);
CREATE INDEX journal_subject ON journal (upper(split_part(subject, ':', -1)), id);
CREATE INDEX journal_operation ON journal (operation, id) WHERE operation <> 'order.place';
CREATE INDEX sessions_opened ON sessions (opened_at);
CREATE INDEX sessions_tokens ON sessions (id) WHERE token_hash IS NOT NULL;
CREATE INDEX users_blocked ON users (id) WHERE blocked_at IS NOT NULL;
