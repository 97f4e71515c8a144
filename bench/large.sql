SET work_mem = '256MB';

INSERT INTO stock (warehouse_id, product_id, on_hand, reserved, unshipped)
SELECT warehouse_id, product_id, sum(on_hand), sum(reserved), sum(unshipped) FROM stock_movements GROUP BY 1, 2 ORDER BY 1, 2;

INSERT INTO document_series (warehouse_id, kind, last) SELECT warehouse_id, kind, max(serial) FROM documents GROUP BY 1, 2;

INSERT INTO debt_marks (shop_id, order_id)
SELECT shop_id, max(id) FROM orders JOIN order_states ON order_id = id WHERE status = 'delivered' GROUP BY 1;

INSERT INTO sessions (id, user_id, role, country, label, address, device, opened_at, expires_at, ended_at)
SELECT session_id, placed_by, 'vendor', 'PE', 'Mozilla/5.0 (Linux; Android 14)', '192.0.2.1', md5(placed_by::text),
    min(placed_at), max(placed_at), max(placed_at)
FROM orders GROUP BY 1, 2 ORDER BY 1;

INSERT INTO devices (user_id, fingerprint, label, origin, enrolled_at, confirmed_at)
SELECT user_id, device, label, 'code', min(opened_at), min(opened_at) FROM sessions GROUP BY 1, 2, 3;

-- One sign-in in ten follows a wrong password.
INSERT INTO sign_in_failures (at, user_id, address, reason)
SELECT opened_at, user_id, address, 'wrong_password' FROM sessions WHERE id % 10 = 0 ORDER BY id;

INSERT INTO reconciliations (warehouse_id, day, at, asked_by, counts, differences)
SELECT warehouse_id, day, day + 1, '', jsonb_build_object('orders', count(*), 'ordered_total', sum(net + tax)), '[]'
FROM orders, date(placed_at AT TIME ZONE 'America/Lima') day WHERE day < date(now() AT TIME ZONE 'America/Lima') GROUP BY 1, 2 ORDER BY 2, 1;

-- One order in a hundred follows a refusal for want of stock.
INSERT INTO shortages (day, shop_id, product_id, units, net, day_ends, warehouse_id, vendor_id, drawn_id, amends_id)
SELECT day, shop_id, 1 + id * 7 % 19997, 12, net, (day + 1)::timestamp AT TIME ZONE 'America/Lima', warehouse_id, vendor_id, id - 1, 0
FROM orders, date(placed_at AT TIME ZONE 'America/Lima') day WHERE id % 100 = 50 ON CONFLICT DO NOTHING;

-- One sign-in in twenty raised an alert, since resolved.
INSERT INTO alerts (id, kind, severity, user_id, place, occurrences, raised_at, last_at, resolved_at, verdict)
SELECT id / 20, 'unknown_device', 'high', user_id, device, 1, opened_at, opened_at, opened_at, 'legitimate'
FROM sessions WHERE id % 20 = 0 ORDER BY id;
INSERT INTO alert_occurrences (alert_id, at, kind, session_id, journal_id, device, detail)
SELECT id, raised_at, kind, id * 20, 0, place, '' FROM alerts;
SELECT setval('alerts_id_seq', max(id)) FROM alerts;

-- One order in a hundred passed through the inbox.
INSERT INTO inbox_events (item_id, at, kind, changes)
SELECT id / 100, placed_at, 'opened', jsonb_build_object('id', id / 100, 'order_id', id, 'version', 1, 'country', 'PE', 'stage', 'invoicing',
    'cause', 'order_stuck', 'reason', '', 'stalled_since', placed_at, 'opened_at', placed_at, 'outage_id', id / 100, 'department_id', 1,
    'arrived_at', placed_at)
FROM orders WHERE id % 100 = 0 ORDER BY id;
INSERT INTO inbox_items SELECT item.* FROM inbox_events, inbox_after(NULL, changes) item;
INSERT INTO inbox_events (item_id, at, kind, changes)
SELECT id, opened_at, 'closed', jsonb_build_object('version', 2, 'closed_at', opened_at, 'outcome', 'recovered') FROM inbox_items;
SELECT setval('inbox_items_id_seq', max(id)) FROM inbox_items;

-- Visits without a sale take some of the journal's free ids.
INSERT INTO visits (shop_id, user_id, at, day, reason, note, journal_id)
SELECT shop_id, placed_by, placed_at, date(placed_at AT TIME ZONE 'America/Lima'), 'stocked', id::text, journal_id + 1
FROM orders JOIN order_states ON order_id = id WHERE id % 7 = 1 AND terms_days = 0 AND status = 'delivered' ORDER BY id;
INSERT INTO journal (id, at, actor_id, session_id, role_entry_id, operation, permission, subject, result)
SELECT v.journal_id, j.at, j.actor_id, j.session_id, j.role_entry_id, 'visit.record', 'visits.record', 'shop:' || s.key,
    jsonb_build_object('visit_id', v.id, 'shop', s.key, 'reason', v.reason)
FROM visits v JOIN journal j ON j.id = v.journal_id - 1 JOIN shops s ON s.id = v.shop_id ORDER BY v.id;
INSERT INTO verdicts (journal_id, at, proper) SELECT journal_id, at, true FROM visits;

SELECT setval(pg_get_serial_sequence(name, 'id'), (SELECT max(id) FROM orders) * 12 + 1000000)
FROM unnest(ARRAY['journal', 'order_events', 'stock_movements', 'credit_entries', 'credit_allocations', 'sessions']) name;
SELECT setval('orders_id_seq', max(id)) FROM orders;
