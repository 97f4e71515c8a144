// Package catalog holds the back office's screens for products, prices, taxes, warehouses, shops and their vendors.
package catalog

import (
	"context"
	"strconv"

	"surtido/views/messages"
)

// Section is one of the catalogue's lists.
type Section string

// The sections.
const (
	Products   Section = "products"
	Prices     Section = "prices"
	Taxes      Section = "taxes"
	Warehouses Section = "warehouses"
	Shops      Section = "shops"
	Vendors    Section = "vendors"
)

var sections = []Section{Products, Prices, Taxes, Warehouses, Shops, Vendors}

// CursorParam holds the key after which a page of a list starts.
const CursorParam = "after"

// Path is the address of the section's list.
func (s Section) Path() string { return "/catalog/" + string(s) }

// Of is the address of one of the section's records.
func (s Section) Of(id int64) string { return s.Path() + "/" + strconv.FormatInt(id, 10) }

func (s Section) title(ctx context.Context) string {
	return messages.T(ctx, "catalog.section."+string(s))
}

func pricePath(productID int64, country string) string { return Prices.Of(productID) + "/" + country }

func taxesPath(country string) string { return Taxes.Path() + "/" + country }
