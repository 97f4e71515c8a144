// Package imports applies the rows of a file, chunk by chunk, through the same operations as the screens and the API,
// and exports what it can import.
//
// Run does it all in one call. An upload is a Job that a worker takes through a dry run and, once confirmed, a real one.
package imports

import (
	"cmp"
	"context"
	"io"
	"slices"

	"surtido/internal/table"
	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
	"surtido/store/stock"
)

// Imports runs imports and remembers their results.
type Imports struct {
	db           *db.DB
	installation string
	accounts     *accounts.Accounts
	catalog      *catalog.Catalog
	orders       *orders.Orders
	stock        *stock.Stock
	shipping     *shipping.Shipping

	turns chan struct{} // to hold an upload in memory
}

// New makes an Imports.
func New(d *db.DB, installationID string, a *accounts.Accounts, c *catalog.Catalog, o *orders.Orders, s *stock.Stock, sh *shipping.Shipping) *Imports {
	return &Imports{db: d, installation: installationID, accounts: a, catalog: c, orders: o, stock: s, shipping: sh, turns: make(chan struct{}, 3)}
}

// Request is a file to import.
type Request struct {
	Kind   string
	Name   string // of the file
	File   io.Reader
	DryRun bool
	// Explain words a rejection for Run. A file's worth of texts takes a fraction of the memory of their errors.
	Explain func(*model.Error) string
}

// Counts are of rows. One that changes nothing is already applied.
type Counts struct {
	Applied        int
	AlreadyApplied int
	Rejected       int
}

// Handled is how many rows have been counted.
func (c Counts) Handled() int { return c.Applied + c.AlreadyApplied + c.Rejected }

// Rejection is a row that was not applied, by the number that a spreadsheet shows.
type Rejection struct {
	Row    int
	Reason *model.Error
}

// Explained is a Rejection in words.
type Explained struct {
	Row    int    `json:"row"`
	Reason string `json:"reason"`
}

// Result is what an import did, or would do.
type Result struct {
	Job int64 // zero in a dry run
	Counts
	Rejections []Explained
	Ignored    []string // headers that were not understood
}

// Run imports a file and waits for the result. After an error, the result holds what was done before it.
func (i *Imports) Run(ctx context.Context, actor model.Actor, request Request) (Result, error) {
	k, _, file, err := request.open(actor)
	if err != nil {
		return Result{}, err
	}
	if err := cmp.Or(file.Complete(), k.checkMapping(file.Mapping)); err != nil {
		return Result{}, err
	}
	if err := k.checkSize(file); err != nil {
		return Result{}, err
	}
	result := Result{Ignored: file.Ignored(), Rejections: []Explained{}}
	job := Job{Kind: k.name, Name: model.Clip(request.Name, model.MaxNameLength), State: Checking, Pass: 1}
	if !request.DryRun {
		job.State = Importing
		job.ID, _, err = db.Value[int64](ctx, i.db, `
			INSERT INTO import_jobs (kind, name, actor_id, state, rows) VALUES ($1, $2, nullif($3::bigint, 0), $4, $5) RETURNING id`,
			job.Kind, job.Name, actor.ID, job.State, file.Len)
		if err != nil {
			return result, err
		}
	}
	result.Job = job.ID
	r := i.newRun(actor, job, file)
	r.report = func(t tally) {
		result.Applied += len(t.applied)
		result.AlreadyApplied += t.alreadyApplied
		result.Rejected += len(t.rejections)
		for _, rejection := range t.rejections {
			result.Rejections = append(result.Rejections, Explained{rejection.Row, request.Explain(rejection.Reason)})
		}
	}
	err = k.apply(ctx, r)
	slices.SortFunc(result.Rejections, func(a, b Explained) int { return cmp.Compare(a.Row, b.Row) })
	if err != nil || request.DryRun {
		return result, err
	}
	return result, i.finish(ctx, job, ending{state: Done})
}

func (request Request) open(actor model.Actor) (k kind, content []byte, file *table.Table, err error) {
	if k, err = kindFor(actor, request.Kind); err != nil {
		return k, nil, nil, err
	}
	if content, err = table.Read(request.File); err != nil {
		return k, nil, nil, err
	}
	file, err = table.Open(content, table.Options{Columns: k.columns})
	return k, content, file, err
}
