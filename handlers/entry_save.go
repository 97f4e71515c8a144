package handlers

import (
	"net/http"
	"strconv"
	"strings"

	"surtido/store/stock"
	"surtido/views/warehouse"
	"surtido/web"
)

func (h *warehouseScreens) saveEntry(r *http.Request, site warehouse.Site, d warehouse.Draft) (int64, error) {
	entry := stock.NewEntry{Kind: d.Kind, Warehouse: site.Code, Destination: d.Destination, Note: r.PostFormValue("note")}
	count := stock.ShelfCount{Warehouse: site.Code, Note: entry.Note}
	for _, line := range d.Lines {
		typed, err := parseWanted(line.SKU, line.Cases, line.Units)
		if err != nil {
			return 0, err
		}
		quantity := stock.Quantity{SKU: line.SKU, Cases: typed.Cases, Units: typed.Units}
		if d.Kind == stock.Adjusted && d.Removing {
			quantity.Cases, quantity.Units = -quantity.Cases, -quantity.Units
		}
		entry.Lines = append(entry.Lines, quantity)
		// In a count, an empty line wasn't counted, and a zero is an empty shelf.
		if strings.TrimSpace(line.Cases+line.Units) != "" {
			count.Lines = append(count.Lines, shelfLine(quantity, line))
		}
	}
	if d.Kind == stock.Counted {
		return h.store.Stock.CountShelf(r.Context(), web.Actor(r), r.PostFormValue("key"), count)
	}
	return h.store.Stock.Enter(r.Context(), web.Actor(r), r.PostFormValue("key"), entry)
}

func shelfLine(quantity stock.Quantity, line warehouse.DraftLine) stock.ShelfLine {
	if mark, err := strconv.ParseInt(line.Settled, 10, 64); err == nil {
		return stock.ShelfLine{Quantity: quantity, Mark: mark, Settled: true}
	}
	return stock.ShelfLine{Quantity: quantity, Mark: line.Opened}
}
