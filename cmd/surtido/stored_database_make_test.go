//go:build release

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"surtido/internal/testenv"
	"surtido/migrations"
)

func TestStoreThisReleasesDatabase(t *testing.T) {
	i := testenv.NewInstallation(t)
	a := useEverything(t, i, i.Start("demo").Ready())
	name := filepath.Join(testenv.Root(), "cmd/surtido/testdata", fmt.Sprintf("schema-%05d", migrations.Latest()))
	totals, err := json.MarshalIndent(a.totals(), "", "  ")
	must(t, err)
	must(t, os.WriteFile(name+".json", append(totals, '\n'), 0o644))
	t.Log(i.Must("backup", name+".backup"))
}
