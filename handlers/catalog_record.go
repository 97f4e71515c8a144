package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/imports"
	screen "surtido/views/catalog"
	"surtido/web"
)

// record is something in the catalogue as it stands, with the way to save a form over it.
type record struct {
	*screen.Editor
	// save gives the address of what it saved.
	save func(recordForm) (path string, err error)
}

type recordOpener func(*http.Request) (record, error)

func showRecord(open recordOpener) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		record, err := open(r)
		if err != nil {
			return err
		}
		return web.Render(w, r, record.Page())
	}
}

func saveRecord(open recordOpener) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		record, err := open(r)
		if err != nil {
			return err
		}
		path, refusal := record.save(recordForm{r, record.Editor})
		switch {
		case refusal == nil:
			return web.Redirect(w, r, path+"?saved=1")
		case catalog.IsStale(refusal) && !record.Adding():
			// The record may have changed again since it was opened above.
			if record, err = open(r); err != nil {
				return err
			}
			record.Compare(r.Context(), r.PostForm)
		default:
			record.Keep(r.PostForm)
			record.Refuse(r.Context(), refusal)
		}
		return web.RenderForm(w, r, refusal, record.Page())
	}
}

// recordForm reads an editor's fields, and notes in the editor each one that can't be read.
type recordForm struct {
	*http.Request
	editor *screen.Editor
}

func (f recordForm) text(name string) catalog.Optional[string] {
	return catalog.Set(web.FormText(f.Request, name))
}

// version is never "any": a form that carries none can only add.
func (f recordForm) version() int {
	version, _ := web.FormInt(f.Request, screen.VersionField)
	if version == 0 || f.editor.Adding() {
		return catalog.Absent
	}
	return int(version)
}

func required[T any](f recordForm, name string, read func(table.Typed) (T, error)) T {
	value, err := read(table.Typed(f.text(name).Value))
	if err != nil {
		f.editor.Errors[name] = err
	}
	return value
}

// nullable gives nil for an empty field.
func nullable[T any](f recordForm, name string, read func(table.Typed) (T, error)) catalog.Optional[*T] {
	if f.text(name).Value == "" {
		return catalog.Set[*T](nil)
	}
	return catalog.Set(new(required(f, name, read)))
}

// whole gives zero for an empty field.
func (f recordForm) whole(name string) catalog.Optional[int64] {
	if number := nullable(f, name, table.Typed.Int).Value; number != nil {
		return catalog.Set(*number)
	}
	return catalog.Set[int64](0)
}

func moneyOf(country string) func(table.Typed) (int64, error) {
	return func(typed table.Typed) (int64, error) { return typed.Money(imports.Locale(country)) }
}

// saveOne saves a change, unless one of its fields couldn't be read.
func saveOne[C any](f recordForm, save func(context.Context, catalog.Batch, []C) ([]catalog.Outcome, error), change C) error {
	if len(f.editor.Errors) > 0 {
		return screen.Unsaved()
	}
	outcomes, err := save(f.Context(), catalog.Batch{Actor: web.Actor(f.Request)}, []C{change})
	if err == nil && outcomes[0].Err != nil {
		return outcomes[0].Err
	}
	return err
}

// catalogQuery is the search and the page that a list's address asks for.
func catalogQuery(r *http.Request) catalog.Query {
	return catalog.Query{Text: web.FormText(r, "q"), After: r.FormValue(screen.CursorParam)}
}

// renderList answers a search as it is typed with the results alone.
func renderList(w http.ResponseWriter, r *http.Request, page, results templ.Component) error {
	if web.IsFragment(r) {
		return web.Render(w, r, results)
	}
	return web.Render(w, r, page)
}
