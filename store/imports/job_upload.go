package imports

import (
	"context"
	"slices"
	"time"

	"surtido/internal/table"
	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

const (
	maxHeadings = 250
	// How long a file is kept: to be confirmed, and then to go on or to give back its rejected rows.
	keptUnconfirmed = 24 * time.Hour
	keptConfirmed   = 30 * 24 * time.Hour
)

// Upload checks a file as a whole, keeps it, and asks for its dry run. Nothing is applied until Confirm.
func (i *Imports) Upload(ctx context.Context, actor model.Actor, request Request) (id int64, err error) {
	if err := actor.Require(model.UseFiles); err != nil {
		return 0, err
	}
	done, err := i.takeTurn(ctx)
	if err != nil {
		return 0, err
	}
	defer done()
	k, content, file, err := request.open(actor)
	if err != nil {
		return 0, err
	}
	headings, err := headingsOf(file)
	if err != nil {
		return 0, err
	}
	state := Checking
	if k.checkMapping(file.Mapping) != nil {
		state = Mapping
	} else if err := k.checkSize(file); err != nil {
		return 0, err
	}
	err = i.db.TransactBulk(ctx, func(tx *db.Tx) error {
		forgetExpired(tx)
		id, _, err = db.Value[int64](ctx, tx, `
			INSERT INTO import_jobs (kind, name, actor_id, session_id, state, rows, headings, mapping)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`,
			k.name, model.Clip(request.Name, model.MaxNameLength), actor.ID, actor.SessionID, state, file.Len, headings, file.Mapping)
		tx.Queue(`INSERT INTO import_files VALUES ($1, $2, now() + $3)`, id, content, keptUnconfirmed)
		if state == Checking {
			outbox.Add(tx, model.WorkImport, id)
		}
		return err
	})
	return id, err
}

// takeTurn bounds the memory that requests spend on whole files.
func (i *Imports) takeTurn(ctx context.Context) (done func(), err error) {
	select {
	case i.turns <- struct{}{}:
		return func() { <-i.turns }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func headingsOf(file *table.Table) ([]Heading, error) {
	for row, err := range file.Rows() {
		if err != nil {
			return nil, err
		}
		var headings []Heading
		for at, example := range row.Excerpt(len(file.Header)) {
			headings = append(headings, Heading{Position: at + 1, Text: model.Clip(file.Header[at], model.MaxCodeLength), Example: example})
		}
		headings = slices.DeleteFunc(headings, func(h Heading) bool { return h.Text == "" && h.Example == "" })
		if len(headings) > maxHeadings {
			return nil, model.TooLarge("import.too_many_columns", "Max", maxHeadings)
		}
		return headings, nil
	}
	return nil, model.Invalid("import.no_rows")
}

func forgetExpired(tx *db.Tx) {
	tx.Queue(`
		WITH expired AS (
			SELECT id, confirmed_at FROM import_files JOIN import_jobs ON id = job_id
			WHERE expires_at < now() AND state <> 'importing' FOR UPDATE SKIP LOCKED),
		drafts AS (DELETE FROM import_jobs WHERE id IN (SELECT id FROM expired WHERE confirmed_at IS NULL))
		DELETE FROM import_files WHERE job_id IN (SELECT id FROM expired WHERE confirmed_at IS NOT NULL)`)
}

// openFile reads a job's file as its mapping says.
func (i *Imports) openFile(ctx context.Context, job Job) (*table.Table, error) {
	content, found, err := db.Value[[]byte](ctx, i.db, `SELECT content FROM import_files WHERE job_id = $1`, job.ID)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, model.NotFound("import.file_gone")
	}
	options := table.Options{Columns: job.Describe().Columns, Mapping: map[string]int{}}
	for _, column := range options.Columns {
		options.Mapping[column.Name] = job.Mapping[column.Name]
	}
	return table.Open(content, options)
}
