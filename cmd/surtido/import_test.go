package main

import (
	"encoding/json"
	"strings"
	"testing"

	"surtido/internal/testenv"
)

func TestOrdersAreImportedWithOrWithoutARunningServer(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	token := stockCompany(i)
	i.Must("import", "orders", i.File("early.csv", "reference,shop,sku,units\nA,S1,RICE,5"))

	a := api{t, i.Start("serve").Ready(), token}
	a.waitForStock(apiStock{OnHand: 95})
	i.Must("import", "orders", i.File("late.csv", "reference,shop,sku,units\nA,S1,RICE,5\nB,S1,RICE,7"))
	a.waitForStock(apiStock{OnHand: 88})
}

func TestImportReportsEachRowAndExitsAccordingly(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	file := i.File("warehouses.csv", "code,name,country\nLIM,Lima,PE\nPAR,Paris,FR\nBOG,Bogotá,CO")
	for _, c := range []struct {
		flags                   []string
		applied, alreadyApplied int
	}{
		{[]string{"--dry-run"}, 2, 0},
		{nil, 2, 0},
		{nil, 0, 2},
	} {
		result := i.Run(append([]string{"import", "warehouses", file, "--json"}, c.flags...)...)
		var report importReport
		must(t, json.Unmarshal([]byte(result.Stdout), &report))
		if result.Code != exitFailed || report.Applied != c.applied || report.AlreadyApplied != c.alreadyApplied || report.Rejected != 1 ||
			report.Rejections[0].Row != 3 || !strings.Contains(report.Rejections[0].Reason, "FR") || (report.Job == nil) != (c.flags != nil) {
			t.Errorf("with %v: exit code %d and %s", c.flags, result.Code, result.Stdout)
		}
	}

	clean := i.File("clean.csv", "code,name,country\nLIM,Lima,PE")
	wantResult(t, i.Run("import", "warehouses", clean, "--json"), 0, `"applied":0,"already_applied":1,"rejected":0,"rejections":[]}`)
	wantResult(t, i.Run("import", "warehouses", file), exitFailed, "Row 3: ")

	wrongKind := i.Run("import", "prices", clean)
	wantResult(t, wrongKind, exitNothingDone, "price")
	i.Env = []string{"LC_ALL=es_PE.UTF-8"}
	if inSpanish := i.Run("import", "prices", clean); inSpanish.Stderr == wrongKind.Stderr {
		t.Errorf("the refusal ignores the locale: %s", inSpanish.Stderr)
	}
}
