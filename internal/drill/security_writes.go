package drill

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/internal/flow"
	"surtido/internal/standin"
)

// improperWrites lowers users' roles in the database under their open sessions, and has them write.
func improperWrites(ctx context.Context, t *trial) error {
	w := writeDrill{
		trial:      t,
		unreversed: t.count("improper writes not alerted as reversed", 0),
		admitted:   t.count("users still admitted, or whose socket stayed open", 0),
		wroteLater: t.count("users with a write after their block", 0),
		leaked:     t.count("improper orders that reached logistics", 0),
		wrongStock: t.count("cases whose stock is not what the honest writes alone leave", 0),
		wrongMoney: t.count("cases whose shop owes other than its honest order", 0),
		honestLost: t.count("honest orders of the same product that didn't reach logistics", 0),
		toReversed: map[*writeKind]*Timing{},
	}
	for _, kind := range writeKinds {
		w.toReversed[kind] = t.timing(kind.name+": write to reversed and alerted", kind.goal)
	}
	w.toSocketClosed = t.timing("write to the vendor's socket closed", reversalGoal)
	t.note("Each write is followed at once by %d more senders. Those that slip in before the block are timed with it.", followers)

	ctx, closeSockets := context.WithCancel(ctx)
	defer closeSockets()
	cases := make([]*writeCase, pick(t.options, 3, 50)*len(writeKinds))
	for i := range cases {
		var err error
		if cases[i], err = t.newWriteCase(ctx, writeKinds[i%len(writeKinds)]); err != nil {
			return err
		}
	}
	var oneAtATime sync.Mutex
	err := spread(ctx, len(cases), pick(t.options, 400*ms, 500*ms), func(caseCtx context.Context, i int) error {
		if err := cases[i].begin(ctx); err != nil {
			return err
		}
		// The honest order is anywhere in its chain by then.
		if err := flow.Sleep(caseCtx, t.between(0, 4*time.Second)); err != nil {
			return err
		}
		oneAtATime.Lock()
		err := cases[i].misbehave(caseCtx)
		oneAtATime.Unlock()
		if err != nil {
			return err
		}
		return w.checkReaction(caseCtx, cases[i])
	})
	if err != nil {
		return err
	}
	if err := flow.Sleep(ctx, pick(t.options, time.Second, time.Minute)); err != nil {
		return err
	}
	return spread(ctx, len(cases), 10*ms, func(ctx context.Context, i int) error { return w.checkNothingLeft(ctx, cases[i]) })
}

type writeDrill struct {
	*trial
	unreversed, admitted, wroteLater, leaked *Count
	wrongStock, wrongMoney, honestLost       *Count
	toReversed                               map[*writeKind]*Timing
	toSocketClosed                           *Timing
}

func (w writeDrill) checkReaction(ctx context.Context, c *writeCase) error {
	type write struct {
		ID string
		At time.Time
	}
	rows, _ := w.db.Query(ctx, `
		SELECT j.id::text, j.at FROM journal j JOIN users u ON u.id = j.actor_id WHERE u.login = $1 AND j.at > $2 ORDER BY j.at`, c.login, c.demotedAt)
	writes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[write])
	if err != nil {
		return err
	}
	// An acknowledged write that the journal lacks can never be reversed.
	for range c.accepted - len(writes) {
		w.unreversed.check(c.login, false)
	}
	alertOf := func(id string) (standin.Call, bool) {
		alerts := w.outside.Calls(standin.ImproperWrite, c.login)
		if at := slices.IndexFunc(alerts, func(a standin.Call) bool { return a.Data.JournalID == id }); at >= 0 {
			return alerts[at], true
		}
		return standin.Call{}, false
	}
	await(ctx, func() bool {
		return !slices.ContainsFunc(writes, func(write write) bool { _, alerted := alertOf(write.ID); return !alerted })
	})
	for _, write := range writes {
		alert, alerted := alertOf(write.ID)
		if w.unreversed.check("journal entry "+write.ID, alert.Data.Reversal == "done"); alerted {
			w.toReversed[c.kind].add("journal entry "+write.ID, write.At, alert.At)
		}
	}

	_, err = c.culprit.Stock(ctx, spareWarehouse, c.sku)
	cut := isStatus(err, http.StatusUnauthorized)
	if c.kind.byVendor && len(writes) > 0 {
		if cut = cut && await(ctx, func() bool { return c.socketClosed.Load() != nil }); cut {
			w.toSocketClosed.add(c.login, writes[0].At, *c.socketClosed.Load())
		}
	}
	w.admitted.check(c.login, cut)
	return nil
}

func (w writeDrill) checkNothingLeft(ctx context.Context, c *writeCase) error {
	_, delivered := w.awaitCall(ctx, standin.OrderReady, c.bystander, "")
	w.honestLost.check("order "+c.bystander, delivered)
	// An order that was restored goes through its stages again.
	w.awaitNone(ctx, `
		SELECT count(*) FROM shops s JOIN orders o ON o.shop_id = s.id JOIN order_states ON order_id = o.id
		WHERE s.code = $1 AND status IN ('preparing', 'in_review')`, c.shop)

	for _, id := range c.improperOrders {
		w.leaked.check("order "+id, len(w.outside.Calls(standin.OrderReady, id)) == 0)
	}
	// From the first block: a write that got past it would have the user blocked again.
	later, err := w.number(ctx, `
		SELECT count(*) FROM journal j JOIN users u ON u.id = j.actor_id
		WHERE u.login = $1 AND j.at > coalesce((SELECT min(blocked_at) FROM reactions WHERE user_id = u.id), $2)`, c.login, c.demotedAt)
	if err != nil {
		return err
	}
	w.wroteLater.check(c.login, later == 0)

	right := true
	for sku, want := range map[string]int{c.sku: openingStock - honestUnits - bystanderUnits + bystanderDelta, c.heldSKU: openingStock} {
		level, err := w.admin.Stock(ctx, spareWarehouse, sku)
		if err != nil {
			return err
		}
		right = right && level.OnHand == want && level.Reserved == 0
	}
	w.wrongStock.check(c.sku, right)

	// Both sums are in minor units. The order's own amounts are frozen, whatever became of it.
	excess, err := w.number(ctx, `
		SELECT coalesce(sum(CASE d.kind WHEN 'invoice' THEN d.net + d.tax WHEN 'credit_note' THEN -(d.net + d.tax) END), 0)
			- (SELECT net + tax FROM orders WHERE id = $2::text::bigint)
		FROM shops s JOIN orders o ON o.shop_id = s.id JOIN documents d ON d.order_id = o.id WHERE s.code = $1`, c.shop, c.honestOrder)
	w.wrongMoney.check(c.shop, excess == 0)
	return err
}
