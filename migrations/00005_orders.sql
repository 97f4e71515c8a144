-- +goose Up

-- An order as it was confirmed. What happens to it afterwards is in order_events.
CREATE TABLE orders (
    id           bigserial PRIMARY KEY,
    shop_id      bigint NOT NULL,
    warehouse_id bigint NOT NULL,
    vendor_id    bigint, -- whose sale it is
    placed_by    bigint, -- null: the system
    placed_at    timestamptz NOT NULL,
    -- The write and the session that must be cleared before logistics hears of the order.
    journal_id   bigint NOT NULL,
    session_id   bigint,
    replaces_id  bigint,
    reference    text NOT NULL,
    currency     text NOT NULL,
    net          bigint NOT NULL CHECK (net >= 0),
    tax          bigint NOT NULL CHECK (tax >= 0),
    terms_days   integer NOT NULL
);
CREATE INDEX orders_shop ON orders (shop_id, id);
CREATE INDEX orders_warehouse ON orders (warehouse_id, id);
CREATE INDEX orders_vendor ON orders (vendor_id, id) WHERE vendor_id IS NOT NULL;
CREATE INDEX orders_reference ON orders (reference) WHERE reference <> '';
CREATE UNIQUE INDEX orders_replaced_once ON orders (replaces_id) WHERE replaces_id IS NOT NULL;
CALL make_append_only('orders');

CREATE TABLE order_lines (
    order_id       bigint NOT NULL,
    product_id     bigint NOT NULL,
    position       integer NOT NULL,
    units          bigint NOT NULL CHECK (units > 0),
    units_per_case integer NOT NULL,
    price          bigint NOT NULL,
    tax_rate       integer NOT NULL,
    discount       integer NOT NULL DEFAULT 0, -- in hundredths of a percent, like tax_rate
    sku            text NOT NULL,
    name           text NOT NULL,
    PRIMARY KEY (order_id, product_id)
);
CALL make_append_only('order_lines');

-- A line's amount after its discount and before tax, rounded half up.
CREATE FUNCTION line_net(units bigint, price bigint, discount integer) RETURNS bigint IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN discount = 0 THEN units * price ELSE round(0.0001 * units * price * (10000 - discount))::bigint END;

CREATE TABLE order_events (
    order_id bigint NOT NULL,
    id       bigserial,
    xid      xid8 NOT NULL DEFAULT pg_current_xact_id(), -- Ids become visible out of order, so the feed follows this.
    at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    kind     text NOT NULL,
    stage    text NOT NULL,
    attempt  integer NOT NULL,
    actor_id bigint,
    detail   jsonb,
    PRIMARY KEY (order_id, id)
);
CREATE INDEX order_events_feed ON order_events (xid, id);
-- The receipt: whichever attempt commits it first is the only one whose effect stays.
CREATE UNIQUE INDEX order_events_receipt ON order_events (order_id, stage) WHERE kind = 'stage_done';
CREATE UNIQUE INDEX order_events_signal ON order_events (order_id, stage, attempt) WHERE kind = 'stalled';
CALL make_append_only('order_events');

-- A projection of order_events. Its row is also the order's lock.
CREATE TABLE order_states (
    order_id bigint PRIMARY KEY,
    status   text NOT NULL CHECK (status IN ('preparing', 'in_review', 'ready', 'shipped', 'delivered', 'returned', 'cancelled')),
    stage    text NOT NULL CHECK (stage IN ('invoicing', 'stock', 'dispatch', 'handover')) -- the first one not finished
) WITH (fillfactor = 80);
CREATE INDEX order_states_status ON order_states (status, order_id);

CREATE TABLE documents (
    number       text PRIMARY KEY,
    kind         text NOT NULL CHECK (kind IN ('invoice', 'credit_note', 'dispatch_order')),
    warehouse_id bigint NOT NULL,
    serial       bigint NOT NULL,
    order_id     bigint NOT NULL,
    issued_at    timestamptz NOT NULL,
    date         date NOT NULL, -- the warehouse's local day
    due          date NOT NULL,
    net          bigint NOT NULL,
    tax          bigint NOT NULL,
    reference    text NOT NULL -- a partner's; an invoice without one is not fiscal
);
CREATE INDEX documents_order ON documents (order_id);
CALL make_append_only('documents');

-- A projection of documents. Unlike a sequence it rolls back, so numbers have no gaps.
CREATE TABLE document_series (
    warehouse_id bigint NOT NULL,
    kind         text NOT NULL,
    last         bigint NOT NULL,
    PRIMARY KEY (warehouse_id, kind)
) WITH (fillfactor = 20);

-- A cart is a draft: it reserves nothing and is not journalled.
CREATE TABLE carts (
    id        bigserial PRIMARY KEY,
    user_id   integer NOT NULL REFERENCES users,
    shop_id   bigint NOT NULL REFERENCES shops,
    amends_id bigint NOT NULL, -- the order that it will replace, or 0
    token     uuid NOT NULL DEFAULT gen_random_uuid(), -- the idempotency key of its next confirmation
    UNIQUE (user_id, shop_id, amends_id)
);

CREATE TABLE cart_lines (
    cart_id    bigint NOT NULL REFERENCES carts ON DELETE CASCADE,
    product_id bigint NOT NULL REFERENCES products,
    position   bigserial,
    cases      bigint NOT NULL CHECK (cases >= 0),
    units      bigint NOT NULL CHECK (units >= 0),
    PRIMARY KEY (cart_id, product_id)
);

-- What can be ordered in each country, and at what price.
CREATE VIEW offers AS
SELECT p.id AS product_id, p.key, p.sku, p.name, p.units_per_case, r.country, r.price, coalesce(r.tax_rate, c.tax_rate) AS tax_rate
FROM products p JOIN prices r ON r.product_id = p.id JOIN countries c ON c.code = r.country;
