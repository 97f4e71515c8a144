package model

import "time"

// HasLeft reports whether the goods have left the warehouse, whatever became of them.
func (s State) HasLeft() bool { return s.Returnable() || s.Status == StatusReturned }

// Returnable reports whether some of the goods are out and could come back.
func (s State) Returnable() bool { return s.Status == StatusShipped || s.Status == StatusDelivered }

// OwedToLogistics reports whether the order got as far as ready, stands, and logistics hasn't accepted it.
func (o *Order) OwedToLogistics() bool {
	return (o.State.Status == StatusReady || o.State.HasLeft()) && o.Count(EventAccepted, StageHandover) == 0
}

// Shipment is what has happened to an order's goods since they were ready.
type Shipment struct {
	// Version counts its changes, so that of two people who saw the same shipment only the first changes it.
	Version                int
	ShippedAt, DeliveredAt time.Time
}

// ChangesShipment reports whether events of this kind make a new version of a Shipment.
func (k EventKind) ChangesShipment() bool {
	switch k {
	case EventShipped, EventShippingUndone, EventDelivered, EventDeliveryUndone, EventPartReturned, EventReturned:
		return true
	default:
		return false
	}
}

// Shipment reads the order's events.
func (o *Order) Shipment() (s Shipment) {
	for _, event := range o.Events {
		if event.Kind.ChangesShipment() {
			s.Version++
		}
		switch event.Kind {
		case EventShipped:
			s.ShippedAt = event.At
		case EventShippingUndone:
			s.ShippedAt = time.Time{}
		case EventDelivered:
			s.DeliveredAt = event.At
		case EventDeliveryUndone:
			s.DeliveredAt = time.Time{}
		default:
		}
	}
	return s
}

// Waybill is the number of the order's dispatch order, if it has one.
func (o *Order) Waybill() string {
	if document := o.Document(DispatchOrder); document != nil {
		return document.Number
	}
	return ""
}
