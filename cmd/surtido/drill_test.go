package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"surtido/internal/drill"
	"surtido/internal/testenv"
)

func TestADrillTouchesNothingThatTheSettingsName(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	scratch, page, logistics := t.TempDir(), filepath.Join(t.TempDir(), "report.html"), testenv.NewReceiver(t)
	i.DatabaseURL = testenv.EmptyDatabase(t)
	i.Env = []string{"TMPDIR=" + scratch, "SURTIDO_LOGISTICS_URL=" + logistics.URL, "SURTIDO_WEBHOOK_SECRET=" + testenv.WebhookSecret}
	wantResult(t, i.Run("drill", "D9", "--report", page), exitNothingDone, "S1")

	result := i.Run("drill", "d5", "--counts-only", "--json", "--report", page)
	var report drill.Report
	must(t, json.Unmarshal([]byte(result.Stdout), &report))
	// Among other tests, the machine may be too busy for the background load.
	if verdict := report.Results[0].Verdict; len(report.Results) != 1 || verdict == drill.Failed || (result.Code == 0) != (verdict == drill.Passed) {
		t.Errorf("exit code %d and %s", result.Code, result.Stdout)
	}
	if html, err := os.ReadFile(page); err != nil || !strings.Contains(string(html), "delivered twice") {
		t.Errorf("the report is %q, %v", html, err)
	}

	conn, err := pgx.Connect(t.Context(), i.DatabaseURL)
	must(t, err)
	defer conn.Close(t.Context())
	var tables int
	must(t, conn.QueryRow(t.Context(), `SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`).Scan(&tables))
	inData, _ := os.ReadDir(i.Data)
	leftOver, _ := os.ReadDir(scratch)
	if tables > 0 || len(logistics.Calls()) > 0 || len(inData) > 0 || len(leftOver) > 0 {
		t.Errorf("%d tables, %d calls to logistics, %v in the data folder, %v left over", tables, len(logistics.Calls()), inData, leftOver)
	}
}
