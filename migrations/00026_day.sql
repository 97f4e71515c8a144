-- +goose Up

-- A call on a shop that ended without a sale.
CREATE TABLE visits (
    id         bigserial PRIMARY KEY,
    shop_id    bigint NOT NULL,
    user_id    bigint NOT NULL,
    at         timestamptz NOT NULL, -- when it happened, which with no signal is before it was sent
    day        date NOT NULL, -- the warehouse's local day
    reason     text NOT NULL CHECK (reason IN ('closed', 'absent', 'stocked', 'no_money', 'price', 'other')),
    note       text NOT NULL,
    journal_id bigint NOT NULL UNIQUE
);
CREATE INDEX visits_shop ON visits (shop_id, day, at);
CREATE INDEX visits_user ON visits (user_id, id);
CALL make_append_only('visits');

CREATE TABLE visit_reversals (
    visit_id   bigint PRIMARY KEY,
    journal_id bigint NOT NULL
);
CALL make_append_only('visit_reversals');

CREATE VIEW standing_visits AS SELECT * FROM visits v WHERE NOT EXISTS (SELECT FROM visit_reversals WHERE visit_id = v.id);

-- The VAPID pair that push services know this installation by. One row, written on first use.
CREATE TABLE push_keys (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    public_key  text NOT NULL,
    private_key text NOT NULL
);

-- A browser that is told about a shop's orders, for as long as its session is live.
CREATE TABLE push_subscriptions (
    session_id bigint PRIMARY KEY,
    user_id    bigint NOT NULL,
    shop_id    bigint NOT NULL,
    endpoint   text NOT NULL,
    p256dh     text NOT NULL,
    auth       text NOT NULL,
    language   text NOT NULL,
    site       text NOT NULL -- the address it was made at, which a push service is given as the sender
);
CREATE INDEX push_subscriptions_shop ON push_subscriptions (shop_id);
CREATE INDEX push_subscriptions_endpoint ON push_subscriptions USING hash (endpoint);

-- +goose StatementBegin
CREATE FUNCTION end_push_subscription() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM push_subscriptions WHERE session_id = NEW.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER ended_session AFTER UPDATE OF ended_at ON sessions FOR EACH ROW WHEN (NEW.ended_at IS NOT NULL)
EXECUTE FUNCTION end_push_subscription();

-- Each is deleted with its row of the outbox.
CREATE TABLE push_notices (
    id         bigserial PRIMARY KEY,
    session_id bigint NOT NULL,
    order_id   bigint NOT NULL,
    status     text NOT NULL -- what the order had just become
);
