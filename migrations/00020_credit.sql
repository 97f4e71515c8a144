-- +goose Up

-- What changes a shop's account, other than an invoice.
CREATE TABLE credit_entries (
    id          bigserial PRIMARY KEY,
    shop_id     bigint NOT NULL,
    kind        text NOT NULL CHECK (kind IN ('balance', 'payment', 'collection', 'refund', 'credit_note', 'reversal')),
    amount      bigint NOT NULL, -- what it adds to the debt: a payment is negative
    at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    due         date NOT NULL, -- of a balance; otherwise the warehouse's local day
    order_id    bigint, -- of a collection or a credit note
    reference   text NOT NULL, -- a balance's own, or the number of the document that it is about
    method      text NOT NULL,
    note        text NOT NULL,
    -- A reversal names its entry. An entry that names a reversal brings back what that one undid.
    reverses_id bigint UNIQUE REFERENCES credit_entries,
    actor_id    bigint, -- null: the system
    journal_id  bigint, -- null for a credit note
    CHECK (kind <> 'reversal' OR reverses_id IS NOT NULL),
    CHECK (kind NOT IN ('payment', 'collection') OR amount < 0),
    CHECK (kind <> 'refund' OR amount > 0)
);
CREATE INDEX credit_entries_shop ON credit_entries (shop_id, id);
CREATE INDEX credit_entries_collection ON credit_entries (order_id) WHERE kind = 'collection';
CREATE INDEX credit_entries_balance ON credit_entries (shop_id, reference, id) WHERE kind = 'balance';
CALL make_append_only('credit_entries');

-- Money of an entry put towards a debt or, if negative, taken off it again.
-- Here and in debts, a debt is an order's invoice or an entry, and the other id is 0.
CREATE TABLE credit_allocations (
    source_id bigint NOT NULL,
    id        bigserial,
    order_id  bigint NOT NULL,
    entry_id  bigint NOT NULL,
    amount    bigint NOT NULL CHECK (amount <> 0),
    PRIMARY KEY (source_id, id),
    CHECK ((order_id = 0) <> (entry_id = 0))
);
CREATE INDEX credit_allocations_debt ON credit_allocations (order_id, entry_id);
CALL make_append_only('credit_allocations');

-- A projection of debts_from_history. An invoice on terms has its row from the start. A cash invoice
-- gets one when the shop's account is next settled, so that a cash sale writes nothing here.
CREATE TABLE debts (
    order_id bigint NOT NULL,
    entry_id bigint NOT NULL,
    shop_id  bigint NOT NULL,
    due      date, -- null: on delivery
    owed     bigint NOT NULL, -- negative: money in the shop's favour
    PRIMARY KEY (order_id, entry_id)
);
CREATE INDEX debts_open ON debts (shop_id) INCLUDE (due, owed) WHERE owed > 0;
CREATE INDEX debts_favour ON debts (shop_id) WHERE owed < 0;

-- Each order of the shop up to this one is cancelled or has its row in debts, so no read goes further back.
CREATE TABLE debt_marks (
    shop_id  bigint PRIMARY KEY,
    order_id bigint NOT NULL
);

CREATE VIEW debts_from_history AS
SELECT o.id AS order_id, 0::bigint AS entry_id, o.shop_id,
    CASE WHEN o.terms_days > 0 OR (
        SELECT count(*) FILTER (WHERE kind = 'delivered') > count(*) FILTER (WHERE kind = 'delivery_undone')
        FROM order_events WHERE order_id = o.id) THEN d.due END AS due,
    (d.owed - (SELECT coalesce(sum(amount), 0) FROM credit_allocations WHERE (order_id, entry_id) = (o.id, 0)))::bigint AS owed
FROM orders o, LATERAL (
    SELECT min(due) FILTER (WHERE kind = 'invoice') AS due,
        sum(CASE kind WHEN 'invoice' THEN net + tax WHEN 'credit_note' THEN -net - tax END) AS owed
    FROM documents WHERE order_id = o.id) d
WHERE d.due IS NOT NULL
UNION ALL
SELECT 0::bigint, e.id, e.shop_id, e.due,
    (e.amount + coalesce((SELECT amount FROM credit_entries WHERE reverses_id = e.id), 0)
        + (SELECT coalesce(sum(amount), 0) FROM credit_allocations WHERE source_id = e.id)
        - (SELECT coalesce(sum(amount), 0) FROM credit_allocations WHERE (order_id, entry_id) = (0, e.id)))::bigint
FROM credit_entries e WHERE e.kind NOT IN ('credit_note', 'reversal');

-- A shop's standing orders that have no row in debts: those not yet invoiced, and its latest cash sales.
CREATE FUNCTION unlisted_orders(shop bigint) RETURNS TABLE (order_id bigint, owed bigint, invoiced boolean) LANGUAGE sql STABLE AS $$
    SELECT o.id, o.net + o.tax, t.stage <> 'invoicing'
    FROM orders o, LATERAL (SELECT status, stage FROM order_states WHERE order_id = o.id LIMIT 1) t
    WHERE o.shop_id = shop AND o.id > coalesce((SELECT order_id FROM debt_marks WHERE shop_id = shop), 0)
        AND t.status <> 'cancelled' AND (SELECT true FROM debts WHERE (order_id, entry_id) = (o.id, 0)) IS NULL
$$;

-- All that counts against a shop's limit.
CREATE FUNCTION open_items(shop bigint) RETURNS TABLE (order_id bigint, entry_id bigint, due date, owed bigint, invoiced boolean) LANGUAGE sql STABLE AS $$
    SELECT order_id, entry_id, due, owed, true FROM debts WHERE shop_id = shop AND owed > 0
    UNION ALL SELECT order_id, entry_id, due, owed, true FROM debts WHERE shop_id = shop AND owed < 0
    UNION ALL SELECT order_id, 0, NULL, owed, invoiced FROM unlisted_orders(shop) WHERE owed > 0
$$;

-- What shops owe, by due date. Money in a shop's favour covers its oldest debts. A cash order on its way is no debt yet.
CREATE VIEW open_debts AS
SELECT shop_id, due, owed AS amount FROM debts d
WHERE owed > 0 AND due IS NOT NULL AND NOT EXISTS (SELECT FROM debts f WHERE f.shop_id = d.shop_id AND f.owed < 0)
UNION ALL
SELECT f.shop_id, d.due, least(d.owed, d.so_far + f.favour)::bigint
FROM (SELECT shop_id, sum(owed) AS favour FROM debts WHERE owed < 0 GROUP BY 1) f, LATERAL (
    SELECT due, owed, sum(owed) OVER (ORDER BY due, order_id, entry_id) AS so_far
    FROM debts WHERE shop_id = f.shop_id AND owed > 0 AND due IS NOT NULL) d
WHERE d.so_far + f.favour > 0;
