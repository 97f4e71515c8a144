-- +goose Up

-- A job keeps counters, and the detail of rejected rows only.
CREATE TABLE import_jobs (
    id              bigserial PRIMARY KEY,
    kind            text NOT NULL,
    name            text NOT NULL,
    actor_id        integer REFERENCES users, -- null: the command line
    started_at      timestamptz NOT NULL DEFAULT now(),
    rows            integer NOT NULL,
    chunks          integer NOT NULL DEFAULT 0,
    applied         integer NOT NULL DEFAULT 0,
    already_applied integer NOT NULL DEFAULT 0,
    rejected        integer NOT NULL DEFAULT 0,
    CHECK (applied + already_applied + rejected <= rows)
);

CREATE TABLE import_rejections (
    job_id     bigint NOT NULL REFERENCES import_jobs,
    row_number integer NOT NULL,
    reason     jsonb NOT NULL, -- a model.Error, so that each reader gets their own language
    PRIMARY KEY (job_id, row_number)
);
