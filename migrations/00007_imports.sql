-- +goose Up

-- A job keeps counters, and the detail of rejected rows only. Until it is confirmed they are those of a dry run.
CREATE TABLE import_jobs (
    id              bigserial PRIMARY KEY,
    kind            text NOT NULL,
    name            text NOT NULL,
    actor_id        integer REFERENCES users, -- null: the command line
    session_id      bigint,
    created_at      timestamptz NOT NULL DEFAULT now(),
    state           text NOT NULL CHECK (state IN ('mapping', 'checking', 'checked', 'importing', 'stopped', 'done')),
    failure         jsonb, -- the model.Error that stopped it
    -- Raised by whoever takes the job over, so that an earlier worker can count nothing more.
    pass            integer NOT NULL DEFAULT 1,
    confirmed_at    timestamptz,
    headings        jsonb,
    mapping         jsonb,
    preview         jsonb,
    rows            integer NOT NULL,
    chunks          integer NOT NULL DEFAULT 0,
    applied         integer NOT NULL DEFAULT 0,
    already_applied integer NOT NULL DEFAULT 0,
    rejected        integer NOT NULL DEFAULT 0,
    CHECK (applied + already_applied + rejected <= rows)
);
CREATE INDEX import_jobs_actor ON import_jobs (actor_id, id);

-- An upload is kept here, so that any machine can work on it.
CREATE TABLE import_files (
    job_id     bigint PRIMARY KEY REFERENCES import_jobs ON DELETE CASCADE,
    content    bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE import_rejections (
    job_id     bigint NOT NULL REFERENCES import_jobs ON DELETE CASCADE,
    row_number integer NOT NULL,
    reason     jsonb NOT NULL, -- a model.Error, so that each reader gets their own language
    PRIMARY KEY (job_id, row_number)
);
