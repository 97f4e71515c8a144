package sample

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/visits"
)

// round is the orders that one user places.
type round struct {
	login    string
	requests []orders.Request
	visits   []visits.NewVisit // without a sale
}

var cancelReasons = []string{"La tienda estaba cerrada", "Pedido repetido por error", "El tendero cambió de opinión"}

func (c *company) newRound(random *rand.Rand, login string, shops []catalog.ShopChange, count int) round {
	r := round{login: login}
	for i := range count {
		r.requests = append(r.requests, c.newOrder(random, shops[i%len(shops)].Code))
	}
	return r
}

func (c *company) newOrder(random *rand.Rand, shop string) orders.Request {
	request := orders.Request{Shop: shop}
	for _, i := range random.Perm(len(c.plentiful))[:3+random.IntN(7)] {
		line := orders.Wanted{SKU: c.plentiful[i], Cases: random.Int64N(3)}
		if line.Cases == 0 {
			line.Units = 3 * (1 + random.Int64N(3))
		}
		request.Lines = append(request.Lines, line)
	}
	return request
}

// place signs the user in and places their orders. Every fifth, from the third, is cancelled once it is invoiced.
func (r round) place(ctx context.Context, s *store.Store, mayCancel bool) (err error) {
	session, err := s.Accounts.OpenSession(ctx, model.System, r.login, accounts.Client{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Accounts.SignOut(ctx, session.Actor)) }()
	for _, visit := range r.visits {
		if err := s.Visits.Record(ctx, session.Actor, "", visit); err != nil {
			return err
		}
	}
	for i, request := range r.requests {
		order, err := s.Orders.Place(ctx, session.Actor, fmt.Sprint("sample:", i), request)
		if err != nil {
			return err
		}
		if !mayCancel || i%5 != 2 {
			continue
		}
		if err := finishOrders(ctx, s); err != nil {
			return err
		}
		if _, err := s.Orders.Cancel(ctx, session.Actor, order.ID, cancelReasons[int(order.ID)%len(cancelReasons)]); err != nil {
			return err
		}
	}
	return nil
}

// finishOrders does the workers' job in place, so that the demo doesn't open on a backlog.
func finishOrders(ctx context.Context, s *store.Store) error {
	steps := []func(context.Context) (bool, error){s.Security.Judge}
	for _, stage := range model.Stages {
		steps = append(steps, func(ctx context.Context) (bool, error) { return s.Chain.Run(ctx, stage) })
	}
	for _, step := range append(steps, s.Chain.Release) {
		for more := true; more; {
			var err error
			if more, err = step(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
