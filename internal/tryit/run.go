package tryit

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"surtido/internal/standin"
	"surtido/internal/visitor"
	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
)

// run is one run of an experiment.
type run struct {
	*Lab
	experiment Experiment
	address    string
	outcome    *Outcome
}

func (r *run) show(step Step) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.outcome.Steps = append(r.outcome.Steps, step)
}

// newUser makes a user for this run alone, so that none of the sample company's ends up blocked.
func (r *run) newUser(ctx context.Context, role model.Role) (login string, err error) {
	suffix := rand.Text()[:5]
	login = "prueba-" + strings.ToLower(suffix)
	_, err = r.store.Accounts.CreateUser(ctx, model.System, accounts.NewUser{Login: login, Name: "Prueba " + suffix, Role: role, Password: rand.Text()})
	return login, err
}

// buyer is a manager with a token, and something that they can order.
type buyer struct {
	*visitor.Visitor
	login, shop, sku string
}

func (r *run) newBuyer(ctx context.Context) (b buyer, err error) {
	if b.shop, b.sku, err = r.findOffer(ctx); err != nil {
		return b, err
	}
	if b.login, err = r.newUser(ctx, model.RoleManager); err != nil {
		return b, err
	}
	token, err := r.store.Accounts.CreateToken(ctx, model.System, b.login, "")
	b.Visitor = visitor.New(r.address, token)
	return b, err
}

// findOffer gives each experiment a shop of its own, so that one's fault can't catch another's order.
func (r *run) findOffer(ctx context.Context) (shop, sku string, err error) {
	shops, err := r.store.Catalog.Shops(ctx, model.System, catalog.ShopQuery{})
	if err != nil {
		return "", "", err
	}
	for i, s := range shops.Items {
		if s.Blocked || i%len(Experiments) != slices.Index(Experiments, r.experiment) {
			continue
		}
		offers, err := r.store.Catalog.Offers(ctx, model.System, s.Code, catalog.ProductQuery{})
		if err != nil {
			return "", "", err
		}
		for _, offer := range offers.Items {
			if offer.Available > 0 {
				return s.Code, offer.SKU, nil
			}
		}
	}
	return "", "", errors.New("no shop can order anything")
}

func (b buyer) order(ctx context.Context) (model.OrderJSON, error) {
	return b.Place(ctx, visitor.NewKey(), b.shop, visitor.Line{SKU: b.sku, Units: 1})
}

// awaitAlert waits for the alert receiver to hear about an order or a user.
func (r *run) awaitAlert(ctx context.Context, kind, about string) (alert standin.Call, err error) {
	err = until(ctx, func() (bool, error) {
		alerts := r.Outside.Calls(kind, about)
		if len(alerts) > 0 {
			alert = alerts[0]
		}
		return len(alerts) > 0, nil
	})
	return alert, err
}

func until(ctx context.Context, holds func() (bool, error)) error {
	for {
		if done, err := holds(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
