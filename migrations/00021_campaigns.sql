-- +goose Up

CREATE TABLE campaigns (
    id        bigserial PRIMARY KEY,
    name      text NOT NULL,
    country   text NOT NULL REFERENCES countries,
    -- What the clock of each warehouse shows, so these have no zone. The end is not included.
    starts_at timestamp NOT NULL,
    ends_at   timestamp NOT NULL,
    ended_at  timestamptz, -- when someone ended it early
    version   integer NOT NULL DEFAULT 1,
    CONSTRAINT campaign_starts_before_it_ends CHECK (starts_at < ends_at)
);
CREATE INDEX campaigns_open ON campaigns (ends_at) WHERE ended_at IS NULL;
CALL make_permanent('campaigns');

CREATE TABLE campaign_discounts (
    campaign_id bigint NOT NULL REFERENCES campaigns,
    product_id  bigint NOT NULL REFERENCES products,
    rate        integer NOT NULL CHECK (rate BETWEEN 1 AND 9999),
    PRIMARY KEY (campaign_id, product_id)
);

-- Its rows change only under their campaign's lock.
CREATE TABLE prize_offers (
    id          bigserial PRIMARY KEY,
    campaign_id bigint NOT NULL REFERENCES campaigns,
    min_net     bigint NOT NULL CHECK (min_net > 0),
    product_id  bigint NOT NULL REFERENCES products,
    units       bigint NOT NULL CHECK (units > 0),
    quantity    bigint NOT NULL CHECK (quantity > 0),
    awarded     bigint NOT NULL DEFAULT 0, -- a projection: its prizes that are won or handed over
    CONSTRAINT prizes_never_over_awarded CHECK (awarded BETWEEN 0 AND quantity)
) WITH (fillfactor = 50);
CREATE INDEX prize_offers_campaign ON prize_offers (campaign_id);

-- A prize as it was won. What happens to it afterwards is in order_events.
CREATE TABLE prizes (
    order_id    bigint NOT NULL,
    campaign_id bigint NOT NULL,
    offer_id    bigint NOT NULL,
    min_net     bigint NOT NULL,
    product_id  bigint NOT NULL,
    units       bigint NOT NULL CHECK (units > 0),
    campaign    text NOT NULL,
    sku         text NOT NULL,
    name        text NOT NULL,
    PRIMARY KEY (order_id, campaign_id)
);
CALL make_append_only('prizes');

-- A projection of prizes and their events.
CREATE TABLE prize_states (
    order_id    bigint NOT NULL,
    campaign_id bigint NOT NULL,
    shop_id     bigint NOT NULL,
    state       text NOT NULL CHECK (state IN ('won', 'handed_over', 'returned', 'freed')),
    PRIMARY KEY (order_id, campaign_id)
);
CREATE UNIQUE INDEX prizes_one_for_each_shop ON prize_states (campaign_id, shop_id) WHERE state IN ('won', 'handed_over');
CREATE INDEX prize_states_campaign ON prize_states (campaign_id, order_id);
CREATE INDEX prize_states_state ON prize_states (state, order_id, campaign_id);
