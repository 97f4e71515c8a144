-- +goose Up

-- What a person wrote in the stock book: a receipt, an adjustment, a transfer, a count, or the reversal of one.
CREATE TABLE stock_entries (
    id             bigserial PRIMARY KEY,
    journal_id     bigint NOT NULL UNIQUE, -- also that of its movements
    at             timestamptz NOT NULL DEFAULT clock_timestamp(),
    kind           text NOT NULL CHECK (kind IN ('received', 'adjusted', 'transferred', 'counted', 'reversed')),
    warehouse_id   bigint NOT NULL,
    destination_id bigint, -- of a transfer
    actor_id       bigint, -- null: the system
    note           text NOT NULL,
    reverses_id    bigint UNIQUE REFERENCES stock_entries,
    CHECK ((kind = 'reversed') = (reverses_id IS NOT NULL))
);
CREATE INDEX stock_entries_warehouse ON stock_entries (warehouse_id, id);
CREATE INDEX stock_entries_destination ON stock_entries (destination_id, id) WHERE destination_id IS NOT NULL;
CALL make_append_only('stock_entries');

CREATE TABLE stock_entry_lines (
    entry_id     bigint NOT NULL REFERENCES stock_entries,
    position     integer NOT NULL,
    warehouse_id bigint NOT NULL,
    product_id   bigint NOT NULL,
    delta        bigint NOT NULL,
    counted      bigint, -- what a count found on the shelf
    PRIMARY KEY (entry_id, position)
);
CALL make_append_only('stock_entry_lines');

-- A product is low once no more than this is available. With no row, it is zero.
CREATE TABLE stock_minimums (
    warehouse_id bigint NOT NULL REFERENCES warehouses,
    product_id   bigint NOT NULL REFERENCES products,
    minimum      bigint NOT NULL CHECK (minimum >= 0),
    version      bigint NOT NULL,
    PRIMARY KEY (warehouse_id, product_id)
);

CREATE TABLE returns (
    id           bigserial PRIMARY KEY,
    order_id     bigint NOT NULL,
    warehouse_id bigint NOT NULL,
    credit_note  text NOT NULL UNIQUE,
    journal_id   bigint NOT NULL,
    actor_id     bigint, -- null: the system
    at           timestamptz NOT NULL
);
CREATE INDEX returns_order ON returns (order_id);
CREATE INDEX returns_warehouse ON returns (warehouse_id, id);
CALL make_append_only('returns');

CREATE TABLE return_lines (
    return_id   bigint NOT NULL REFERENCES returns,
    position    integer NOT NULL,
    product_id  bigint NOT NULL,
    units       bigint NOT NULL CHECK (units > 0),
    written_off boolean NOT NULL,
    reason      text NOT NULL,
    PRIMARY KEY (return_id, position)
);
CALL make_append_only('return_lines');
