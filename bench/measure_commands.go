package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// timedCommands run in this order in one folder, so an import finds the file that an export left.
var timedCommands = []string{
	"export products products.xlsx", "import products products.xlsx",
	"export shops shops.csv", "import shops shops.csv",
	"export stock stock.csv", "export orders orders.csv",
	"verify", "rebuild",
}

// commands times each beside an idle server. It fails if `verify` finds anything wrong with the large company.
func commands(ctx context.Context, t *trial) (figures []figure, _ error) {
	folder, err := os.MkdirTemp("", "surtido-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	for _, line := range timedCommands {
		if !t.only.MatchString(line) {
			continue
		}
		args := strings.Fields(line)
		if len(args) > 1 {
			args[2] = filepath.Join(folder, args[2])
		}
		began := time.Now()
		if _, err := t.surtido().run(ctx, args...); err != nil {
			return nil, err
		}
		figures = append(figures, figure{"Seconds for `" + line + "`", time.Since(began).Seconds()})
	}
	return figures, nil
}
