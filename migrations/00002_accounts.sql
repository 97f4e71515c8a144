-- +goose Up

CREATE TABLE countries (
    code     text PRIMARY KEY,
    tax_rate integer NOT NULL CHECK (tax_rate BETWEEN 0 AND 10000), -- hundredths of a percent
    version  integer NOT NULL DEFAULT 1
);
INSERT INTO countries (code, tax_rate) VALUES ('CO', 1900), ('MX', 1600), ('PE', 1800), ('EC', 1500), ('CL', 1900);

CREATE TABLE users (
    id            integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    login         text NOT NULL,
    key           text NOT NULL UNIQUE, -- model.CodeKey(login)
    name          text NOT NULL,
    role          text NOT NULL
        CHECK (role IN ('vendor', 'shopkeeper', 'viewer', 'warehouse', 'support', 'manager', 'security', 'admin')),
    country       text REFERENCES countries, -- null: every country
    department    text NOT NULL DEFAULT '',
    phone         text NOT NULL DEFAULT '',
    shop_id       bigint, -- a shopkeeper's
    password_hash text, -- null: nobody can sign in with a password
    password_at   timestamptz, -- when it was set
    password_by   bigint, -- the journal entry that set it
    disabled      boolean NOT NULL DEFAULT false, -- by an admin
    blocked_at    timestamptz, -- by security
    version       integer NOT NULL DEFAULT 1,
    created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX users_admins ON users (id) WHERE role = 'admin';
CALL make_permanent('users');

-- Written by a trigger, so that it also sees changes made outside the product.
CREATE TABLE role_history (
    id      bigserial PRIMARY KEY,
    user_id bigint NOT NULL,
    role    text NOT NULL,
    at      timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX role_history_user ON role_history (user_id, id);
CALL make_append_only('role_history');

-- +goose StatementBegin
CREATE FUNCTION record_role() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO role_history (user_id, role) VALUES (NEW.id, NEW.role);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER first_role AFTER INSERT ON users FOR EACH ROW EXECUTE FUNCTION record_role();
CREATE TRIGGER changed_role AFTER UPDATE ON users FOR EACH ROW WHEN (OLD.role <> NEW.role) EXECUTE FUNCTION record_role();

-- A browser's sign-in or an API token. It holds the permissions that it was opened with.
CREATE TABLE sessions (
    id           bigserial PRIMARY KEY,
    user_id      integer NOT NULL REFERENCES users,
    role         text NOT NULL,
    country      text,
    shop_id      bigint,
    -- Orders of a session reach logistics only while this is 'trusted'.
    trust        text NOT NULL DEFAULT 'trusted' CHECK (trust IN ('unverified', 'trusted', 'flagged')),
    token_hash   bytea, -- an API token's
    browser_hash bytea, -- of the mark that a browser keeps from one sign-in to the next
    label        text NOT NULL DEFAULT '', -- a token's purpose, or a browser's User-Agent
    address      inet,
    opened_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at   timestamptz, -- null: a token, which lasts until it is ended
    ended_at     timestamptz,
    CHECK ((token_hash IS NULL) = (expires_at IS NOT NULL))
);
CREATE INDEX sessions_user ON sessions (user_id, id);
CREATE UNIQUE INDEX sessions_token ON sessions (token_hash) WHERE token_hash IS NOT NULL;
CREATE INDEX sessions_browser ON sessions (browser_hash, user_id, opened_at) WHERE browser_hash IS NOT NULL;
CALL make_permanent('sessions');

-- The one definition of who is admitted, for the gateway and for the write gate.
CREATE VIEW live_sessions AS
SELECT s.id, s.user_id, u.login, u.name, s.role, s.country, s.shop_id, s.token_hash
FROM sessions s JOIN users u ON u.id = s.user_id
WHERE s.ended_at IS NULL AND coalesce(s.expires_at > statement_timestamp(), true) AND NOT u.disabled AND u.blocked_at IS NULL;

-- What each session cookie stands for. It only names a row of sessions, so writing one back revives nothing.
CREATE TABLE session_cookies (
    token_hash text PRIMARY KEY,
    data       bytea NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX session_cookies_expiry ON session_cookies (expires_at);

-- Leaky buckets of failed sign-ins. Each failure puts off the moment at which its bucket is empty.
CREATE TABLE sign_in_buckets (
    key      bytea PRIMARY KEY, -- a hash, since people type passwords in the login's box
    empty_at timestamptz NOT NULL
);
CREATE INDEX sign_in_buckets_empty ON sign_in_buckets (empty_at);
