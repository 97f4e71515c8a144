package sample

import (
	"context"
	"errors"
	"fmt"

	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
)

// shipOrders has the warehouse's user send out two in five of the orders, deliver half of those, and take a few units back.
func shipOrders(ctx context.Context, s *store.Store) (err error) {
	if err := finishOrders(ctx, s); err != nil {
		return err
	}
	session, err := s.Accounts.OpenSession(ctx, model.System, string(model.RoleWarehouse), accounts.Client{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Accounts.SignOut(ctx, session.Actor)) }()
	for query := (orders.Query{Limit: shipping.MaxOrders, Whole: true}); ; {
		page, err := s.Orders.List(ctx, session.Actor, query)
		if err == nil {
			err = shipSome(ctx, s, session.Actor, page.Orders)
		}
		if query.Before = page.Next; err != nil || page.Next == 0 {
			return err
		}
	}
}

// shipSome chooses by an order's amount, which is the same however often the start was interrupted.
func shipSome(ctx context.Context, s *store.Store, keeper model.Actor, all []*model.Order) error {
	chosen := map[shipping.Step][]shipping.Target{}
	var returned []*model.Order
	for _, order := range all {
		lot, target := order.Net%97%10, shipping.Target{OrderID: order.ID}
		if lot >= 4 || order.State.Status == model.StatusCancelled {
			continue
		}
		if chosen[shipping.Ship] = append(chosen[shipping.Ship], target); lot < 2 {
			chosen[shipping.Deliver] = append(chosen[shipping.Deliver], target)
		}
		if lot == 0 && order.Returns == nil {
			returned = append(returned, order)
		}
	}
	for _, step := range []shipping.Step{shipping.Ship, shipping.Deliver} {
		if chosen[step] == nil {
			continue
		}
		if _, err := s.Shipping.Mark(ctx, keeper, step, chosen[step]...); err != nil {
			return err
		}
	}
	for _, order := range returned {
		damaged := shipping.Back{SKU: order.Lines[0].SKU, Units: 1, WrittenOff: true, Reason: "Empaque dañado"}
		back := shipping.Return{Target: shipping.Target{OrderID: order.ID, Version: 2}, Lines: []shipping.Back{damaged}}
		if _, err := s.Shipping.Return(ctx, keeper, fmt.Sprint("sample:", order.ID), back); err != nil {
			return err
		}
	}
	return nil
}
