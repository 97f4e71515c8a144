package sample

import (
	"errors"
	"testing"

	"github.com/boombuler/barcode/ean"
	"github.com/jackc/pgx/v5"

	"surtido/internal/testenv"
	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/stock"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, purpose store.Purpose) (s *store.Store, summary func() string) {
	url := testenv.Database(t)
	s = must(store.Open(t.Context(), url, purpose))
	t.Cleanup(s.Close)
	return s, func() (text string) {
		conn := must(pgx.Connect(t.Context(), url))
		defer conn.Close(t.Context())
		must(0, conn.QueryRow(t.Context(), `SELECT concat_ws(' ',
			(SELECT count(*) FROM warehouses), (SELECT count(*) FROM shops), (SELECT count(*) FROM users), (SELECT count(*) FROM prices),
			(SELECT count(*) || '/' || sum(net) FROM orders), (SELECT sum(on_hand) || '/' || sum(reserved) FROM stock))`).Scan(&text))
		return text
	}
}

func TestEveryRoleFindsSomethingToDo(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s, summary := open(t, store.ForDemo)
	must(0, Ensure(ctx, s))
	for _, role := range model.Roles {
		actor := must(s.Accounts.SignInToDemo(ctx, role, accounts.Client{})).Actor
		statuses := map[model.Status]int{}
		for _, order := range must(s.Orders.List(ctx, actor, orders.Query{})).Orders {
			statuses[order.Status()]++
		}
		if actor.Role != role || statuses[model.StatusReady] < 2 || statuses[model.StatusShipped]+statuses[model.StatusDelivered] == 0 || statuses[model.StatusCancelled] == 0 {
			t.Errorf("%s is a %s and sees %v", role, actor.Role, statuses)
		}
		if must(s.Accounts.User(ctx, model.System, string(role))).HasPassword {
			t.Errorf("%s has a password", role)
		}
	}

	// A start that stopped after some orders ends in the same place.
	resumed, resumedSummary := open(t, store.ForDemo)
	c := newCompany()
	must(0, errors.Join(c.storeCatalog(ctx, resumed), c.storeStock(ctx, resumed), c.storeCampaign(ctx, resumed), c.rounds[0].place(ctx, resumed, true)))
	must(0, Ensure(ctx, resumed))
	if got, want := resumedSummary(), summary(); got != want {
		t.Errorf("resumed %s, at one go %s", got, want)
	}

	// A later start keeps what visitors did.
	must(s.Stock.Count(ctx, model.System, stock.Counts{Counts: []stock.Count{{Place: c.counts[0].Place, Quantity: 1}}}, false))
	before := summary()
	if must(0, Ensure(ctx, s)); summary() != before {
		t.Errorf("a second start changed %s to %s", before, summary())
	}
}

func TestRealDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	s, _ := open(t, store.ForRealData)
	if err := Ensure(t.Context(), s); !errors.Is(err, store.ErrRealDatabase) {
		t.Errorf("got %v", err)
	}
}

func TestBarcodesScan(t *testing.T) {
	t.Parallel()
	c := newCompany()
	if len(c.warehouses) != 30 || len(c.products) < 200 {
		t.Errorf("%d warehouses and %d products", len(c.warehouses), len(c.products))
	}
	for _, p := range c.products {
		if _, err := ean.Encode(p.Barcode.Value); err != nil || len(p.Barcode.Value) != 13 {
			t.Errorf("%s: %v", p.Barcode.Value, err)
		}
	}
}
