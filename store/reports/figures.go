package reports

import (
	"time"

	"surtido/store/internal/rollup"
	"surtido/store/model"
)

// Figures is what was sold. Amounts are in minor units, after discounts and before tax.
type Figures struct {
	Orders, Cancellations        int64
	Ordered, Cancelled, Returned int64
	Net                          int64 // ordered, less cancelled and returned; of a shortage, what was lost
	Units                        int64 // of a product
}

func (f *Figures) add(measure rollup.Measure, sum rollup.Sum) {
	switch measure {
	case rollup.Placed:
		f.Orders, f.Ordered, f.Net = f.Orders+sum.Count, f.Ordered+sum.Amount, f.Net+sum.Amount
	case rollup.Cancelled:
		f.Cancellations, f.Cancelled, f.Net = f.Cancellations+sum.Count, f.Cancelled+sum.Amount, f.Net-sum.Amount
	case rollup.Returned:
		f.Returned, f.Net = f.Returned+sum.Amount, f.Net-sum.Amount
	default:
	}
}

// Speed is the time from an order's confirmation until it was ready for logistics, within 2%.
type Speed struct {
	Ready       int64 // orders
	Median, P95 time.Duration
}

// Milliseconds writes a wait for files and the API.
func Milliseconds(wait time.Duration) float64 { return float64(wait.Microseconds()) / 1000 }

func speedOf(waits rollup.Waits) Speed {
	speed := Speed{Median: waits.Percentile(50), P95: waits.Percentile(95)}
	for _, count := range waits {
		speed.Ready += count
	}
	return speed
}

// Row is the figures of one warehouse, vendor or product. A vendor with no Code stands for the shops that have none.
type Row struct {
	Code, Name string
	Figures
	Speed Speed // of a warehouse
}

// Step is the length of the points of a series.
type Step string

// The steps.
const (
	Hourly  Step = "hour"
	Daily   Step = "day"
	Monthly Step = "month"
)

// Point is one step of a series. Start is a local time, written as if in UTC.
type Point struct {
	Start       time.Time
	Orders, Net int64
}

// List is a way to break a country's figures down.
type List string

// The lists.
const (
	Warehouses List = "warehouses"
	Vendors    List = "vendors"
	Products   List = "products"
	Shortages  List = "shortages"
)

// Lists names them all.
var Lists = []List{Warehouses, Vendors, Products, Shortages}

// OfProducts tells whether its rows have units rather than orders.
func (l List) OfProducts() bool { return l == Products || l == Shortages }

// Ranking is part of a list, highest amount first.
type Ranking struct {
	Rows []Row
	Of   int // how many rows the whole list has
}

// Country is the figures of one country, in its currency. Nothing adds two of them.
type Country struct {
	Code, Currency string
	From, To       time.Time // local days
	Figures
	Lost, LostUnits int64 // to shortages
	Speed           Speed
	Step            Step
	Series          []Point
	Lists           map[List]Ranking
}

// Money is an amount in the country's currency.
func (c Country) Money(minor int64) model.Money {
	return model.Money{Minor: minor, Currency: c.Currency}
}
