package orders_test

import (
	"fmt"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/storetest"
)

// follower reads the feed as an outside program would, two events at a time.
type follower struct {
	*storetest.Company
	actor  model.Actor
	cursor string
	seen   []string
}

func (f *follower) catchUp(t *testing.T) string {
	t.Helper()
	for more := true; more; {
		feed, err := f.Orders.Feed(t.Context(), f.actor, f.cursor, 2)
		f.Must(err)
		for _, event := range feed.Events {
			f.seen = append(f.seen, fmt.Sprint(event.OrderID, ":", event.Kind))
		}
		f.cursor, more = feed.Next, feed.More
	}
	return fmt.Sprint(f.seen)
}

// Transactions of other tests on the same server hold the feed back for a moment.
func (f *follower) await(t *testing.T, want string) {
	t.Helper()
	testenv.Eventually(t, "the feed to give "+want, func() bool { return f.catchUp(t) == want })
}

func TestTheFeedSkipsNoEventThatCommitsLate(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor, f := c.As("vendor"), &follower{Company: c, actor: c.As("viewer")}
	c.Place(vendor, "T1", units("A", 1))
	f.await(t, "[1:placed]")

	late, err := c.Pool.Begin(t.Context())
	c.Must(err)
	defer late.Rollback(t.Context())
	_, err = late.Exec(t.Context(), `INSERT INTO order_events (order_id, kind, stage, attempt) VALUES (1, 'stalled', 'invoicing', 1)`)
	c.Must(err)
	c.Place(vendor, "T3", units("A", 1))
	c.Place(vendor, "T1", units("A", 1))
	if got := f.catchUp(t); got != "[1:placed]" {
		t.Errorf("the feed went past a running transaction: %s", got)
	}
	c.Must(late.Commit(t.Context()))
	f.await(t, "[1:placed 1:stalled 2:placed 3:placed]")

	colombian := &follower{Company: c, actor: f.actor}
	colombian.actor.Country = "CO"
	colombian.await(t, "[2:placed]")

	newcomer := &follower{Company: c, actor: f.actor, cursor: "now"}
	newcomer.catchUp(t)
	c.Place(vendor, "T1", units("A", 1))
	newcomer.await(t, "[4:placed]")

	c.Place(c.As("other"), "T2", units("A", 1))
	(&follower{Company: c, actor: c.As("other")}).await(t, "[5:placed]")

	_, err = c.Orders.Feed(t.Context(), model.Actor{}, "", 0)
	_ = wantRefusal(t, err, model.KindForbidden, "error.forbidden")
	_, err = c.Orders.Feed(t.Context(), f.actor, "12", 0)
	_ = wantRefusal(t, err, model.KindInvalid, "feed.bad_cursor")
}
