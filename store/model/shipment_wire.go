package model

import "time"

// ShipmentJSON is the shipment of an OrderJSON that has left the warehouse.
type ShipmentJSON struct {
	_           struct{}  `nullable:"true"`
	Version     int       `json:"version" doc:"Grows with each shipping, delivery and return. Send it with a change, to be refused if another came first."`
	ShippedAt   time.Time `json:"shipped_at"`
	DeliveredAt time.Time `json:"delivered_at,omitzero"`
}

// ReturnJSON is a return of an OrderJSON.
type ReturnJSON struct {
	At         time.Time        `json:"at"`
	CreditNote string           `json:"credit_note" doc:"The number of one of the order's credit notes."`
	Total      string           `json:"total"`
	Lines      []ReturnLineJSON `json:"lines" nullable:"false"`
}

// ReturnLineJSON is a line of a ReturnJSON.
type ReturnLineJSON struct {
	SKU        string `json:"sku"`
	Units      int64  `json:"units"`
	WrittenOff bool   `json:"written_off" doc:"False: the units are back in stock."`
	Reason     string `json:"reason"`
}

func (o *Order) wireShipment() *ShipmentJSON {
	if !o.State.HasLeft() {
		return nil
	}
	s := o.Shipment()
	return &ShipmentJSON{Version: s.Version, ShippedAt: s.ShippedAt.UTC(), DeliveredAt: s.DeliveredAt.UTC()}
}

func (o *Order) wireReturns() []ReturnJSON {
	all := make([]ReturnJSON, len(o.Returns))
	for i, r := range o.Returns {
		all[i] = ReturnJSON{At: r.At.UTC(), CreditNote: r.CreditNote, Total: o.Money(r.Total).Decimal()}
		for _, l := range r.Lines {
			all[i].Lines = append(all[i].Lines, ReturnLineJSON{l.SKU, l.Units, l.WrittenOff, l.Reason})
		}
	}
	return all
}

// OutsideStatus is Status for outside programs, to which a returned order is still shipped or delivered.
func (o *Order) OutsideStatus() Status { return o.Status().Outside(!o.Shipment().DeliveredAt.IsZero()) }

// Outside is the status as outside programs know it, of an order that was delivered or was not.
func (s Status) Outside(delivered bool) Status {
	switch {
	case s != StatusReturned:
		return s
	case delivered:
		return StatusDelivered
	default:
		return StatusShipped
	}
}

func (o *Order) wireReturned() string {
	switch {
	case o.State.Status == StatusReturned:
		return "all"
	case len(o.Returns) > 0:
		return "part"
	default:
		return "none"
	}
}
