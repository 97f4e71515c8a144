-- +goose Up

-- A price can be withdrawn and set again. Every write of a price draws from this sequence, so the new one
-- starts above any version that the old one had, and a form left open since then can't pass for fresh.
CREATE SEQUENCE price_versions AS integer OWNED BY prices.version;
ALTER TABLE prices ALTER version SET DEFAULT nextval('price_versions');
