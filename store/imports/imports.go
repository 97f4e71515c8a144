// Package imports applies the rows of a file, chunk by chunk, through the same operations as the screens and the API.
//
// Run does it all in one call. A background job takes the same steps apart: Open, Start, and then Resume as often as
// it is interrupted.
package imports

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"surtido/internal/table"
	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/stock"
)

// Imports runs imports and remembers their results.
type Imports struct {
	db       *db.DB
	accounts *accounts.Accounts
	catalog  *catalog.Catalog
	orders   *orders.Orders
	stock    *stock.Stock
}

// New makes an Imports.
func New(d *db.DB, a *accounts.Accounts, c *catalog.Catalog, o *orders.Orders, s *stock.Stock) *Imports {
	return &Imports{db: d, accounts: a, catalog: c, orders: o, stock: s}
}

// kind is one kind of file.
type kind struct {
	name       string
	permission model.Permission
	columns    []table.Column
	// apply takes the file's chunks through run.chunk, always the same chunks in the same order.
	apply func(context.Context, *run) error
}

var kinds = []kind{warehouseKind, productKind, priceKind, stockKind, userKind, shopKind, orderKind}

// Kinds names the kinds of file, in an order in which an empty installation can import them.
func Kinds() []string { return db.Column(kinds, func(k kind) string { return k.name }) }

// Request is a file to import.
type Request struct {
	Kind    string
	Name    string // of the file, for the list of jobs
	File    io.Reader
	DryRun  bool
	Mapping map[string]int // see table.Options
	Sheet   string
}

// File is a request whose file has been checked as a whole.
type File struct {
	*table.Table

	kind kind
	name string
}

// Open reads a request's file. Required columns may still be missing, so that a person can map them.
func Open(actor model.Actor, request Request) (*File, error) {
	at := slices.IndexFunc(kinds, func(k kind) bool { return k.name == request.Kind })
	if at < 0 {
		return nil, model.Invalid("import.unknown_kind", "Kind", model.Clip(request.Kind, model.MaxCodeLength), "Kinds", strings.Join(Kinds(), ", "))
	}
	if err := actor.Require(kinds[at].permission); err != nil {
		return nil, err
	}
	data, err := table.Read(request.File)
	if err != nil {
		return nil, err
	}
	opened, err := table.Open(data, table.Options{Columns: kinds[at].columns, Mapping: request.Mapping, Sheet: request.Sheet})
	if err != nil {
		return nil, err
	}
	return &File{Table: opened, kind: kinds[at], name: model.Clip(request.Name, model.MaxNameLength)}, nil
}

// Complete fails if the file lacks a column that its kind needs.
func (f *File) Complete() error {
	if err := f.Table.Complete(); err != nil || f.kind.name != "orders" || f.Has("units") || f.Has("cases") {
		return err
	}
	return model.Invalid("import.no_quantity_column")
}

// Counts are of rows. One that changes nothing is already applied.
type Counts struct {
	Applied        int
	AlreadyApplied int
	Rejected       int
}

// Rejection is a row that was not applied, by the number that a spreadsheet shows.
type Rejection struct {
	Row    int
	Reason *model.Error
}

// Result is what an import did, or would do.
type Result struct {
	Job int64 // zero in a dry run
	Counts
	Rejections []Rejection
	Ignored    []string // headers that were not understood
}

// Run imports a file and waits for the result. After an error, the result holds what was done before it.
func (i *Imports) Run(ctx context.Context, actor model.Actor, request Request) (Result, error) {
	file, err := Open(actor, request)
	if err != nil {
		return Result{}, err
	}
	if err := file.Complete(); err != nil {
		return Result{}, err
	}
	result := Result{Ignored: file.Ignored(), Rejections: []Rejection{}}
	if !request.DryRun {
		if result.Job, err = i.Start(ctx, actor, file); err != nil {
			return result, err
		}
	}
	r := &run{Imports: i, actor: actor, file: file, job: result.Job, rejected: map[int]bool{}, report: func(t tally) {
		result.Applied += t.applied
		result.AlreadyApplied += t.alreadyApplied
		result.Rejected += len(t.rejections)
		result.Rejections = append(result.Rejections, t.rejections...)
	}}
	err = file.kind.apply(ctx, r)
	slices.SortFunc(result.Rejections, func(a, b Rejection) int { return cmp.Compare(a.Row, b.Row) })
	return result, err
}
