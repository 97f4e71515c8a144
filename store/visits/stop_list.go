package visits

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// MaxStops is the most shops that a day's round shows.
const MaxStops = 200

// Stop is a shop as a vendor needs to know it at its door. Days are its warehouse's.
type Stop struct {
	ShopID              int64
	Code, Name, Address string
	Country, TimeZone   string
	Blocked             bool
	Latitude, Longitude *float64
	Weekdays            int // bit 0 is Sunday
	Today               time.Time

	OrderedOn *time.Time // of its last order that stands, whoever placed it
	LastTotal model.Money
	VisitedOn *time.Time // of its last visit without a sale
	Reason    Reason
}

// Ordered reports whether the shop has ordered today.
func (s Stop) Ordered() bool { return s.OrderedOn != nil && s.OrderedOn.Equal(s.Today) }

// Visited reports whether it was visited today, and has bought nothing.
func (s Stop) Visited() bool { return !s.Ordered() && s.VisitedOn != nil && s.VisitedOn.Equal(s.Today) }

// Today lists, in visit order, the vendor's shops that are due today. more is set if there are over MaxStops.
func (v *Visits) Today(ctx context.Context, actor model.Actor) (stops []Stop, more bool, err error) {
	var where db.Where
	where.And("s.visit_days & (1 << extract(dow FROM now() AT TIME ZONE w.time_zone)::int) <> 0")
	stops, err = v.stops(ctx, actor, where, MaxStops+1)
	return stops[:min(len(stops), MaxStops)], len(stops) > MaxStops, err
}

// Stops lists, in visit order, those of these shops that are the vendor's, whichever day they are due.
func (v *Visits) Stops(ctx context.Context, actor model.Actor, shopIDs ...int64) ([]Stop, error) {
	var where db.Where
	where.And("s.id = ANY (?)", shopIDs)
	return v.stops(ctx, actor, where, len(shopIDs))
}

func (v *Visits) stops(ctx context.Context, actor model.Actor, where db.Where, limit int) (stops []Stop, err error) {
	if err := actor.Require(model.RecordVisits); err != nil {
		return nil, err
	}
	where.And("s.vendor_id = ?", actor.ID)
	return stops, db.Each(ctx, v.db, func(row pgx.CollectableRow) error {
		var s Stop
		err := row.Scan(&s.ShopID, &s.Code, &s.Name, &s.Address, &s.Country, &s.TimeZone, &s.Blocked, &s.Latitude, &s.Longitude, &s.Weekdays,
			&s.Today, &s.OrderedOn, &s.LastTotal.Minor, &s.LastTotal.Currency, &s.VisitedOn, &s.Reason)
		stops = append(stops, s)
		return err
	}, `SELECT s.id, s.code, s.name, s.address, w.country, w.time_zone, s.blocked, s.latitude, s.longitude, s.visit_days,
			(now() AT TIME ZONE w.time_zone)::date, (o.placed_at AT TIME ZONE w.time_zone)::date, coalesce(o.net + o.tax, 0), coalesce(o.currency, ''),
			v.day, coalesce(v.reason, '')
		FROM shops s JOIN warehouses w ON w.id = s.warehouse_id
		LEFT JOIN LATERAL (`+orderlog.Latest+` LIMIT 1) o ON true
		LEFT JOIN LATERAL (SELECT day, reason FROM standing_visits WHERE shop_id = s.id ORDER BY day DESC, at DESC LIMIT 1) v ON true
		WHERE `+where.SQL()+` ORDER BY nullif(s.visit_order, 0), s.search, s.id LIMIT `+where.Arg(limit), where.Args...)
}
