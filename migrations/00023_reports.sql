-- +goose Up

-- A line that there wasn't stock for, in an order that was refused. The keys drop a repeated attempt.
CREATE TABLE shortages (
    day          date NOT NULL, -- the warehouse's local day
    shop_id      bigint NOT NULL,
    product_id   bigint NOT NULL,
    units        bigint NOT NULL CHECK (units > 0), -- asked for
    net          bigint NOT NULL, -- of those units
    day_ends     timestamptz NOT NULL,
    warehouse_id bigint NOT NULL,
    vendor_id    bigint NOT NULL, -- 0: none
    drawn_id     bigint NOT NULL, -- the id that the order would have had: higher ones came later
    amends_id    bigint NOT NULL, -- the order that it would have replaced, or 0
    request      text, -- its idempotency key
    PRIMARY KEY (day, shop_id, product_id, units),
    UNIQUE (shop_id, product_id, units, request)
);
CALL make_append_only('shortages');

-- A projection of order_events and shortages: what a warehouse sold in a day or a month. See store/internal/rollup.
CREATE TABLE rollups (
    vendor_id    bigint NOT NULL, -- 0: everyone's sales
    warehouse_id bigint NOT NULL,
    products     boolean NOT NULL,
    monthly      boolean NOT NULL,
    start        date NOT NULL,
    block        bigint NOT NULL,
    cells        bytea NOT NULL,
    PRIMARY KEY (vendor_id, warehouse_id, products, monthly, start, block)
) WITH (fillfactor = 80, toast_tuple_target = 8160);

-- How much of history is in rollups. Its one row is also their lock.
CREATE TABLE rollup_position (
    only_row         boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    xid              xid8 NOT NULL DEFAULT '0',
    event_id         bigint NOT NULL DEFAULT 0,
    shortages_before date NOT NULL DEFAULT '2000-01-01',
    zones            jsonb NOT NULL DEFAULT '{}' -- by warehouse: the time zone that its days were cut in
);
INSERT INTO rollup_position DEFAULT VALUES;

-- These find a day's rows, and cost an order no index entry.
CREATE INDEX orders_by_time ON orders USING brin (placed_at) WITH (pages_per_range = 32, autosummarize = on);
CREATE INDEX documents_by_time ON documents USING brin (issued_at) WITH (pages_per_range = 32, autosummarize = on);

CREATE TABLE reconciliations (
    id           bigserial PRIMARY KEY,
    warehouse_id bigint NOT NULL,
    day          date NOT NULL,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    asked_by     text NOT NULL, -- a name; empty: the daily run
    counts       jsonb NOT NULL,
    differences  jsonb NOT NULL
);
CREATE UNIQUE INDEX reconciliations_daily ON reconciliations (warehouse_id, day) WHERE asked_by = '';
CREATE INDEX reconciliations_day ON reconciliations (day, warehouse_id, id);
CREATE INDEX reconciliations_differing ON reconciliations (at) WHERE differences <> '[]';
CALL make_append_only('reconciliations');
