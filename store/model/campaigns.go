package model

import (
	"cmp"
	"slices"
	"time"
)

// Window is a span of local time. Its ends are what a clock shows, written as UTC, and Ends is not included.
type Window struct {
	Starts time.Time `json:"starts"`
	Ends   time.Time `json:"ends"`
}

// Holds reports whether a LocalClock is inside the window.
func (w Window) Holds(clock time.Time) bool { return !clock.Before(w.Starts) && clock.Before(w.Ends) }

// LocalClock is the latest time that a zone's clocks have shown by an instant, written as UTC.
// It stands still through an hour that repeats, so that no window closes and opens again.
func LocalClock(at time.Time, zone *time.Location) time.Time {
	shown := func(t time.Time) time.Time {
		_, offset := t.Zone()
		return t.UTC().Add(time.Duration(offset) * time.Second)
	}
	clock := shown(at.In(zone))
	changed, _ := at.In(zone).ZoneBounds()
	if before := shown(changed.Add(-time.Nanosecond)); before.After(clock) {
		return before
	}
	return clock
}

// PrizeTerms is the free goods that an order of some size wins.
type PrizeTerms struct {
	CampaignID int64
	Campaign   string
	OfferID    int64
	MinNet     int64 // the order's, after discounts and before tax
	ProductID  int64
	SKU, Name  string
	Units      int64
}

// PrizeState is where a prize stands.
type PrizeState string

// The states of a prize. The first two count against its offer and its shop.
const (
	PrizeWon        PrizeState = "won" // its goods are reserved
	PrizeHandedOver PrizeState = "handed_over"
	PrizeReturned   PrizeState = "returned" // to stock, by a person
	PrizeFreed      PrizeState = "freed"    // because its order was cancelled, or too much of it came back
)

// PrizeStates lists them all.
var PrizeStates = []PrizeState{PrizeWon, PrizeHandedOver, PrizeReturned, PrizeFreed}

const prizeEvents = "prize_"

// EventPrizeMissed records that an order was large enough for a prize, and why it didn't win.
const EventPrizeMissed EventKind = prizeEvents + "missed"

// Event is the kind of event that leaves a prize in this state.
func (s PrizeState) Event() EventKind { return prizeEvents + EventKind(s) }

// Prize is what an order won in one campaign. It is no line of the order, and has no price.
type Prize struct {
	PrizeTerms
	State PrizeState
}

// Obstacle says why a shop can't win a prize, however large its order.
type Obstacle string

// The obstacles.
const (
	AlreadyWon Obstacle = "already_won"
	NoneLeft   Obstacle = "none_left"
	NoStock    Obstacle = "no_stock"
)

// Chance is a prize on offer, as it stands for one shop.
type Chance struct {
	PrizeTerms
	Obstacle Obstacle // empty: none
}

// Chances are sorted by campaign, and in each the largest order comes first.
type Chances []Chance

// Keeping adds the prizes in that state of an order that is being replaced, on the terms that they were won on.
func (c Chances) Keeping(prizes []Prize, state PrizeState) Chances {
	var all Chances
	for _, prize := range prizes {
		if prize.State == state {
			all = append(all, Chance{PrizeTerms: prize.PrizeTerms})
		}
	}
	all = append(all, c...)
	slices.SortStableFunc(all, func(a, b Chance) int {
		return cmp.Or(cmp.Compare(a.CampaignID, b.CampaignID), cmp.Compare(b.MinNet, a.MinNet))
	})
	return all
}

// Within keeps those that an order of that net is large enough for.
func (c Chances) Within(net int64) Chances {
	return slices.DeleteFunc(slices.Clone(c), func(chance Chance) bool { return chance.MinNet > net })
}

// ByCampaign splits the chances into those of each campaign.
func (c Chances) ByCampaign() (groups []Chances) {
	for i, chance := range c {
		if i == 0 || chance.CampaignID != c[i-1].CampaignID {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], chance)
	}
	return groups
}

// Outlook is, among one campaign's chances, what an order of that net would win and the next thing that it could. Either may be nil.
func (c Chances) Outlook(net int64) (wins, next *Chance) {
	for i, chance := range c {
		switch {
		case chance.Obstacle != "":
		case chance.MinNet <= net:
			return &c[i], next
		case next == nil || chance.MinNet < next.MinNet:
			next = &c[i]
		}
	}
	return nil, next
}

// Earns reports whether the order, less what has come back of it, is still large enough for a prize.
func (o *Order) Earns(prize Prize) bool {
	return o.State.Status != StatusCancelled && o.Net-o.priceOf(o.Returns).Net >= prize.MinNet
}

// GavePrize reports whether a prize of the order has been handed over.
func (o *Order) GavePrize() bool {
	return slices.ContainsFunc(o.Prizes, func(p Prize) bool { return p.State == PrizeHandedOver })
}

// MissedPrizes lists the events that say why the order didn't win.
func (o *Order) MissedPrizes() []Event {
	return slices.DeleteFunc(slices.Clone(o.Events), func(e Event) bool { return e.Kind != EventPrizeMissed })
}
