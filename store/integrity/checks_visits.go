package integrity

var visitChecks = []check{
	query("each visit is the one that its journal entry recorded", `
		SELECT 'visit ' || coalesce(v.id::text, j.result ->> 'visit_id') FROM visits v
		FULL JOIN (SELECT id, actor_id, result FROM journal WHERE operation = 'visit.record') j ON j.id = v.journal_id
		WHERE (v.id, v.user_id, v.reason, (SELECT key FROM shops WHERE id = v.shop_id)) IS DISTINCT FROM
			((j.result ->> 'visit_id')::bigint, coalesce(j.actor_id, 0), j.result ->> 'reason', j.result ->> 'shop')`),
	query("a visit is reversed only by the reversal of its write", `
		SELECT 'visit ' || r.visit_id FROM visit_reversals r LEFT JOIN visits v ON v.id = r.visit_id
		LEFT JOIN journal j ON j.id = r.journal_id AND j.operation = 'journal.reverse' AND j.subject = 'journal:' || v.journal_id
		WHERE j.id IS NULL`),
	query("no visit is recorded twice", `
		SELECT 'visit ' || max(id) FROM standing_visits GROUP BY shop_id, user_id, day, reason, note HAVING count(*) > 1`),
}
