-- +goose Up

-- The company as it is registered in each country.
CREATE TABLE companies (
    country    text PRIMARY KEY REFERENCES countries,
    legal_name text NOT NULL DEFAULT '',
    tax_id     text NOT NULL DEFAULT '',
    address    text NOT NULL DEFAULT '',
    phone      text NOT NULL DEFAULT '',
    footer     text NOT NULL DEFAULT '',
    version    integer NOT NULL DEFAULT 1
);
CALL make_permanent('companies');

-- A document points at the newest row of these two histories, so it reads the same for ever and copies nothing.
-- The changed row is locked while its trigger runs, so the ids of one company or shop are in the order of their commits.
CREATE TABLE company_details (
    country    text NOT NULL,
    id         bigserial,
    legal_name text NOT NULL,
    tax_id     text NOT NULL,
    address    text NOT NULL,
    phone      text NOT NULL,
    footer     text NOT NULL,
    PRIMARY KEY (country, id)
);
CALL make_append_only('company_details');

CREATE TABLE shop_details (
    shop_id bigint NOT NULL,
    id      bigserial,
    name    text NOT NULL,
    tax_id  text NOT NULL,
    address text NOT NULL,
    phone   text NOT NULL,
    PRIMARY KEY (shop_id, id)
);
CALL make_append_only('shop_details');

-- +goose StatementBegin
CREATE FUNCTION record_company_details() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO company_details (country, legal_name, tax_id, address, phone, footer)
    VALUES (NEW.country, NEW.legal_name, NEW.tax_id, NEW.address, NEW.phone, NEW.footer);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER details AFTER INSERT OR UPDATE ON companies FOR EACH ROW EXECUTE FUNCTION record_company_details();

-- +goose StatementBegin
CREATE FUNCTION record_shop_details() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO shop_details (shop_id, name, tax_id, address, phone) VALUES (NEW.id, NEW.name, NEW.tax_id, NEW.address, NEW.phone);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER first_details AFTER INSERT ON shops FOR EACH ROW EXECUTE FUNCTION record_shop_details();
CREATE TRIGGER new_details AFTER UPDATE OF name, tax_id, address, phone ON shops FOR EACH ROW
    WHEN ((OLD.name, OLD.tax_id, OLD.address, OLD.phone) <> (NEW.name, NEW.tax_id, NEW.address, NEW.phone))
    EXECUTE FUNCTION record_shop_details();

INSERT INTO companies (country) SELECT code FROM countries;

ALTER TABLE documents
    ADD company_details_id bigint, -- of an invoice or a credit note
    ADD shop_details_id    bigint; -- of an invoice: its credit notes name the same buyer
