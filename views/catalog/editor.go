package catalog

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/ui"
)

// Editor is the page of one record: a form for those who may change it, and its facts for other staff.
type Editor struct {
	// Errors holds what is wrong with each field, by name.
	Errors map[string]error

	page    ui.Page
	action  string // the record's address
	adding  bool
	version int
	groups  []group
	aside   templ.Component // optional

	saved, shown url.Values
	problem      error
	differences  []difference
}

type group struct {
	title  string
	fields []field
}

type control int

const (
	textControl control = iota
	linesControl
	selectControl
	tickControl
	ticksControl
)

type field struct {
	name     string
	label    string // empty: its column's in files
	hint     string
	control  control
	options  []ui.Option
	keypad   string // an inputmode
	required bool
	wide     bool
	empty    string // what no value means
	warning  *model.Error
}

// difference is a field whose saved value is not the one that a stale form sent.
type difference struct {
	label, saved, typed string
	touched             bool
}

// The hidden fields that say what an editor started from.
const (
	VersionField = "version"
	seenField    = "seen"
)

func newEditor(page ui.Page, action string, version int, saved url.Values, groups ...group) *Editor {
	return &Editor{Errors: map[string]error{}, page: page, action: action, version: version, groups: groups, saved: saved, shown: saved}
}

// addingCode makes the editor one for a new record, whose code is asked first and never again.
func (e *Editor) addingCode(ctx context.Context, name string, section Section) *Editor {
	code := field{name: name, required: true, hint: messages.T(ctx, "catalog.code_hint")}
	e.adding, e.groups[0].fields = true, slices.Insert(e.groups[0].fields, 0, code)
	e.page = ui.Page{Title: messages.T(ctx, "catalog.new."+string(section)), Back: section.Path()}
	e.action = section.Path() + "/new"
	return e
}

// Path is the address of the editor's page.
func (e *Editor) Path() string { return e.action }

// Adding reports whether the record doesn't exist yet.
func (e *Editor) Adding() bool { return e.adding }

func (e *Editor) fields() (all []field) {
	for _, g := range e.groups {
		all = append(all, g.fields...)
	}
	return all
}

// Keep shows what was typed again. The form goes on carrying the version that it started from.
func (e *Editor) Keep(typed url.Values) {
	e.shown = url.Values{}
	for name, values := range typed {
		for _, value := range values {
			e.shown.Add(name, strings.TrimSpace(model.Storable(value)))
		}
	}
	e.version, _ = strconv.Atoi(e.shown.Get(VersionField))
	e.saved, _ = url.ParseQuery(e.shown.Get(seenField))
}

// The fields that refusals are about, where they don't say so themselves.
var refusedFields = map[string][]string{
	"catalog.exists": {"code", "sku"}, "catalog.bad_barcode": {"barcode"}, "catalog.unknown_vendor": {"vendor"},
	"catalog.unknown_warehouse": {"warehouse"}, "catalog.shop_keeps_country": {"warehouse"}, "catalog.half_a_position": {"latitude"},
	"catalog.unknown_country": {"country"}, "catalog.warehouse_keeps_country": {"country"}, "catalog.unknown_zone": {"time_zone"},
}

// Refuse shows a refusal beside the field that it is about, or else above the form.
func (e *Editor) Refuse(ctx context.Context, err error) {
	e.problem = err
	refusal := model.AsError(err)
	if refusal == nil {
		return
	}
	for _, f := range e.fields() {
		if refusal.Args["Field"] == f.name || slices.Contains(refusedFields[refusal.Key], f.name) {
			args := map[string]any{}
			maps.Copy(args, refusal.Args)
			args["Field"] = f.title(ctx)
			e.Errors[f.name], e.problem = &model.Error{Kind: refusal.Kind, Key: refusal.Key, Args: args}, Unsaved()
		}
	}
}

// Unsaved is the refusal of a form whose fields say what is wrong.
func Unsaved() error { return model.Invalid("catalog.check_fields") }

// Compare shows a stale form beside the record as it is now. A field that was typed in keeps what was typed.
// The others take the saved value, so that saving again can't undo a colleague's change by accident.
func (e *Editor) Compare(ctx context.Context, typed url.Values) {
	stale := *e
	stale.Keep(typed)
	e.shown, e.problem = maps.Clone(e.saved), model.Conflict("catalog.stale")
	for _, f := range e.fields() {
		touched := !f.same(stale.shown, stale.saved)
		if touched {
			e.shown[f.name] = stale.shown[f.name]
		}
		if !f.same(stale.shown, e.saved) {
			e.differences = append(e.differences, difference{f.title(ctx), f.read(ctx, e.saved), f.read(ctx, stale.shown), touched})
		}
	}
}

func (f field) title(ctx context.Context) string {
	if f.label != "" {
		return f.label
	}
	return label(ctx, f.name)
}

func (f field) same(a, b url.Values) bool {
	return strings.Join(a[f.name], "\n") == strings.Join(b[f.name], "\n")
}

// read gives the field's value in words.
func (f field) read(ctx context.Context, values url.Values) string {
	if f.control == tickControl {
		if values.Get(f.name) != "" {
			return messages.T(ctx, "catalog.yes")
		}
		return messages.T(ctx, "catalog.no")
	}
	words := slices.Clone(values[f.name])
	for i, value := range words {
		if at := slices.IndexFunc(f.options, func(o ui.Option) bool { return o.Value == value }); at >= 0 {
			words[i] = f.options[at].Label
		}
	}
	return cmp.Or(strings.Join(words, ", "), f.empty, nothing)
}

func (e *Editor) input(ctx context.Context, f field) ui.Field {
	attrs := templ.Attributes{"autocomplete": "off"}
	if f.keypad != "" {
		attrs["inputmode"] = f.keypad
	}
	if f.empty != "" {
		attrs["placeholder"] = f.empty
	}
	return ui.Field{
		Name: f.name, Label: f.title(ctx), Value: e.shown.Get(f.name), Hint: f.hint, Error: e.Errors[f.name], Required: f.required, Attrs: attrs,
	}
}
