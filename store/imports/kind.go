package imports

import (
	"context"
	"slices"
	"strings"

	"surtido/internal/table"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// kind is one kind of file.
type kind struct {
	name       string
	permission model.Permission
	columns    []table.Column
	// oneOf names optional columns of which the file needs at least one.
	oneOf []string
	// limit, if set, refuses a file that is too large for this kind alone. apply refuses it too.
	limit func(*table.Table) error
	// apply takes the file's chunks through run.chunk, always the same chunks in the same order.
	apply  func(context.Context, *run) error
	export export
}

var kinds = []kind{warehouseKind, productKind, priceKind, stockKind, userKind, shopKind, balanceKind, orderKind, returnKind}

// Kinds names the kinds of file, in an order in which an empty installation can import them.
func Kinds() []string { return db.Column(kinds, func(k kind) string { return k.name }) }

// Kind is what a screen needs to know of a kind of file.
type Kind struct {
	Name           string
	Columns        []table.Column
	Import, Export model.Permission
}

// Describe describes every kind, in the order of Kinds.
func Describe() []Kind { return db.Column(kinds, kind.describe) }

func (k kind) describe() Kind { return Kind{k.name, k.columns, k.permission, k.export.permission} }

func kindByName(name string) (kind, error) {
	if at := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name }); at >= 0 {
		return kinds[at], nil
	}
	return kind{}, model.Invalid("import.unknown_kind", "Kind", model.Clip(name, model.MaxCodeLength), "Kinds", strings.Join(Kinds(), ", "))
}

// kindFor finds a kind that the actor may import.
func kindFor(actor model.Actor, name string) (kind, error) {
	k, err := kindByName(name)
	if err != nil {
		return k, err
	}
	return k, actor.Require(k.permission)
}

// checkMapping refuses a mapping that leaves out a column that the kind needs.
func (k kind) checkMapping(mapping map[string]int) error {
	for _, column := range k.columns {
		if column.Required && mapping[column.Name] == 0 {
			return model.Invalid("import.unmapped")
		}
	}
	if k.oneOf != nil && !slices.ContainsFunc(k.oneOf, func(name string) bool { return mapping[name] > 0 }) {
		return model.Invalid("import.needs_one_of", "Columns", strings.Join(k.oneOf, ", "))
	}
	return nil
}

func (k kind) checkSize(file *table.Table) error {
	if k.limit == nil {
		return nil
	}
	return k.limit(file)
}
