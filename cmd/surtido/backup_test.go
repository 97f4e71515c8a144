package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"surtido/internal/testenv"
)

// execute runs statements behind the product's back.
func execute(t *testing.T, databaseURL, sql string) error {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), sql)
	return err
}

// follow reads the feed from a cursor until the order is ready, and returns the cursor after that.
func (a api) follow(cursor, orderID string) string {
	a.t.Helper()
	type event struct {
		OrderID string `json:"order_id"`
		Kind    string
	}
	testenv.Eventually(a.t, "the feed has order "+orderID, func() bool {
		var page struct {
			Items []event
			Next  string
		}
		a.call(http.MethodGet, "/events?limit=1000&after="+cursor, "", "", http.StatusOK, &page)
		cursor = page.Next
		return slices.Contains(page.Items, event{orderID, "ready"})
	})
	return cursor
}

func TestABackupTakenWhileOrdersFlowLivesOnInANewCluster(t *testing.T) {
	t.Parallel()
	logistics := testenv.NewReceiver(t)
	old, file := testenv.NewInstallation(t), filepath.Join(t.TempDir(), "backup")
	old.Env = []string{"SURTIDO_LOGISTICS_URL=" + logistics.URL, "SURTIDO_WEBHOOK_SECRET=" + testenv.WebhookSecret}
	// More transactions than a new cluster will have seen.
	must(t, execute(t, old.DatabaseURL, `DO $$ BEGIN FOR n IN 1..5000 LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP; END $$`))
	server := old.Start("serve")
	a := api{t, server.Ready(), stockCompany(old)}
	old.Must("import", "stock", old.File("stock.csv", "warehouse,sku,quantity\nLIM,RICE,1000000"))
	first := a.place("first", 3)
	a.follow("", first.ID)
	old.Must("rebuild") // It moves the reports' position past the first order.

	saving, placed := old.Start("backup", file), 0
	testenv.Eventually(t, "the backup ends", func() bool {
		placed++
		a.place(fmt.Sprint("during ", placed), 1)
		return saving.Stdout()+saving.Stderr() != ""
	})
	wantResult(t, saving.Wait(), 0, "Saved")
	lost := a.place("after", 1)
	cursor := a.follow("", lost.ID)
	server.Stop()
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 {
		t.Fatalf("the file is %v: %v", info, err)
	}
	wantResult(t, old.Run("restore", file), exitFailed, "never overwrites")

	restored := testenv.NewPrivateInstallation(t)
	restored.Env = old.Env
	restored.Must("restore", file)
	a.url = restored.Start("serve").Ready()
	if again := a.place("first", 3); again.ID != first.ID {
		t.Errorf("the same key made order %s, then %s", first.ID, again.ID)
	}
	next := a.place("next", 4)
	if len(next.ID) <= len(lost.ID) {
		t.Errorf("order %s may reuse an id that logistics has seen, as %s was lost", next.ID, lost.ID)
	}
	a.follow("", first.ID)
	a.follow(cursor, next.ID)
	testenv.Eventually(t, "logistics has the new order", func() bool {
		return slices.ContainsFunc(logistics.Calls("order.ready"), func(c testenv.Call) bool { return c.OrderID() == next.ID })
	})
	restored.Must("verify")
}

func TestBackupAndRestoreDestroyNothing(t *testing.T) {
	t.Parallel()
	source, file := testenv.NewInstallation(t), filepath.Join(t.TempDir(), "backup")
	source.Must("migrate")
	source.Must("backup", file)
	source.Must("backup", file)
	whole, err := os.ReadFile(file)
	must(t, err)
	wantResult(t, source.Run("backup", source.File("prices.csv", "sku,price")), exitFailed, "not a backup")

	target := testenv.NewPrivateInstallation(t)
	flipped := func(at int) []byte { return slices.Concat(whole[:at], []byte{whole[at] ^ 1}, whole[at+1:]) }
	for _, content := range [][]byte{
		nil, []byte("sku,price"), whole[:len(whole)/2], whole[:len(whole)-1], flipped(len(whole) / 2), flipped(len(whole) - 6),
	} {
		wantResult(t, target.Run("restore", target.File("backup", string(content))), exitFailed, "damaged")
	}
	if entries, _ := os.ReadDir(target.Data); len(entries) > 0 {
		t.Errorf("the data folder has %v", entries)
	}

	target.DatabaseURL = testenv.EmptyDatabase(t)
	must(t, execute(t, target.DatabaseURL, `CREATE TABLE someone_elses ()`))
	wantResult(t, target.Run("restore", file), exitFailed, "never overwrites")
	wantResult(t, target.Run("backup", file), exitFailed, "no Surtido data")
	entries, _ := os.ReadDir(filepath.Dir(file))
	if now, _ := os.ReadFile(file); len(entries) != 1 || !slices.Equal(now, whole) {
		t.Errorf("a backup that failed changed the earlier one, or left a file: %v", entries)
	}
}

func TestALaterSchemaIsRefusedOnlyIfItSaysSo(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	must(t, execute(t, i.DatabaseURL, `ALTER TABLE orders ADD later text; INSERT INTO goose_db_version (version_id, is_applied) VALUES (90000, true)`))
	server := i.Start("serve")
	a := api{t, server.Ready(), stockCompany(i)}
	a.waitUntilReady(a.place("first", 3).ID)
	server.Stop()

	must(t, execute(t, i.DatabaseURL, `UPDATE schema_compatibility SET oldest_code = 90000`))
	wantResult(t, i.Run("serve"), exitFailed, "a later Surtido")
	file := i.File("backup", "")
	i.Must("backup", file)
	wantResult(t, i.Run("restore", file), exitFailed, "a later one")
}

func TestTheFeedGoesOnAfterACopyMadeWithOtherTools(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	token := stockCompany(i)
	i.Must("import", "orders", i.File("orders.csv", "reference,shop,sku,units\nR1,S1,RICE,1"))
	must(t, execute(t, i.DatabaseURL, `SET session_replication_role = replica; UPDATE order_events SET xid = '3000000000'`))
	a := api{t, i.Start("serve").Ready(), token}
	var page struct{ Items []struct{ Kind string } }
	testenv.Eventually(t, "the feed has new events", func() bool {
		a.call(http.MethodGet, "/events", "", "", http.StatusOK, &page)
		return len(page.Items) > 1
	})
	if page.Items[0].Kind != "placed" {
		t.Errorf("the feed is %v", page.Items)
	}
}
