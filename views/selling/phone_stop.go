package selling

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/visits"
	"surtido/views/messages"
)

// PhoneStop is a stop in words. With its days, a phone that has no signal can tell the round of any date.
type PhoneStop struct {
	Position  int    `json:"position"`
	Weekdays  int    `json:"weekdays"`
	TimeZone  string `json:"timeZone"`
	OrderedOn string `json:"orderedOn,omitempty"`
	VisitedOn string `json:"visitedOn,omitempty"`
	Reason    string `json:"reason,omitempty"`
	Owed      string `json:"owed,omitempty"`
	Overdue   string `json:"overdue,omitempty"`
	LastOrder string `json:"lastOrder"`
	Map       string `json:"map,omitempty"`
}

// PhoneStopOf words a stop.
func PhoneStopOf(ctx context.Context, position int, stop visits.Stop, debt credit.Debt) PhoneStop {
	words := PhoneStop{
		Position: position, Weekdays: stop.Weekdays, TimeZone: stop.TimeZone, Map: mapAddress(stop), LastOrder: messages.T(ctx, "round.never_ordered"),
	}
	if stop.OrderedOn != nil {
		words.OrderedOn = stop.OrderedOn.Format(time.DateOnly)
		words.LastOrder = messages.T(ctx, "round.last_order", "Date", messages.Date(ctx, *stop.OrderedOn), "Total", stop.LastTotal)
	}
	if stop.VisitedOn != nil {
		words.VisitedOn, words.Reason = stop.VisitedOn.Format(time.DateOnly), reasonName(ctx, stop.Reason)
	}
	country, _ := model.CountryByCode(stop.Country)
	if debt.Owed > 0 {
		words.Owed = messages.T(ctx, "round.owes", "Amount", model.Money{Minor: debt.Owed, Currency: country.Currency})
	}
	if debt.Overdue > 0 {
		words.Overdue = messages.T(ctx, "round.overdue", "Amount", model.Money{Minor: debt.Overdue, Currency: country.Currency})
	}
	return words
}

// mapAddress is only ever a link, which Android and iPhones open in their maps app or a tab.
func mapAddress(stop visits.Stop) string {
	place := stop.Address
	if stop.Latitude != nil {
		place = fmt.Sprintf("%.6f,%.6f", *stop.Latitude, *stop.Longitude)
	}
	if place == "" {
		return ""
	}
	return "https://www.google.com/maps/search/?api=1&query=" + url.QueryEscape(place)
}

func reasonName(ctx context.Context, reason visits.Reason) string {
	return messages.T(ctx, "visit.reason."+string(reason))
}
