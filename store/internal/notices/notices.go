// Package notices queues what the alert receiver must be told.
package notices

import (
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Send queues a webhook of that type for each of data, which is marshalled as JSON.
func Send[T any](tx *db.Tx, noticeType string, data ...T) {
	if len(data) == 0 {
		return
	}
	tx.Queue(`
		WITH sent AS (INSERT INTO notices (type, data) SELECT $2, jsonb_array_elements($3) RETURNING id)
		INSERT INTO outbox (work, subject_id) SELECT $1, id FROM sent`, model.WorkNotice, noticeType, data)
	tx.Ring(model.WorkNotice)
}
