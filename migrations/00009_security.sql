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
