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

// file is a table to import.
type file struct {
	kind, header string
	rows         int
	row          func(i int) string
}

var (
	warehouseFile = file{"warehouses", "code,name,country", warehouses, func(i int) string { return fmt.Sprintf("W%d,Warehouse %[1]d,PE", i+1) }}
	buyerFile     = file{"users", "login,name,role", buyers, func(i int) string { return fmt.Sprintf("buyer%d,Buyer %[1]d,manager", i) }}
)

func priceFile(products int) file {
	return file{"prices", "sku,country,price", products, func(i int) string { return fmt.Sprintf("P%d,PE,%.2f", i+1, float64(priceOf(i+1))/100) }}
}

// priceOf is in cents.
func priceOf(product int) int { return 190 + (product-1)%20*100 }

// createCompany imports the catalogue as an operator would.
func (c *surtidoChain) createCompany(ctx context.Context) error {
	if err := c.importFiles(ctx,
		warehouseFile,
		file{"products", "sku,name", products, func(i int) string { return fmt.Sprintf("P%d,Product %[1]d", i+1) }},
		priceFile(products),
		file{"stock", "warehouse,sku,quantity", warehouses * products, func(i int) string {
			return fmt.Sprintf("W%d,P%d,%d", i/products+1, i%products+1, openingStock)
		}},
		file{"shops", "code,name,warehouse", warehouses * shopsPerWarehouse, func(i int) string {
			return fmt.Sprintf("S%d-%d,Shop %[1]d-%[2]d,W%[1]d", i/shopsPerWarehouse+1, i%shopsPerWarehouse)
		}},
		buyerFile,
	); err != nil {
		return err
	}
	// As for the peers: what was loaded has statistics, and the orders' tables have none.
	return execute(ctx, c.databaseURL, "ANALYZE warehouses, products, prices, stock, shops, users")
}

func (c *surtidoChain) importFiles(ctx context.Context, files ...file) error {
	folder, err := os.MkdirTemp("", "surtido-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	for _, file := range files {
		path := filepath.Join(folder, file.kind+".csv")
		if err := os.WriteFile(path, []byte(file.text()), 0o600); err != nil {
			return err
		}
		if _, err := c.run(ctx, "import", file.kind, path); err != nil {
			return err
		}
	}
	return nil
}

func (f file) text() string {
	lines := []string{f.header}
	for i := range f.rows {
		lines = append(lines, f.row(i))
	}
	return strings.Join(lines, "\n")
}

func (c *surtidoChain) createTokens(ctx context.Context) (tokens []string, err error) {
	tokens = make([]string, buyers)
	for i := 0; i < buyers && err == nil; i++ {
		tokens[i], err = c.run(ctx, "token", "create", "--user", fmt.Sprint("buyer", i))
	}
	return tokens, err
}
