package stock

import "surtido/store/model"

// What each unit of an order's line does to a level. Released undoes Reserved, and PutBack undoes Deducted.
var perUnit = map[Kind]Movement{
	Reserved: {Reserved: +1},
	Released: {Reserved: -1},
	Deducted: {OnHand: -1, Reserved: -1, Unshipped: +1},
	PutBack:  {OnHand: +1, Reserved: +1, Unshipped: -1},

	Shipped:        {Unshipped: -1},
	ShippingUndone: {Unshipped: +1},
}

// ForOrders makes the movements of that kind for every line of the orders.
func ForOrders(kind Kind, orders ...*model.Order) []Movement {
	var movements []Movement
	unit := perUnit[kind]
	for _, order := range orders {
		for _, line := range order.Lines {
			movements = append(movements, Movement{
				Item: Item{order.WarehouseID, line.ProductID}, Kind: kind, OrderID: order.ID,
				OnHand: unit.OnHand * line.Units, Reserved: unit.Reserved * line.Units, Unshipped: unit.Unshipped * line.Units,
			})
		}
	}
	return movements
}
