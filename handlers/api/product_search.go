package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/catalog"
	"surtido/store/model"
)

var searchProducts = huma.Operation{
	OperationID: "searchProducts", Method: http.MethodGet, Path: "/products", Tags: []string{"Catalogue"},
	Summary:     "Search products",
	Description: "Finds products by words of their name, code or barcode, in any order, ignoring accents and case. An exact code or barcode comes first.",
}

type productQuery struct {
	Text  string `query:"q" doc:"What to look for. Without it, every product is listed by name."`
	After string `query:"after" doc:"The previous page's next."`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

type product struct {
	SKU          string `json:"sku"`
	Name         string `json:"name"`
	Barcode      string `json:"barcode" doc:"Empty if it has none."`
	UnitsPerCase int    `json:"units_per_case"`
	Category     string `json:"category"`
}

type productPage struct {
	Items []product `json:"items" nullable:"false"`
	Next  string    `json:"next,omitempty" doc:"Send it as after to get the next page. Absent on the last."`
}

func (c *calls) searchProducts(ctx context.Context, actor model.Actor, in *productQuery) (*answer[productPage], error) {
	found, err := c.store.Catalog.Products(ctx, actor, catalog.ProductQuery{Text: in.Text, After: in.After, Limit: in.Limit})
	page := productPage{Items: make([]product, len(found.Items)), Next: found.Next}
	for i, p := range found.Items {
		page.Items[i] = product{p.SKU, p.Name, p.Barcode, p.UnitsPerCase, p.Category}
	}
	return &answer[productPage]{page}, err
}
