-- The peers' bare chain: the same effects as Surtido's, with no permissions, history or foreign keys.
CREATE TABLE stock (
  warehouse int, product int, on_hand bigint NOT NULL, reserved bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (warehouse, product), CHECK (reserved BETWEEN 0 AND on_hand)
) WITH (fillfactor = 80);
CREATE TABLE counters (warehouse int PRIMARY KEY, last bigint NOT NULL DEFAULT 0);
CREATE TABLE orders (
  id bigint PRIMARY KEY, warehouse int NOT NULL, total bigint NOT NULL,
  status text NOT NULL DEFAULT 'placed', placed_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE order_lines (order_id bigint, warehouse int NOT NULL, product int, units int NOT NULL, PRIMARY KEY (order_id, product));
CREATE TABLE journal (id bigserial PRIMARY KEY, order_id bigint NOT NULL, body jsonb NOT NULL);
CREATE TABLE receipts (order_id bigint, stage int, PRIMARY KEY (order_id, stage));

-- order_id is not unique in these two, so that verifying can see a double effect.
CREATE TABLE invoices (warehouse int, number bigint, order_id bigint NOT NULL, total bigint NOT NULL, PRIMARY KEY (warehouse, number));
CREATE TABLE dispatch_orders (id bigserial PRIMARY KEY, order_id bigint NOT NULL, warehouse int NOT NULL);
