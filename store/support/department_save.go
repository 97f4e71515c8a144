package support

import (
	"context"
	"strings"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// MaxMinutes is the most working time that a department can be allowed.
const MaxMinutes = 6000

const maxDepartments = 100

// Department is a queue of the inbox.
type Department struct {
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Minutes int64  `json:"minutes"` // of working time, from an item's arrival until it is due
	Retired bool   `json:"retired"` // it keeps its items, and nothing more is forwarded to it
	Version int64  `json:"version"`
}

var saveDepartment = gate.Declare("inbox.save_department", model.ManageSettings, gate.Each(applyDepartment), gate.UndoWith(undoDepartment))

// SaveDepartment adds a department that has no ID, or changes one whose Version is still current.
func (s *Support) SaveDepartment(ctx context.Context, actor model.Actor, department Department) (Department, error) {
	return saveDepartment.Do(ctx, s.db, actor, "", department)
}

func applyDepartment(ctx context.Context, tx *db.Tx, write *gate.Write[Department, Department]) (err error) {
	if write.Actor.Country != "" {
		return model.Forbidden("inbox.settings.shared")
	}
	department := write.In
	department.Name = strings.TrimSpace(department.Name)
	if err := department.check(); err != nil {
		return err
	}
	all, err := lockDepartments(ctx, tx)
	if err != nil {
		return err
	}
	before, found := all.ByID(department.ID)
	switch {
	case department.ID == 0 && len(all) >= maxDepartments:
		return model.Invalid("inbox.settings.too_many_departments", "Max", maxDepartments)
	case department.ID == 0: // Departments are never deleted, so the inverse of adding one retires it.
		before = department
		before.Retired = true
	case !found:
		return model.NotFound("inbox.no_such_department")
	case before.Version != department.Version:
		return model.Conflict("inbox.settings.stale")
	case before == department:
		write.Out, write.Unchanged = before, true
		return nil
	}
	write.Prior, write.Subject = before, "department:"+department.Name
	write.Out, err = writeDepartment(ctx, tx, department)
	return err
}

func undoDepartment(ctx context.Context, tx *db.Tx, write gate.Undoing[Department, Department]) error {
	all, err := lockDepartments(ctx, tx)
	if err != nil {
		return err
	}
	department, _ := all.ByID(write.Out.ID)
	putBack(&department.Name, write.Prior.Name, write.Out.Name)
	putBack(&department.Minutes, write.Prior.Minutes, write.Out.Minutes)
	putBack(&department.Retired, write.Prior.Retired, write.Out.Retired)
	_, err = writeDepartment(ctx, tx, department)
	return err
}

func (d Department) check() error {
	switch {
	case d.Name == "":
		return model.Invalid("inbox.settings.name_required")
	case d.Minutes < 1 || d.Minutes > MaxMinutes:
		return model.Invalid("inbox.settings.bad_minutes", "Max", MaxMinutes)
	case d.ID == inbox.FirstDepartment && d.Retired:
		return model.Invalid("inbox.settings.first_department")
	}
	return model.CheckText(d.Name, model.MaxCodeLength)
}

func lockDepartments(ctx context.Context, tx *db.Tx) (Departments, error) {
	return db.Values[Department](ctx, tx, selectDepartments+` FOR NO KEY UPDATE`)
}

func writeDepartment(ctx context.Context, tx *db.Tx, d Department) (Department, error) {
	saved, _, err := db.Value[Department](ctx, tx, `
		INSERT INTO departments AS d (id, name, key, minutes, retired)
		VALUES (coalesce(nullif($1::bigint, 0), nextval('departments_id_seq')), $2, $3, $4, $5)
		ON CONFLICT (id) DO UPDATE SET name = $2, key = $3, minutes = $4, retired = $5, version = d.version + 1
		RETURNING to_jsonb(d)`, d.ID, d.Name, model.CodeKey(d.Name), d.Minutes, d.Retired)
	if db.IsDuplicate(err) {
		return saved, model.Invalid("inbox.settings.name_taken", "Name", d.Name)
	}
	tx.Publish(model.TopicInbox)
	return saved, err
}
