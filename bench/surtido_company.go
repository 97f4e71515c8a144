package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	shopsPerWarehouse = 20
	buyers            = 8
)

// createCompany imports the catalogue as an operator would, and returns each buyer's token.
func (c *surtidoChain) createCompany(ctx context.Context) ([]string, error) {
	folder, err := os.MkdirTemp("", "surtido-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	for _, file := range []struct {
		kind, header string
		rows         int
		row          func(i int) string
	}{
		{"warehouses", "code,name,country", warehouses, func(i int) string { return fmt.Sprintf("W%d,Warehouse %[1]d,PE", i+1) }},
		{"products", "sku,name", products, func(i int) string { return fmt.Sprintf("P%d,Product %[1]d", i+1) }},
		{"prices", "sku,country,price", products, func(i int) string { return fmt.Sprintf("P%d,PE,%d.90", i+1, 1+i%20) }},
		{"stock", "warehouse,sku,quantity", warehouses * products, func(i int) string {
			return fmt.Sprintf("W%d,P%d,%d", i/products+1, i%products+1, openingStock)
		}},
		{"shops", "code,name,warehouse", warehouses * shopsPerWarehouse, func(i int) string {
			return fmt.Sprintf("S%d-%d,Shop %[1]d-%[2]d,W%[1]d", i/shopsPerWarehouse+1, i%shopsPerWarehouse)
		}},
		{"users", "login,name,role", buyers, func(i int) string { return fmt.Sprintf("buyer%d,Buyer %[1]d,manager", i) }},
	} {
		lines := []string{file.header}
		for i := range file.rows {
			lines = append(lines, file.row(i))
		}
		path := filepath.Join(folder, file.kind+".csv")
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			return nil, err
		}
		if _, err := c.run(ctx, "import", file.kind, path); err != nil {
			return nil, err
		}
	}

	tokens := make([]string, buyers)
	for i := range tokens {
		if tokens[i], err = c.run(ctx, "token", "create", "--user", fmt.Sprint("buyer", i)); err != nil {
			return nil, err
		}
	}
	// As for the peers: what was loaded has statistics, and the orders' tables have none.
	return tokens, execute(ctx, c.databaseURL, "ANALYZE warehouses, products, prices, stock, shops, users")
}
