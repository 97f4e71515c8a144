package handlers

import (
	"net/http"

	"surtido/internal/table"
	"surtido/store/model"
	"surtido/views/ui"
	"surtido/web"
)

func exportRoute(list string, permission model.Permission, export web.Handler) web.Route {
	return web.Handle("GET "+list+"/export", permission, export).Limited(web.DefaultMaxBody, web.FileTimeout)
}

// exportPages streams every page of a list. The key is zero for the first page, and next is zero after the last.
func exportPages[T any, K comparable](w http.ResponseWriter, r *http.Request, sheet ui.Sheet[T], read func(key K) (items []T, next K, err error)) error {
	// Read before the file begins, so that a refusal is still an ordinary answer.
	var zero K
	items, next, err := read(zero)
	if err != nil {
		return err
	}
	return web.Download(w, r, sheet.Name, sheet.Header(r.Context()), func(file table.Writer) error {
		for {
			for _, item := range items {
				if err := file.Write(sheet.Row(r.Context(), item)...); err != nil {
					return err
				}
			}
			if next == zero {
				return nil
			}
			if items, next, err = read(next); err != nil {
				return err
			}
		}
	})
}
