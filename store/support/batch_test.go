package support_test

import (
	"fmt"
	"testing"

	"surtido/store/model"
	"surtido/store/support"
)

func (d *desk) start(selection support.Selection, action support.Action) int64 {
	d.t.Helper()
	id, err := d.Support.StartBatch(d.t.Context(), d.ana, selection, support.Command{Action: action, Note: "outage"})
	d.Must(err)
	return id
}

func (d *desk) batch(id int64) support.Batch {
	d.t.Helper()
	batch, err := d.Support.Batch(d.t.Context(), d.ana, id)
	d.Must(err)
	return batch
}

func failures(batch support.Batch) (text string) {
	for _, failure := range batch.Failures {
		text += fmt.Sprintf("%d:%s ", failure.OrderID, failure.Err.Key)
	}
	return text
}

func TestABatchGoesOnPastFailuresAndNamesThem(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	d.stall(60, "T1", model.StageStock)
	d.do(d.admin, 2, support.Claim)
	seen := d.list(d.ana, support.Query{}).Newest
	late := d.stall(1, "T1", model.StageStock)[0]
	id := d.start(support.Selection{Through: seen}, support.Cancel)
	d.do(d.admin, 3, support.Forward, "Finanzas")

	_, err := d.Support.RunBatches(t.Context())
	d.Must(err)
	if batch := d.batch(id); !batch.Running() || batch.Tried == 0 || batch.Total != 60 {
		t.Errorf("after one slice: %+v", batch)
	}
	d.Run(d.Support.RunBatches)
	want(t, "failures", failures(d.batch(id)), "2:inbox.anothers 3:inbox.stale ")
	want(t, "done", d.batch(id).Done(), 58)
	want(t, "left", orderIDs(d.list(d.ana, support.Query{})), fmt.Sprint([]int64{2, 3, late}))

	// A crash loses the marks, but not the writes.
	d.Exec(`UPDATE inbox_batch_items SET tried = false, failure = NULL`)
	d.Exec(`INSERT INTO outbox (work, subject_id) VALUES ($1, $2)`, support.BatchWork, id)
	d.Run(d.Support.RunBatches)
	want(t, "done after a crash", d.batch(id).Done(), 58)
	want(t, "credit notes", d.Number(`SELECT count(*) FROM documents WHERE kind = 'credit_note'`), 58)
}

func TestABatchIsItsOwnersAndEndsWithTheirSession(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	d.stall(1, "T1", model.StageStock)
	selection := support.Selection{Targets: []support.Target{{OrderID: 1, Version: 1}, {OrderID: 1, Version: 1}}}
	stopped, orphan := d.start(selection, support.Claim), d.start(selection, support.Claim)
	_, err := d.Support.Batch(t.Context(), d.admin, stopped)
	d.refuses(err, "error.not_found")
	d.refuses(d.Support.StopBatch(t.Context(), d.admin, stopped), "error.not_found")
	d.Must(d.Support.StopBatch(t.Context(), d.ana, stopped))
	d.Exec(`UPDATE sessions SET ended_at = now() WHERE id = $1`, d.ana.SessionID)

	d.Run(d.Support.RunBatches)
	want(t, "stopped", d.batch(stopped).Tried, 0)
	want(t, "orphan", failures(d.batch(orphan)), "1:error.session_ended ")
	want(t, "assignee", d.item(1).AssigneeID, 0)

	_, err = d.Support.StartBatch(t.Context(), d.admin, support.Selection{}, support.Command{Action: support.Retry})
	d.refuses(err, "inbox.batch.empty")
	_, err = d.Support.StartBatch(t.Context(), d.admin, support.Selection{Targets: make([]support.Target, support.MaxBatch+1)}, support.Command{Action: support.Retry})
	d.refuses(err, "inbox.batch.too_large")
}

func TestOldBatchesAreForgottenOnceTheyAreOver(t *testing.T) {
	d := openDesk(t)
	all := support.Selection{Through: d.stall(1, "T1", model.StageStock)[0]}
	d.start(all, support.Claim)
	recent := d.start(all, support.Claim)
	d.Run(d.Support.RunBatches)
	waiting := d.start(all, support.Claim)
	d.Exec(`UPDATE inbox_batches SET started_at = now() - interval '31 days' WHERE id <> $1`, recent)
	d.start(all, support.Claim)
	want(t, "the oldest batch", d.Number(`SELECT min(id) FROM inbox_batches`), recent)
	want(t, "items of the batch that still waits", d.batch(waiting).Total, 1)
}
