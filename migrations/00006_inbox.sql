-- +goose Up

CREATE TABLE inbox_events (
    item_id  bigint NOT NULL,
    id       bigserial,
    at       timestamptz NOT NULL,
    kind     text NOT NULL,
    actor_id bigint,
    detail   jsonb NOT NULL,
    PRIMARY KEY (item_id, id)
);
CALL make_append_only('inbox_events');

-- A projection of inbox_events.
CREATE TABLE inbox_items (
    id            bigserial PRIMARY KEY,
    order_id      bigint NOT NULL,
    stage         text NOT NULL,
    cause         text NOT NULL,
    reason        text NOT NULL,
    stalled_since timestamptz NOT NULL,
    opened_at     timestamptz NOT NULL,
    assignee_id   bigint,
    closed_at     timestamptz,
    outcome       text
);
CREATE UNIQUE INDEX inbox_items_open ON inbox_items (order_id) WHERE closed_at IS NULL;
