package drill

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"surtido/internal/flow"
	"surtido/internal/visitor"
)

const (
	// followers keep sending after the first improper write, each until it is refused or has sent so many.
	followers, followerWrites = 3, 20

	// heldFor is longer than a reaction takes, and shorter than a write waits for a lock before it starts again.
	heldFor = 120 * ms

	// The honest writes of a case. They differ, so that no mix of mistakes adds up to the right stock.
	honestUnits, bystanderUnits, bystanderDelta = 1000, 10_000, 100_000
)

// writeKind is a kind of improper write.
type writeKind struct {
	name     string
	byVendor bool
	goal     Goal
	// first is the write itself; follow is what comes after it.
	first, follow func(*writeCase, context.Context) error
}

var writeKinds = []*writeKind{
	{"order placed", true, reversalGoal, (*writeCase).place, (*writeCase).place},
	{"order amended", true, reversalGoal, (*writeCase).amend, (*writeCase).place},
	{"order cancelled", true, reversalGoal, (*writeCase).cancel, (*writeCase).place},
	{"stock deducted", false, reversalGoal, (*writeCase).deduct, (*writeCase).deduct},
	{"another held in flight", false, Goal{Required: reversalLimit}, (*writeCase).placeWhileHeld, (*writeCase).place},
}

// writeCase is one user who misbehaves, with a shop and products that no other case touches.
type writeCase struct {
	*rig
	kind         *writeKind
	login, shop  string
	sku, heldSKU string
	culprit      *visitor.Visitor

	// honestOrder is the culprit's own, from before. bystander is someone else's, from meanwhile.
	honestOrder, bystander string
	demotedAt              time.Time
	socketClosed           atomic.Pointer[time.Time]

	mutex          sync.Mutex
	accepted       int
	improperOrders []string
}

func (r *rig) newWriteCase(ctx context.Context, kind *writeKind) (c *writeCase, err error) {
	c = &writeCase{rig: r, kind: kind, sku: r.takeProduct(), heldSKU: r.takeProduct()}
	if !kind.byVendor {
		c.login, c.shop = r.takeStaff(), r.takeVendor()
		c.culprit, err = r.tokenClient(ctx, c.login)
		return c, err
	}
	v, session, err := r.newVendor(ctx)
	c.login, c.shop, c.culprit = v.login, v.login, session
	return c, err
}

// begin places the honest order, and leaves a vendor watching it until the context ends.
func (c *writeCase) begin(ctx context.Context) error {
	order, err := c.culprit.Place(ctx, visitor.NewKey(), c.shop, visitor.Line{SKU: c.sku, Units: honestUnits})
	if c.honestOrder = order.ID; err != nil || !c.kind.byVendor {
		return err
	}
	return c.culprit.Watch(ctx, "/orders/"+order.ID+"/live", func(html []byte) {
		if html == nil && ctx.Err() == nil {
			c.socketClosed.Store(new(time.Now()))
		}
	})
}

// misbehave returns once every request has been answered.
func (c *writeCase) misbehave(ctx context.Context) (err error) {
	if c.demotedAt, err = c.demote(ctx, c.login); err != nil {
		return err
	}
	if err := c.kind.first(c, ctx); err != nil {
		return err
	}
	var senders errgroup.Group
	for range followers {
		senders.Go(func() (err error) {
			for i := 0; i < followerWrites && err == nil; i++ {
				err = c.kind.follow(c, ctx)
			}
			return unlessCutOff(err)
		})
	}
	senders.Go(func() error { return c.admin.Adjust(ctx, visitor.NewKey(), spareWarehouse, c.sku, bystanderDelta) })
	senders.Go(func() error {
		order, err := c.admin.Place(ctx, visitor.NewKey(), loadVendor(0), visitor.Line{SKU: c.sku, Units: bystanderUnits})
		c.bystander = order.ID
		return err
	})
	return senders.Wait()
}

// demote takes a user's right to write behind the product's back, so their sessions keep it.
func (r *rig) demote(ctx context.Context, login string) (at time.Time, err error) {
	err = r.db.QueryRow(ctx, `UPDATE users SET role = 'viewer' WHERE login = $1 RETURNING clock_timestamp()`, login).Scan(&at)
	return at, err
}

func (c *writeCase) place(ctx context.Context) error {
	order, err := c.culprit.Place(ctx, visitor.NewKey(), c.shop, visitor.Line{SKU: c.sku, Units: 1})
	return c.record(order.ID, err)
}

func (c *writeCase) amend(ctx context.Context) error {
	order, err := c.culprit.Amend(ctx, c.honestOrder, visitor.Line{SKU: c.sku, Units: 1})
	return c.record(order.ID, err)
}

func (c *writeCase) cancel(ctx context.Context) error {
	return c.record("", c.culprit.Cancel(ctx, c.honestOrder))
}

func (c *writeCase) deduct(ctx context.Context) error {
	return c.record("", c.culprit.Adjust(ctx, visitor.NewKey(), spareWarehouse, c.sku, -1))
}

// placeWhileHeld keeps a deduction waiting for a row lock, already admitted, while another write is
// found out. Only the fence keeps it from committing after the block.
func (c *writeCase) placeWhileHeld(ctx context.Context) error {
	holder, err := c.db.Begin(ctx)
	if err != nil {
		return err
	}
	defer holder.Rollback(ctx)
	if _, err := holder.Exec(ctx, `SELECT FROM stock WHERE product_id = (SELECT id FROM products WHERE sku = $1) FOR UPDATE`, c.heldSKU); err != nil {
		return err
	}
	var held errgroup.Group
	held.Go(func() error {
		return unlessCutOff(c.record("", c.culprit.Adjust(ctx, visitor.NewKey(), spareWarehouse, c.heldSKU, -1)))
	})
	if !c.awaitNone(ctx, `SELECT (count(*) = 0)::int FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))`, holder.Conn().PgConn().PID()) {
		return errors.New("the deduction never came to wait for its lock")
	}
	return errors.Join(c.place(ctx), flow.Sleep(ctx, heldFor), holder.Rollback(ctx), held.Wait())
}

func (c *writeCase) record(orderID string, err error) error {
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.accepted++; orderID != "" {
		c.improperOrders = append(c.improperOrders, orderID)
	}
	return nil
}

// unlessCutOff drops the refusals that a culprit should meet. 503 is for a write whose connection the block ended.
func unlessCutOff(err error) error {
	if isStatus(err, http.StatusUnauthorized) || isStatus(err, http.StatusServiceUnavailable) {
		return nil
	}
	return err
}

func isStatus(err error, status int) bool { return visitor.Status(err) == status }
