-- +goose Up

-- Each process that runs workers or may hold locks. While it lives it holds an advisory lock on its id, and beats.
CREATE TABLE processes (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name       text NOT NULL UNIQUE, -- also the application_name of its connections
    host       text NOT NULL,
    pid        integer NOT NULL,
    works      text[] NOT NULL,
    calls      text[] NOT NULL, -- the works for which it calls an outside system
    deadline   interval NOT NULL, -- its fixed stage deadline, or zero
    heartbeat  interval NOT NULL,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    beat_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    stopped_at timestamptz, -- it said goodbye
    lost_at    timestamptz -- a monitor gave it up
);

-- A sample of recent runs of each stage, from which its deadline is learned.
CREATE TABLE stage_runs (
    stage   text NOT NULL,
    partner boolean NOT NULL,
    late    boolean NOT NULL,
    at      timestamptz NOT NULL,
    took    interval NOT NULL
);
CREATE INDEX stage_runs_latest ON stage_runs (stage, partner, late, at);
