package integrity

var securityChecks = []check{
	query("each improper write has its reaction, and no proper one is called improper", `
		SELECT 'journal entry ' || journal_id
		FROM (SELECT journal_id FROM verdicts WHERE NOT proper) v FULL JOIN (SELECT journal_id FROM reactions WHERE improper) r USING (journal_id)
		WHERE v.journal_id IS NULL OR r.journal_id IS NULL`),
	query("each reaction is finished, queued or with a person", `
		SELECT 'journal entry ' || journal_id FROM reactions r
		WHERE CASE WHEN next_try_at IS NULL THEN num_nonnulls(reversed_at, closed_at, failure) = 0 OR improper AND num_nulls(revoked_at, blocked_at, alerted_at) > 0
			ELSE journal_id NOT IN (SELECT subject_id FROM outbox WHERE work = 'react') END`),
	query("a write shows as undone only if its reversal is in the journal", `
		SELECT 'journal entry ' || journal_id FROM reactions LEFT JOIN journal j ON j.key = '*:reverse:' || journal_id
		WHERE (reversed_at IS NULL) <> (j.id IS NULL)`),
	query("no session wrote after its user was blocked for an improper write", `
		SELECT 'journal entry ' || j.id
		FROM (SELECT session_id, min(blocked_at) AS blocked_at FROM reactions GROUP BY 1) r JOIN journal j USING (session_id) WHERE j.at > r.blocked_at`),
	query("security was told once of each improper write that was reacted to", `
		SELECT 'journal entry ' || journal_id
		FROM (SELECT journal_id FROM reactions WHERE alerted_at IS NOT NULL) r
		FULL JOIN (SELECT journal_id FROM alert_occurrences WHERE journal_id <> 0) o USING (journal_id)
		WHERE r.journal_id IS NULL OR o.journal_id IS NULL`),
	query("each alert counts its occurrences", `
		SELECT 'alert ' || id FROM alerts FULL JOIN (SELECT alert_id AS id, count(*) FROM alert_occurrences GROUP BY 1) o USING (id)
		WHERE occurrences IS DISTINCT FROM o.count`),
}
