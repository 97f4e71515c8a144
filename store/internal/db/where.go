package db

import (
	"strconv"
	"strings"

	"surtido/store/model"
)

// Where builds a condition from the filters that apply, so that each mix gets a plan of its own.
type Where struct {
	Args []any

	conditions []string
}

// And adds a condition. Each ? in it stands for the next of args.
func (w *Where) And(condition string, args ...any) {
	for _, arg := range args {
		condition = strings.Replace(condition, "?", w.Arg(arg), 1)
	}
	w.conditions = append(w.conditions, "("+condition+")")
}

// Arg adds an argument and returns its placeholder.
func (w *Where) Arg(arg any) string {
	w.Args = append(w.Args, arg)
	return "$" + strconv.Itoa(len(w.Args))
}

// SQL is the condition, without the word WHERE.
func (w *Where) SQL() string {
	if len(w.conditions) == 0 {
		return "true"
	}
	return strings.Join(w.conditions, " AND ")
}

// ShopsOf keeps the shops that the actor serves, in a query of shops s joined to warehouses w.
func (w *Where) ShopsOf(actor model.Actor) {
	switch {
	case actor.Role == model.RoleVendor:
		w.And("s.vendor_id = ?", actor.ID)
	case actor.Role == model.RoleShopkeeper:
		w.And("s.id = ?", actor.ShopID)
	case actor.Country != "":
		w.And("w.country = ?", actor.Country)
	}
}
