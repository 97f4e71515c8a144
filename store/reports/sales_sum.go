package reports

import (
	"cmp"
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/rollup"
	"surtido/store/model"
)

// A longer series goes by month.
const mostDays = 62

// countrySums gathers a Country.
type countrySums struct {
	Country
	warehouses    map[int64]*warehouseSums
	vendors       sums[Figures]
	sold, lost    productSums
	hours, points sums[Point] // by hour of the day; by Unix time of the start
}

type warehouseSums struct {
	Warehouse
	Figures
	waits rollup.Waits
}

type sums[T any] map[int64]*T

func (s sums[T]) of(id int64) *T {
	sum := s[id]
	if sum == nil {
		sum = new(T)
		s[id] = sum
	}
	return sum
}

func newCountrySums(code string, span rollup.Span) *countrySums {
	country, _ := model.CountryByCode(code)
	c := &countrySums{
		Country:    Country{Code: code, Currency: country.Currency, From: span.From, To: span.To, Step: Monthly, Lists: map[List]Ranking{}},
		warehouses: map[int64]*warehouseSums{}, vendors: sums[Figures]{},
		hours: sums[Point]{}, points: sums[Point]{},
	}
	if span.From.Equal(span.To) {
		c.Step = Hourly
	} else if span.To.Before(span.From.AddDate(0, 0, mostDays)) {
		c.Step = Daily
	}
	return c
}

// cover adds a warehouse. Around midnight, its today may not be its neighbour's.
func (c *countrySums) cover(w Warehouse, span rollup.Span) {
	c.warehouses[w.ID] = &warehouseSums{Warehouse: w, waits: rollup.Waits{}}
	if span.From.Before(c.From) {
		c.From = span.From
	}
	if span.To.After(c.To) {
		c.To = span.To
	}
}

func (c *countrySums) into(warehouseID int64, day time.Time) func(rollup.Cell, rollup.Sum) {
	if c.Step == Monthly {
		day = rollup.MonthOf(day)
	}
	warehouse, point := c.warehouses[warehouseID], c.points.of(day.Unix())
	return func(cell rollup.Cell, sum rollup.Sum) {
		switch measure := cell.Measure(); measure {
		case rollup.Sold:
			c.sold.of(cell.ID()).Add(sum)
		case rollup.Lost:
			c.lost.of(cell.ID()).Add(sum)
			c.Lost, c.LostUnits = c.Lost+sum.Amount, c.LostUnits+sum.Count
		case rollup.Waited:
			warehouse.waits[cell.ID()] += sum.Count
		case rollup.Hourly:
			point.add(sum)
			c.hours.of(cell.ID()).add(sum)
		default:
			c.add(measure, sum)
			warehouse.add(measure, sum)
			c.vendors.of(cell.ID()).add(measure, sum)
		}
	}
}

func (p *Point) add(sum rollup.Sum) { p.Orders, p.Net = p.Orders+sum.Count, p.Net+sum.Amount }

func (c *countrySums) finish(ctx context.Context, tx *db.Tx, query Query) (_ Country, err error) {
	waits := rollup.Waits{}
	for _, w := range c.warehouses {
		for bucket, count := range w.waits {
			waits[bucket] += count
		}
	}
	c.Speed, c.Series = speedOf(waits), c.series()
	for _, list := range query.Lists {
		if c.Lists[list], err = c.rank(ctx, tx, list, query); err != nil {
			return Country{}, err
		}
	}
	return c.Country, nil
}

func (c *countrySums) series() (points []Point) {
	add := func(start time.Time, p *Point) { points = append(points, Point{start, p.Orders, p.Net}) }
	switch c.Step {
	case Hourly:
		for hour := range int64(24) {
			add(c.From.Add(time.Duration(hour)*time.Hour), c.hours.of(hour))
		}
	case Daily:
		for day := c.From; !day.After(c.To); day = day.AddDate(0, 0, 1) {
			add(day, c.points.of(day.Unix()))
		}
	case Monthly:
		for month := rollup.MonthOf(c.From); !month.After(c.To); month = month.AddDate(0, 1, 0) {
			add(month, c.points.of(month.Unix()))
		}
	}
	return points
}

type label struct {
	ID         int64
	Code, Name string
}

// rank sorts a whole list, and reads the names of only the rows asked for.
func (c *countrySums) rank(ctx context.Context, tx *db.Tx, list List, query Query) (Ranking, error) {
	type place struct{ id, net int64 }
	var places []place
	names, products := `SELECT id, sku, name FROM products`, &c.sold
	row := func(id int64) Row {
		return Row{Figures: Figures{Units: products.of(id).Count, Net: products.of(id).Amount}}
	}
	switch list {
	case Warehouses:
		names = `SELECT id, code, name FROM warehouses`
		row = func(id int64) Row {
			return Row{Figures: c.warehouses[id].Figures, Speed: speedOf(c.warehouses[id].waits)}
		}
		for id, w := range c.warehouses {
			places = append(places, place{id, w.Net})
		}
	case Vendors:
		names = `SELECT id, login, name FROM users`
		row = func(id int64) Row { return Row{Figures: *c.vendors[id]} }
		for id, figures := range c.vendors {
			places = append(places, place{id, figures.Net})
		}
	case Shortages:
		products = &c.lost
		fallthrough
	case Products:
		for id, sum := range products.all {
			places = append(places, place{id, sum.Amount})
		}
	default:
		return Ranking{}, model.NotFound("error.not_found")
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(b.net, a.net), cmp.Compare(a.id, b.id)) })
	ranking := Ranking{Of: len(places)}
	if places = places[min(max(query.Skip, 0), len(places)):]; query.Limit > 0 {
		places = places[:min(query.Limit, len(places))]
	}
	labels, err := db.All[label](ctx, tx, names+` WHERE id = ANY ($1::bigint[])`, db.Column(places, func(p place) int64 { return p.id }))
	byID := make(map[int64]label, len(labels))
	for _, l := range labels {
		byID[l.ID] = l
	}
	ranking.Rows = db.Column(places, func(p place) Row {
		r := row(p.id)
		r.Code, r.Name = byID[p.id].Code, byID[p.id].Name
		return r
	})
	return ranking, err
}
