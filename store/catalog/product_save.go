package catalog

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const maxUnitsPerCase = 100_000

// ProductChange adds a product, or changes the one with its SKU.
type ProductChange struct {
	SKU          string
	Version      int // the one that the editor saw; zero: any
	Name         Optional[string]
	Barcode      Optional[string]
	UnitsPerCase Optional[int64]
	Category     Optional[string]
}

// SaveProducts carries out changes in one transaction, and gives an outcome for each.
func (c *Catalog) SaveProducts(ctx context.Context, batch Batch, changes []ProductChange) ([]Outcome, error) {
	return save(ctx, c, saveProducts, batch, changes)
}

type productRecord struct {
	Key          string `json:"key"`
	SKU          string `json:"sku"`
	Name         string `json:"name"`
	Barcode      string `json:"barcode"`
	UnitsPerCase int64  `json:"units_per_case"`
	Category     string `json:"category"`
}

func (r productRecord) identity() string { return r.Key }

var saveProducts = declare(table[productRecord]{
	name: "products", key: []string{"key"}, columns: []string{"sku", "name", "barcode", "units_per_case", "category"}, check: checkProduct,
}, func(_ context.Context, _ *scope, changes []ProductChange) ([]draft[productRecord], error) {
	return db.Column(changes, ProductChange.draft), nil
})

func (c ProductChange) draft() draft[productRecord] {
	if err := checkCode("sku", c.SKU); err != nil {
		return refused[productRecord](err)
	}
	blank := productRecord{Key: model.CodeKey(c.SKU), SKU: strings.TrimSpace(c.SKU), UnitsPerCase: 1}
	return draft[productRecord]{blank: blank, version: c.Version, edit: func(r *productRecord) error {
		c.Name.copyTo(&r.Name)
		c.Barcode.copyTo(&r.Barcode)
		c.UnitsPerCase.copyTo(&r.UnitsPerCase)
		c.Category.copyTo(&r.Category)
		// A label prints its digits in groups, but a scanner sends none.
		r.Barcode = strings.ReplaceAll(r.Barcode, " ", "")
		return nil
	}}
}

// barcodeShape asks for no check digit: real labels fail theirs.
var barcodeShape = regexp.MustCompile(`^[0-9A-Za-z-]{0,48}$`)

func checkProduct(_ context.Context, _ *scope, _ *productRecord, after productRecord) error {
	if !barcodeShape.MatchString(after.Barcode) {
		return model.Invalid("catalog.bad_barcode", "Code", quoted(after.Barcode))
	}
	return cmp.Or(
		checkRequired("name", after.Name, model.MaxNameLength),
		checkRange("units_per_case", after.UnitsPerCase, 1, maxUnitsPerCase),
		model.CheckText(after.Category, model.MaxNameLength),
	)
}
