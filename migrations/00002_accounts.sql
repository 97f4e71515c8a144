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
CREATE INDEX users_role ON users (role);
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
    device       text NOT NULL DEFAULT '', -- the fingerprint of the key that opened it; empty: none was proved
    proof_failed boolean NOT NULL DEFAULT false, -- a proof was sent, and was false or replayed
    renewals     integer NOT NULL DEFAULT 0, -- a cookie holds this count as it was when the cookie was given
    renewed_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    second_factor_due boolean NOT NULL DEFAULT false,
    offered_secret    text, -- the TOTP secret that this session is setting up
    opened_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at   timestamptz, -- null: a token, which lasts until it is ended
    ended_at     timestamptz,
    CHECK ((token_hash IS NULL) = (expires_at IS NOT NULL))
);
CREATE INDEX sessions_user ON sessions (user_id, id);
CREATE UNIQUE INDEX sessions_token ON sessions (token_hash) WHERE token_hash IS NOT NULL;
CREATE INDEX sessions_browser ON sessions (browser_hash, user_id, opened_at) WHERE browser_hash IS NOT NULL;
CALL make_permanent('sessions');

CREATE VIEW open_sessions AS
SELECT s.id, s.user_id, u.login, u.name, s.role, s.country, s.shop_id, s.token_hash, s.device, s.renewals, s.renewed_at, s.second_factor_due
FROM sessions s JOIN users u ON u.id = s.user_id
WHERE s.ended_at IS NULL AND coalesce(s.expires_at > statement_timestamp(), true) AND NOT u.disabled AND u.blocked_at IS NULL;

-- The one definition of who is admitted, for the gateway and for the write gate.
CREATE VIEW live_sessions AS SELECT * FROM open_sessions WHERE NOT second_factor_due;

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

CREATE TABLE sign_in_failures (
    id      bigserial PRIMARY KEY,
    at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    user_id integer, -- null: no such login, or a wrong one-time code
    address inet,
    reason  text NOT NULL CHECK (reason IN ('unknown_login', 'wrong_password', 'inactive', 'wrong_code', 'wrong_second_factor'))
);
CREATE INDEX sign_in_failures_user ON sign_in_failures (user_id, id) WHERE user_id IS NOT NULL;

-- The keys that vendors and shopkeepers are known by. Staff have none.
CREATE TABLE devices (
    id           bigserial PRIMARY KEY,
    user_id      integer NOT NULL REFERENCES users,
    fingerprint  text NOT NULL, -- empty: a shopkeeper's sign-ins that proved no key
    label        text NOT NULL, -- its User-Agent
    origin       text NOT NULL CHECK (origin IN ('code', 'sign_in', 'approval', 'demo')),
    code_by      bigint, -- the journal entry that issued its one-time code
    enrolled_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    confirmed_at timestamptz, -- null: its shopkeeper has yet to say that it is theirs
    ended_at     timestamptz
);
CREATE INDEX devices_user ON devices (user_id, id);
CREATE UNIQUE INDEX devices_current ON devices (user_id, fingerprint) WHERE ended_at IS NULL;
CALL make_permanent('devices');

-- What a device signs to prove its key. Each is deleted by its one use.
CREATE TABLE challenges (
    hash       bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
CREATE INDEX challenges_expiry ON challenges (expires_at);

-- A user's one-time code. It is good only while they have the access that its issuer saw.
CREATE TABLE enrolment_codes (
    user_id    integer PRIMARY KEY REFERENCES users,
    hash       bytea NOT NULL UNIQUE,
    access     text NOT NULL,
    issued_by  bigint NOT NULL, -- the journal entry
    expires_at timestamptz NOT NULL
);

CREATE TABLE second_factors (
    user_id         integer PRIMARY KEY REFERENCES users,
    secret          text NOT NULL,
    last_step       bigint NOT NULL, -- of the last TOTP code used, so that none works twice
    recovery_hashes bytea[] NOT NULL
);
