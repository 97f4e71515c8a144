package orders

import (
	"context"
	"maps"
	"slices"

	"surtido/store/model"
)

// Offline is an order that was taken with no signal. Each line has the terms that the phone showed.
type Offline struct {
	ID    string // made with the draft
	Shop  string
	Lines []Wanted
	// CartToken is set if it began as an online cart, whose confirmation may have arrived though its answer didn't.
	CartToken string
}

// PlaceOffline makes one order of a draft, however often it is sent. If the draft was edited after
// an attempt that had in fact arrived, it is refused: neither a second order nor the first would be what was meant.
func (o *Orders) PlaceOffline(ctx context.Context, actor model.Actor, taken Offline) (*model.Order, error) {
	if taken.ID == "" || slices.ContainsFunc(taken.Lines, func(w Wanted) bool { return w.Shown == nil }) {
		return nil, model.Invalid("order.bad_lines")
	}
	order, err := o.placeOffline(ctx, actor, taken)
	if err != nil {
		return nil, err
	}
	asked, placed := map[string]int64{}, map[string]int64{}
	for _, line := range withQuantity(taken.Lines) {
		asked[model.CodeKey(line.SKU)] += line.Cases*line.Shown.UnitsPerCase + line.Units
	}
	for _, line := range order.Lines {
		placed[model.CodeKey(line.SKU)] += line.Units
	}
	if !maps.Equal(asked, placed) || model.CodeKey(order.ShopCode) != model.CodeKey(taken.Shop) {
		return nil, model.Conflict("offline.already_placed", "Number", model.OrderNumber(order.ID))
	}
	return order, nil
}

func (o *Orders) placeOffline(ctx context.Context, actor model.Actor, taken Offline) (*model.Order, error) {
	if taken.CartToken != "" {
		return o.ConfirmCart(ctx, actor, CartKey{Shop: taken.Shop}, taken.CartToken, taken.Lines)
	}
	key := "draft:" + taken.ID
	order, err := o.Place(ctx, actor, key, Request{Shop: taken.Shop, Lines: withQuantity(taken.Lines)})
	if model.AsError(err) == nil {
		return order, err
	}
	if earlier, found, recallErr := place.Recall(ctx, o.db, actor, key); found || recallErr != nil {
		return o.orderOf(ctx, actor, earlier, recallErr)
	}
	return nil, err
}

func withQuantity(lines []Wanted) []Wanted {
	return slices.DeleteFunc(slices.Clone(lines), func(w Wanted) bool { return w.Cases == 0 && w.Units == 0 })
}
