-- +goose Up

-- In these tables, key is model.CodeKey of the code.

-- Text as searches compare it: without accents, apostrophes or case. It needs no extension.
CREATE FUNCTION search_form(text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN lower(regexp_replace(normalize($1, NFKD), '[\u0300-\u036f\u0027\u2019]', '', 'g'));

CREATE TABLE warehouses (
    id        bigserial PRIMARY KEY,
    code      text NOT NULL,
    key       text NOT NULL UNIQUE,
    name      text NOT NULL,
    country   text NOT NULL REFERENCES countries,
    time_zone text NOT NULL,
    version   integer NOT NULL DEFAULT 1
);
CALL make_permanent('warehouses');

CREATE TABLE products (
    id             bigserial PRIMARY KEY,
    sku            text NOT NULL,
    key            text NOT NULL UNIQUE,
    name           text NOT NULL,
    barcode        text NOT NULL DEFAULT '',
    units_per_case integer NOT NULL DEFAULT 1 CHECK (units_per_case BETWEEN 1 AND 100000),
    category       text NOT NULL DEFAULT '',
    version        integer NOT NULL DEFAULT 1,
    -- It begins with the name, so it also gives the order of lists.
    search         text COLLATE "C" GENERATED ALWAYS AS (left(search_form(name || '  ' || sku || ' ' || barcode), 600)) STORED
);
CREATE INDEX products_by_name ON products (search, id);
CREATE INDEX products_barcode ON products (upper(barcode));
CREATE INDEX products_category ON products (category);
CALL make_permanent('products');

CREATE TABLE prices (
    product_id bigint NOT NULL REFERENCES products,
    country    text NOT NULL REFERENCES countries,
    price      bigint NOT NULL CHECK (price BETWEEN 0 AND 100000000000), -- of one unit before tax, in minor units
    tax_rate   integer CHECK (tax_rate BETWEEN 0 AND 10000), -- null: the country's standard
    version    integer NOT NULL DEFAULT 1,
    PRIMARY KEY (product_id, country)
);

CREATE TABLE shops (
    id           bigserial PRIMARY KEY,
    code         text NOT NULL,
    key          text NOT NULL UNIQUE,
    name         text NOT NULL,
    warehouse_id bigint NOT NULL REFERENCES warehouses,
    vendor_id    integer REFERENCES users,
    tax_id       text NOT NULL DEFAULT '',
    phone        text NOT NULL DEFAULT '',
    address      text NOT NULL DEFAULT '',
    credit_limit bigint CHECK (credit_limit >= 0), -- null: no limit
    terms_days   integer NOT NULL DEFAULT 0 CHECK (terms_days BETWEEN 0 AND 365),
    blocked      boolean NOT NULL DEFAULT false,
    visit_days   integer NOT NULL DEFAULT 0 CHECK (visit_days BETWEEN 0 AND 127), -- bit 0 is Sunday
    visit_order  integer NOT NULL DEFAULT 0,
    latitude     double precision CHECK (latitude BETWEEN -90 AND 90),
    longitude    double precision CHECK (longitude BETWEEN -180 AND 180),
    version      integer NOT NULL DEFAULT 1,
    search       text COLLATE "C" GENERATED ALWAYS AS (
        left(search_form(name || '  ' || code || ' ' || tax_id || ' ' || phone || ' ' || address), 600)) STORED,
    CHECK ((latitude IS NULL) = (longitude IS NULL))
);
CREATE INDEX shops_by_name ON shops (search, id);
CREATE INDEX shops_vendor ON shops (vendor_id);
CREATE INDEX shops_warehouse ON shops (warehouse_id, id);
CALL make_permanent('shops');

ALTER TABLE users ADD FOREIGN KEY (shop_id) REFERENCES shops;
