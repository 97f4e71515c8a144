-- +goose Up

CREATE TABLE departments (
    id      bigserial PRIMARY KEY, -- New items go to the first.
    name    text NOT NULL,
    key     text NOT NULL UNIQUE, -- model.CodeKey(name)
    minutes integer NOT NULL CHECK (minutes > 0), -- of working time, from an item's arrival until it is due
    retired boolean NOT NULL DEFAULT false CHECK (id <> 1 OR NOT retired),
    version integer NOT NULL DEFAULT 1
);
CALL make_permanent('departments');
INSERT INTO departments (name, key, minutes) VALUES
    ('Operaciones', 'OPERACIONES', 30), ('Finanzas', 'FINANZAS', 240), ('Logística', 'LOGÍSTICA', 120),
    ('Comercial', 'COMERCIAL', 240), ('Sistemas', 'SISTEMAS', 120);

CREATE TABLE calendars (
    country  text PRIMARY KEY REFERENCES countries,
    hours    jsonb NOT NULL, -- of each day from Sunday, in minutes from midnight
    holidays jsonb NOT NULL, -- One without a year comes every year.
    version  integer NOT NULL DEFAULT 1
);
-- Only the holidays that never move.
INSERT INTO calendars (country, hours, holidays)
SELECT code,
    '[{}, {"from": 480, "to": 1080}, {"from": 480, "to": 1080}, {"from": 480, "to": 1080}, {"from": 480, "to": 1080},
        {"from": 480, "to": 1080}, {"from": 480, "to": 780}]',
    jsonb_agg(jsonb_build_object('month', month, 'day', day, 'name', name) ORDER BY month, day)
FROM countries JOIN (VALUES
    ('CO MX PE EC CL', 1, 1, 'Año Nuevo'), ('CO MX PE EC CL', 5, 1, 'Día del Trabajo'), ('CO MX PE EC CL', 12, 25, 'Navidad'),
    ('CO PE CL', 12, 8, 'Inmaculada Concepción'), ('PE CL', 11, 1, 'Todos los Santos'),
    ('CO', 7, 20, 'Independencia'), ('CO', 8, 7, 'Batalla de Boyacá'), ('MX', 9, 16, 'Independencia'),
    ('PE', 6, 29, 'San Pedro y San Pablo'), ('PE', 7, 28, 'Fiestas Patrias'), ('PE', 7, 29, 'Fiestas Patrias'),
    ('PE', 8, 30, 'Santa Rosa de Lima'), ('PE', 10, 8, 'Combate de Angamos'),
    ('CL', 5, 21, 'Glorias Navales'), ('CL', 7, 16, 'Virgen del Carmen'), ('CL', 8, 15, 'Asunción de la Virgen'),
    ('CL', 9, 18, 'Independencia'), ('CL', 9, 19, 'Glorias del Ejército')
) holiday (kept_in, month, day, name) ON code = ANY (string_to_array(kept_in, ' '))
GROUP BY code;

CREATE TABLE inbox_events (
    item_id  bigint NOT NULL,
    id       bigserial,
    at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    kind     text NOT NULL,
    actor_id bigint, -- null: the system
    note     text NOT NULL DEFAULT '',
    changes  jsonb NOT NULL, -- the columns of inbox_items that it sets
    PRIMARY KEY (item_id, id)
);
CALL make_append_only('inbox_events');

-- A projection of inbox_events.
CREATE TABLE inbox_items (
    id            bigserial PRIMARY KEY,
    order_id      bigint NOT NULL,
    version       integer NOT NULL, -- goes on from the order's previous item
    country       text NOT NULL,
    stage         text NOT NULL,
    cause         text NOT NULL,
    reason        text NOT NULL,
    stalled_since timestamptz NOT NULL,
    opened_at     timestamptz NOT NULL,
    outage_id     bigint NOT NULL, -- the first item of its outage
    department_id bigint NOT NULL,
    assignee_id   bigint,
    senders       jsonb, -- who forwarded it, and from where; a return goes to the last
    arrived_at    timestamptz NOT NULL, -- in this department
    asked_by      bigint, -- who awaits an approval
    verdict       text CHECK (verdict IN ('approved', 'declined')),
    closed_at     timestamptz,
    outcome       text,
    CHECK ((closed_at IS NULL) = (outcome IS NULL))
);
CREATE UNIQUE INDEX inbox_items_open ON inbox_items (order_id) WHERE closed_at IS NULL;
CREATE INDEX inbox_items_queue ON inbox_items (id) WHERE closed_at IS NULL;
CREATE INDEX inbox_items_order ON inbox_items (order_id, id);

-- What the items of one outage share. Only a refusal's reason tells them apart.
CREATE FUNCTION inbox_trouble(stage text, cause text, reason text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN stage || ' ' || CASE cause WHEN 'refused' THEN md5(reason) ELSE cause END;
CREATE INDEX inbox_items_alike ON inbox_items (inbox_trouble(stage, cause, reason), opened_at);

-- The one step of the fold: opening an item, projecting an event, verifying and rebuilding all use it.
CREATE FUNCTION inbox_after(item inbox_items, changes jsonb) RETURNS inbox_items LANGUAGE sql STABLE
RETURN jsonb_populate_record(item, changes);

CREATE AGGREGATE inbox_fold(jsonb) (SFUNC = inbox_after, STYPE = inbox_items);

-- +goose StatementBegin
CREATE FUNCTION project_inbox_event() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE inbox_items i SET (version, department_id, assignee_id, senders, arrived_at, asked_by, verdict, closed_at, outcome) = (
        SELECT version, department_id, assignee_id, senders, arrived_at, asked_by, verdict, closed_at, outcome
        FROM inbox_after(i, NEW.changes))
    WHERE id = NEW.item_id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER project AFTER INSERT ON inbox_events FOR EACH ROW WHEN (NEW.kind <> 'opened') EXECUTE FUNCTION project_inbox_event();

-- One action on many items. It is only a to-do list: each item goes through the gate by itself.
CREATE TABLE inbox_batches (
    id         bigserial PRIMARY KEY,
    user_id    bigint NOT NULL,
    session_id bigint NOT NULL,
    command    jsonb NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    stopped    boolean NOT NULL DEFAULT false
);

CREATE TABLE inbox_batch_items (
    batch_id bigint NOT NULL REFERENCES inbox_batches ON DELETE CASCADE,
    order_id bigint NOT NULL,
    version  bigint NOT NULL,
    tried    boolean NOT NULL DEFAULT false,
    failure  jsonb,
    PRIMARY KEY (batch_id, order_id)
);
CREATE INDEX inbox_batch_items_left ON inbox_batch_items (batch_id, order_id) WHERE NOT tried;
