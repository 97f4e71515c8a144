// Package campaigns keeps campaigns, decides who wins their prizes, and follows each prize to its end.
package campaigns

import (
	"strconv"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Campaigns reads and changes campaigns and prizes.
type Campaigns struct{ db *db.DB }

// New makes a Campaigns.
func New(d *db.DB) *Campaigns { return &Campaigns{db: d} }

// Operations lists the writes on campaigns and prizes.
func Operations() []gate.Declaration {
	return []gate.Declaration{create.Declaration, edit.Declaration, end.Declaration, handOver.Declaration, putBack.Declaration}
}

// Limits on one campaign.
const (
	MaxProducts = 2000 // with a discount
	MaxOffers   = 10   // of prizes
	MaxPrizes   = 1_000_000
)

const pageSize = 50

// Campaign is a window in which one country's shops get discounts and prizes.
type Campaign struct {
	Header
	Discounts []Discount `json:"discounts"` // the largest first
	Offers    []Offer    `json:"offers"`    // the smallest order first
}

// Header is a campaign without its offers.
type Header struct {
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Country string `json:"country"`
	model.Window
	EndedAt *time.Time `json:"ended_at,omitempty"` // if someone ended it early
	Version int        `json:"version"`

	Zones []string `json:"-"` // of its country's warehouses
}

// Product is named by its SKU when saving.
type Product struct {
	ProductID int64  `json:"product_id"`
	SKU       string `json:"sku"`
	Name      string `json:"-"`
}

// Discount is a percentage off one product.
type Discount struct {
	Product
	Rate model.Rate `json:"rate"`
}

// Offer is a number of prizes, each of some units of a product, for orders from a net amount.
type Offer struct {
	ID     int64 `json:"id"` // zero: a new one
	MinNet int64 `json:"min_net"`
	Product
	Units    int64 `json:"units"`
	Quantity int64 `json:"quantity"`
	Awarded  int64 `json:"-"`
}

// Phase is where a campaign stands.
type Phase string

// The phases.
const (
	Scheduled Phase = "scheduled"
	Running   Phase = "running" // in some warehouse
	Over      Phase = "over"
	Ended     Phase = "ended" // early
)

// Phase is where the campaign stands at an instant.
func (h Header) Phase(at time.Time) Phase {
	if h.EndedAt != nil {
		return Ended
	}
	phase := Over
	for _, name := range append([]string{h.Place().Zone}, h.Zones...) {
		zone, err := model.Zone(name)
		if err != nil {
			continue
		}
		if clock := model.LocalClock(at, zone); h.Holds(clock) {
			return Running
		} else if clock.Before(h.Starts) {
			phase = Scheduled
		}
	}
	return phase
}

// Place is the campaign's country.
func (h Header) Place() model.Country {
	country, _ := model.CountryByCode(h.Country)
	return country
}

// Money is an amount in the campaign's currency.
func (h Header) Money(minor int64) model.Money {
	return model.Money{Minor: minor, Currency: h.Place().Currency}
}

func subject(id int64) string { return "campaign:" + strconv.FormatInt(id, 10) }

// queueLock takes campaigns' locks, in the order of their ids, at the next flush.
func queueLock(tx *db.Tx, ids ...int64) {
	if !tx.Rehearsal {
		tx.Queue(`SELECT FROM campaigns WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE`, ids)
	}
}
