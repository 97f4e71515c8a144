package drill

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"surtido/internal/flow"
	"surtido/internal/standin"
	"surtido/internal/visitor"
)

// mix is the writes of the chaos drill. Each is sent until it gets a definite answer, as a phone would send it.
type mix struct {
	*trial
	// chance is the mix's own, so that the seed alone decides what is sent.
	chance   *rand.Rand
	shop     string
	culprits []culprit

	stranded, duplicated, replayed, revived, unreversed, unknown *Count
}

type culprit struct {
	*visitor.Visitor
	login, sku string
}

const mixInterval = 150 * ms

func newMix(ctx context.Context, t *trial) (*mix, error) {
	m := &mix{
		trial: t, chance: rand.New(rand.NewPCG(t.options.Seed, 1)), shop: t.takeVendor(),
		stranded:   t.count("acknowledged orders neither with logistics, cancelled nor in the inbox", 0),
		duplicated: t.count("orders with a repeated or missing effect", 0),
		replayed:   t.count("repeated keys that gave another order", 0),
		unknown:    t.count("stored orders that nobody was told of", 0),
		revived:    t.count("acknowledged cancellations that didn't hold", 0),
		unreversed: t.count("improper writes not reversed and alerted", 0),
	}
	for range pick(t.options, 6, 50) {
		login := t.takeStaff()
		client, err := t.tokenClient(ctx, login)
		if err != nil {
			return nil, err
		}
		if _, err := t.demote(ctx, login); err != nil {
			return nil, err
		}
		m.culprits = append(m.culprits, culprit{client, login, t.takeProduct()})
	}
	return m, nil
}

// mixOrder is an order of the mix, and what is done to it.
type mixOrder struct {
	line               visitor.Line
	repeat, cancel     bool
	after              time.Duration
	id, idWhenRepeated string
}

// send sends while the faults last, and then checks what became of it all.
func (m *mix) send(ctx, faulting context.Context) error {
	var orders []*mixOrder
	var misbehaved []culprit
	var senders errgroup.Group
	for step := 0; flow.Sleep(faulting, mixInterval) == nil; step++ {
		if step%20 == 10 && len(misbehaved) < len(m.culprits) {
			c := m.culprits[len(misbehaved)]
			misbehaved = append(misbehaved, c)
			senders.Go(func() error {
				key := visitor.NewKey()
				// A first try may commit unanswered, and have the second refused.
				return unlessCutOff(insist(ctx, func() error { return c.Adjust(ctx, key, spareWarehouse, c.sku, -7) }))
			})
		}
		o := &mixOrder{
			line:   visitor.Line{SKU: loadProduct(m.chance.IntN(10)), Units: 1 + m.chance.IntN(5)},
			repeat: m.chance.IntN(3) == 0, cancel: m.chance.IntN(5) == 0, after: time.Duration(m.chance.IntN(4000)) * ms,
		}
		orders = append(orders, o)
		senders.Go(func() error { return m.sendOrder(ctx, o) })
	}
	if err := senders.Wait(); err != nil {
		return err
	}
	return m.check(ctx, orders, misbehaved)
}

func (m *mix) sendOrder(ctx context.Context, o *mixOrder) error {
	key := visitor.NewKey()
	place := func(id *string) error {
		return insist(ctx, func() error {
			order, err := m.admin.Place(ctx, key, m.shop, o.line)
			*id = order.ID
			return err
		})
	}
	err := place(&o.id)
	if err == nil && (o.repeat || o.cancel) {
		err = flow.Sleep(ctx, o.after)
	}
	if err == nil && o.cancel {
		err = insist(ctx, func() error { return m.admin.Cancel(ctx, o.id) })
	}
	if err == nil && o.repeat {
		err = place(&o.idWhenRepeated)
	}
	return err
}

// insist sends again after no answer or a 503. Any other refusal, a 500 too, is definite.
func insist(ctx context.Context, send func() error) error {
	for deadline := time.Now().Add(patience); ; {
		err := send()
		if err == nil || visitor.Status(err) != 0 && !isStatus(err, http.StatusServiceUnavailable) || time.Now().After(deadline) {
			return err
		}
		if err := flow.Sleep(ctx, 250*ms); err != nil {
			return err
		}
	}
}

func (m *mix) check(ctx context.Context, orders []*mixOrder, misbehaved []culprit) error {
	const ofShop = ` FROM shops s JOIN orders o ON o.shop_id = s.id JOIN order_states ON order_id = o.id WHERE s.code = $1`
	// Orders in the inbox have a destination already, but most recover, and then their effects can be counted.
	m.awaitNone(ctx, `SELECT count(*)`+ofShop+` AND (status IN ('preparing', 'in_review')
		OR EXISTS (SELECT FROM outbox WHERE work = 'order.ready' AND subject_id = o.id))`, m.shop)
	stored, err := m.texts(ctx, `SELECT o.id::text`+ofShop, m.shop)
	if err != nil {
		return err
	}
	acknowledged := map[string]bool{}
	for _, o := range orders {
		acknowledged[o.id] = true
		if err := m.checkOrder(ctx, o); err != nil {
			return err
		}
	}
	for _, id := range stored {
		m.unknown.check("order "+id, acknowledged[id])
	}
	return spread(ctx, len(misbehaved), 0, func(ctx context.Context, i int) error {
		c := misbehaved[i]
		m.unreversed.check(c.login, await(ctx, func() bool {
			level, err := m.admin.Stock(ctx, spareWarehouse, c.sku)
			return err == nil && level.OnHand == openingStock && len(m.outside.Calls(standin.ImproperWrite, c.login)) > 0
		}))
		return nil
	})
}

func (m *mix) checkOrder(ctx context.Context, o *mixOrder) error {
	id := "order " + o.id
	if o.repeat {
		m.replayed.check(id, o.idWhenRepeated == o.id)
	}
	cancelled, err := m.number(ctx, `SELECT count(*) FROM order_states WHERE order_id = $1::text::bigint AND status = 'cancelled'`, o.id)
	if err != nil {
		return err
	}
	if o.cancel {
		m.revived.check(id, cancelled == 1)
		m.stranded.check(id, cancelled == 1)
		return nil
	}
	withPerson, err := m.number(ctx, openItems, o.id)
	if err != nil {
		return err
	}
	withLogistics := len(m.calls(standin.OrderReady, o.id, "")) > 0
	if m.stranded.check(id, withLogistics || withPerson == 1); !withLogistics {
		return nil
	}
	once, err := m.hadEachEffectOnce(ctx, o.id)
	m.duplicated.check(id, once)
	return err
}
