// Package support is what people do about stalled orders: it reads the inbox, acts on its items and
// on their orders, and keeps the departments and calendars that say when an item is due.
package support

import (
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
)

// Support reads and works the inbox.
type Support struct{ db *db.DB }

// New makes a Support.
func New(d *db.DB) *Support { return &Support{db: d} }

// Operations lists the writes on the inbox and its settings.
func Operations() []gate.Declaration {
	all := []gate.Declaration{saveDepartment.Declaration, saveCalendar.Declaration}
	for _, action := range Actions {
		all = append(all, operations[action].Declaration)
	}
	return all
}
