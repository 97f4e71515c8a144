-- +goose Up

-- Every change of stock, reservations too.
CREATE TABLE stock_movements (
    warehouse_id bigint NOT NULL,
    product_id   bigint NOT NULL,
    id           bigserial,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    kind         text NOT NULL,
    on_hand      bigint NOT NULL, -- the change
    reserved     bigint NOT NULL, -- the change
    unshipped    bigint NOT NULL DEFAULT 0, -- the change
    order_id     bigint,
    journal_id   bigint, -- null: made by a stage
    note         text NOT NULL,
    PRIMARY KEY (warehouse_id, product_id, id)
);
CREATE INDEX stock_movements_order ON stock_movements (order_id) WHERE order_id IS NOT NULL AND on_hand <> 0;
CALL make_append_only('stock_movements');

-- A projection: the sums of the movements. Spare room in each page keeps its updates out of the index.
CREATE TABLE stock (
    warehouse_id bigint NOT NULL REFERENCES warehouses,
    product_id   bigint NOT NULL REFERENCES products,
    on_hand      bigint NOT NULL DEFAULT 0,
    reserved     bigint NOT NULL DEFAULT 0,
    unshipped    bigint NOT NULL DEFAULT 0, -- deducted from on_hand, but still in the building
    PRIMARY KEY (warehouse_id, product_id),
    CONSTRAINT stock_never_oversold CHECK (reserved BETWEEN 0 AND on_hand)
) WITH (fillfactor = 80);
