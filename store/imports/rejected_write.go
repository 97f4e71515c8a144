package imports

import (
	"context"
	"errors"
	"slices"

	"surtido/internal/table"
	"surtido/store/model"
)

// RejectedFile says how a job's rejected rows are given back.
type RejectedFile struct {
	// Headers are those of the two columns that come first: the row's number, and what is wrong with it.
	Headers [2]string
	Explain func(*model.Error) string
	Create  func(format table.Format, header []string) (table.Writer, error)
}

// WriteRejected gives back the rejected rows as they came and in the format they came in, to be mended and sent again.
func (i *Imports) WriteRejected(ctx context.Context, actor model.Actor, id int64, to RejectedFile) (err error) {
	job, err := i.Job(ctx, actor, id)
	if err != nil {
		return err
	}
	done, err := i.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	file, err := i.openFile(ctx, job)
	if err != nil {
		return err
	}
	writer, err := to.Create(file.Format(), slices.Concat(to.Headers[:], file.Header))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()

	var waiting []Rejection
	for row, err := range file.Rows() {
		if err == nil && len(waiting) == 0 {
			waiting, err = i.rejections(ctx, id, int64(row.Number-1), chunkRows)
		}
		if err != nil || len(waiting) == 0 {
			return err
		}
		if waiting[0].Row == row.Number {
			if err := writer.Write(append([]any{row.Number, to.Explain(waiting[0].Reason)}, row.Values()...)...); err != nil {
				return err
			}
			waiting = waiting[1:]
		}
	}
	return nil
}
