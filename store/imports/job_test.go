package imports_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"surtido/internal/table"
	"surtido/internal/testenv"
	"surtido/store/imports"
	"surtido/store/model"
)

func (c company) upload(kind, file string) int64 {
	c.t.Helper()
	id, err := c.Imports.Upload(c.t.Context(), c.actor, imports.Request{Kind: kind, Name: "list.csv", File: strings.NewReader(file)})
	c.Must(err)
	return id
}

func (c company) job(id int64) imports.Report {
	c.t.Helper()
	report, err := c.Imports.Report(c.t.Context(), c.actor, id, 0)
	c.Must(err)
	return report
}

// settles lets a worker do what is waiting, and compares the job's state and counts.
func (c company) settles(id int64, want string) {
	c.t.Helper()
	c.Run(c.Imports.Work)
	report := c.job(id)
	got := fmt.Sprint(report.State, " ", describe(imports.Result{Counts: report.Counts}, nil))
	for _, rejection := range report.Rejections {
		got += fmt.Sprintf(" %d:%s", rejection.Row, rejection.Reason.Key)
	}
	if report.Failure != nil {
		got += " " + report.Failure.Key
	}
	if got != want {
		c.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func (c company) confirm(id int64) {
	c.t.Helper()
	c.Must(c.Imports.Confirm(c.t.Context(), c.actor, id, c.job(id).Pass))
}

func (c company) refuses(err error, kind model.ErrorKind) {
	c.t.Helper()
	if !model.IsKind(err, kind) {
		c.t.Errorf("got %v, want %s", err, kind)
	}
}

func rows(header, format string, count int) string {
	lines := []string{header}
	for i := range count {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return strings.Join(lines, "\n")
}

func TestUploadFromMappingToMendedRows(t *testing.T) {
	c := open(t).as("manager")
	ctx := t.Context()
	id := c.upload("products", "id;texto;ean\nA;Arroz Costeño;\nN1;Nuevo;75\nN2;=mal;7,5E+12\n")
	c.settles(id, "mapping 0/0/0")
	c.refuses(c.Imports.Confirm(ctx, c.actor, id, c.job(id).Pass), model.KindConflict)
	c.refuses(c.Imports.Map(ctx, c.actor, id, map[string]int{"sku": 1}), model.KindInvalid)
	c.refuses(c.Imports.Map(ctx, c.actor, id, map[string]int{"sku": 1, "name": 4}), model.KindInvalid)

	c.Must(c.Imports.Map(ctx, c.actor, id, map[string]int{"sku": 1, "name": 2}))
	c.settles(id, "checked 2/1/0")
	seen := c.job(id).Pass
	c.Must(c.Imports.Map(ctx, c.actor, id, map[string]int{"sku": 1, "name": 2, "barcode": 3}))
	c.settles(id, "checked 1/1/1 4:cell.lost_digits")
	if got := fmt.Sprint(c.job(id).Preview); got != "[{3 map[barcode:75 name:Nuevo sku:N1]}]" {
		t.Errorf("preview %s", got)
	}
	c.refuses(c.Imports.Confirm(ctx, c.actor, id, seen), model.KindConflict)
	c.refuses(c.Imports.Confirm(ctx, c.As("admin"), id, c.job(id).Pass), model.KindNotFound)
	c.stores(`SELECT sku FROM products WHERE key LIKE 'N%'`, "")

	c.confirm(id)
	c.confirm(id)
	c.settles(id, "done 1/1/1 4:cell.lost_digits")
	c.stores(`SELECT login, j.key LIKE '%:import:1:1' FROM journal j JOIN users u ON u.id = actor_id`, "(manager,t)")

	var rejected bytes.Buffer
	c.Must(c.Imports.WriteRejected(ctx, c.actor, id, imports.RejectedFile{
		Headers: [2]string{"row", "problem"},
		Explain: keyOf,
		Create: func(format table.Format, header []string) (table.Writer, error) {
			return table.NewWriter(&rejected, format, header...)
		},
	}))
	if got := rejected.String(); got != "\ufeffrow;problem;id;texto;ean\n4;cell.lost_digits;N2;'=mal;7,5E+12\n" {
		t.Errorf("rejected rows %q", got)
	}
}

func TestJobSurvivesItsWorker(t *testing.T) {
	c := open(t).as("admin")
	for _, each := range []struct{ kind, file, want, meanwhile, kept string }{
		{
			"products", rows("sku,name\nBAD,\x01", "N%d,n", 2100) + "\nN0,other", "done 2100/0/2 2:cell.unreadable 2103:import.contradicts",
			"sku,name\nN1500,edited", `SELECT count(*) FROM products WHERE name = 'edited'`,
		},
		{
			"stock", rows("warehouse,sku,quantity", "LIM,N%d,5", 2100), "done 2100/0/0",
			"warehouse,sku,quantity\nLIM,N1500,4", `SELECT count(*) FROM stock WHERE on_hand = 4`,
		},
		{
			"orders", rows("reference,shop,sku,units", "R%d,T1,A,1", 1100), "done 1100/0/0",
			"reference,shop,sku,units\nR1050,T1,A,1", `SELECT count(*) FROM orders WHERE reference = 'R1050'`,
		},
	} {
		c.SetStock("LIM", "A", 5000)
		id := c.upload(each.kind, each.file)
		c.Run(c.Imports.Work)
		c.confirm(id)

		// The second chunk commits, and its worker loses the database before counting it.
		c.Exec(`CREATE OR REPLACE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE USING ERRCODE = '57P01'; END $$`)
		c.Exec(`CREATE TRIGGER die BEFORE UPDATE ON import_jobs FOR EACH ROW WHEN (NEW.chunks = 2) EXECUTE FUNCTION die()`)
		_, err := c.Imports.Work(t.Context())
		c.refuses(err, model.KindUnavailable)
		c.Exec(`DROP TRIGGER die ON import_jobs`)
		c.run(each.kind, each.meanwhile)

		c.Exec(`UPDATE outbox SET due_at = now()`) // Its lease runs out.
		if c.settles(id, each.want); c.Number(each.kept) != 1 {
			t.Errorf("%s: what was written meanwhile was lost or repeated", each.kind)
		}
	}
	c.stores(`SELECT subject_id FROM outbox WHERE work = 'import'`, "")
}

func TestStoppedJobGoesOnLater(t *testing.T) {
	c := open(t).as("manager")
	ctx := t.Context()
	id := c.upload("products", rows("sku,name", "N%d,n", 2100))
	c.Run(c.Imports.Work)
	c.confirm(id)

	// The worker is held in its first chunk while the job is stopped.
	holder, err := c.Pool.Begin(ctx)
	c.Must(err)
	defer holder.Rollback(ctx)
	_, err = holder.Exec(ctx, `LOCK products`)
	c.Must(err)
	worked := make(chan error)
	go func() {
		_, err := c.Imports.Work(ctx)
		worked <- err
	}()
	testenv.Eventually(t, "the worker waits", func() bool { return c.Waiting() > 0 })
	_, err = c.Imports.Stop(ctx, c.actor, id)
	c.Must(err)
	c.Must(holder.Rollback(ctx))
	c.Must(<-worked)
	c.settles(id, "stopped 1000/0/0")

	c.confirm(id)
	c.Must(c.Accounts.SignOut(ctx, c.actor))
	c.settles(id, "stopped 1000/0/0 error.session_ended")
	c.stores(`SELECT count(*) FROM products WHERE key LIKE 'N%'`, "(1000)")

	c = c.as("manager")
	c.confirm(id)
	c.settles(id, "done 2100/0/0")
	c.stores(`SELECT job_id FROM import_files`, "")
}

func TestUnconfirmedUploadsAreForgotten(t *testing.T) {
	c := open(t).as("manager")
	const file = "sku,name\nN1,n\nN2,"
	discarded, expired, confirmed := c.upload("products", file), c.upload("products", file), c.upload("products", file)
	_, err := c.Imports.Stop(t.Context(), c.actor, discarded)
	c.Must(err)
	c.settles(expired, "checked 1/0/1 3:cell.empty")
	c.confirm(confirmed)
	c.Run(c.Imports.Work)
	c.Exec(`UPDATE import_files SET expires_at = now()`)
	c.upload("products", file)
	c.stores(`SELECT id, job_id IS NOT NULL FROM import_jobs LEFT JOIN import_files ON job_id = id ORDER BY id`, "(3,f) (4,t)")

	_, err = c.Imports.Upload(t.Context(), c.As("vendor"), imports.Request{Kind: "orders", File: strings.NewReader("a,b\n1,2")})
	c.refuses(err, model.KindForbidden)
}
