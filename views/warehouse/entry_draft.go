package warehouse

import (
	"context"

	"surtido/store/model"
	"surtido/store/stock"
	"surtido/views/messages"
	"surtido/views/ui"
)

// Draft is an entry being typed. All of it travels in the form.
type Draft struct {
	Kind        stock.Kind
	Key         string
	Destination string
	Removing    bool // an adjustment's direction
	Note        string
	Lines       []DraftLine

	Search     string
	Matches    []stock.Holding // of a search that found several
	Categories []string
	Focus      string // the SKU whose quantity comes next; empty: the search
	Refusal    error
}

// DraftLine is a product of a Draft, with its quantity as typed.
type DraftLine struct {
	stock.Holding
	Cases, Units string
	Opened       int64 // the holding's mark when the line was added
	Settled      string
}

func newEntryPath(kind stock.Kind) string { return "/stock/new/" + string(kind) }

// problem is the part of the refusal that is about one line.
func (d Draft) problem(line DraftLine) *model.Error {
	if refusal := model.AsError(d.Refusal); refusal != nil {
		for _, detail := range refusal.Details {
			if detail.Args["SKU"] == model.CodeKey(line.SKU) {
				return detail
			}
		}
	}
	return nil
}

func (d Draft) destinations(ctx context.Context, site Site) []ui.Option {
	options := []ui.Option{{Label: messages.T(ctx, "warehouse.entry.choose")}}
	for _, w := range site.All {
		if w.ID != site.ID {
			options = append(options, ui.Option{Value: w.Code, Label: label(w)})
		}
	}
	return options
}

// bookFigure is the figure that someone typing the line needs beside it.
func (d Draft) bookFigure(ctx context.Context, site Site, line DraftLine) string {
	switch {
	case d.Kind != stock.Counted:
		return messages.T(ctx, "warehouse.entry.available", "Units", site.number(line.Available()))
	case line.Unshipped > 0:
		return messages.T(ctx, "warehouse.entry.expected_with", "Units", site.number(line.OnShelf()), "Unshipped", site.number(line.Unshipped))
	default:
		return messages.T(ctx, "warehouse.entry.expected", "Units", site.number(line.OnShelf()))
	}
}

func caseSize(ctx context.Context, unitsPerCase int64) string {
	return messages.T(ctx, "warehouse.case_size", "Count", unitsPerCase)
}

// movedQuestion asks whether a count came before the units that moved meanwhile.
func movedQuestion(ctx context.Context, site Site, problem *model.Error) string {
	moved, _ := problem.Args["Moved"].(int64)
	if moved < 0 {
		return messages.T(ctx, "warehouse.entry.went_out", "Units", site.number(-moved), "Count", -moved)
	}
	return messages.T(ctx, "warehouse.entry.came_in", "Units", site.number(moved), "Count", moved)
}

func markOf(problem *model.Error) int64 {
	mark, _ := problem.Args["Mark"].(int64)
	return mark
}
