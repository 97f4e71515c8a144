package drill

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"surtido/internal/flow"
	"surtido/internal/standin"
	"surtido/internal/visitor"
)

// redisFailures keeps each fault in place until an order, an alert and a revocation have all had their outcome.
func redisFailures(ctx context.Context, t *trial) (err error) {
	d := &redisDrill{
		service:    t.service("failed requests", never),
		halted:     t.count("faults during which no order reached logistics and its page", 0),
		unalerted:  t.count("intruders not alerted at the webhook and on the open console", 0),
		uncut:      t.count("improper writers not alerted, or whose socket stayed open", 0),
		readmitted: t.count("requests of a revoked user that weren't refused", 0),
		toAlert:    t.timing("session opened to alert at the webhook", Goal{Required: intruderLimit}),
		toReversed: t.timing("improper write sent to reversed and alerted", Goal{Required: reversalLimit}),
	}
	ctx, closeSockets := context.WithCancel(ctx)
	defer closeSockets()
	if d.shownAt, err = t.openConsole(ctx); err != nil {
		return err
	}
	return d.during(ctx, func(ctx context.Context) error {
		for range pick(t.options, 1, 3) {
			if err := d.round(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

type redisDrill struct {
	*service
	halted, unalerted, uncut, readmitted *Count
	toAlert, toReversed                  *Timing

	shownAt func(alertID string) time.Time
	revoked []culprit
}

func (d *redisDrill) round(ctx context.Context) error {
	// The snapshot that Redis will come back with knows of none of the round's revocations.
	if err := d.redis.Save(ctx).Err(); err != nil {
		return err
	}
	defer os.Remove(filepath.Join(d.folder, "redis", "dump.rdb"))
	if err := errors.Join(d.revoke(ctx, "healthy"), d.redis.FlushAll(ctx).Err(), d.endure(ctx, "emptied")); err != nil {
		return err
	}

	pid := d.servers.Redis.PID()
	if pid == 0 {
		return errors.New("Redis is not running")
	}
	if err := errors.Join(syscall.Kill(pid, syscall.SIGSTOP), d.endure(ctx, "hanging"), syscall.Kill(pid, syscall.SIGCONT), flow.Sleep(ctx, time.Second)); err != nil {
		return err
	}

	revive, err := d.servers.Redis.Kill(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(d.endure(ctx, "dead"), revive(ctx)); err != nil {
		return err
	}
	if d.redis.InfoMap(ctx, "persistence").Item("Persistence", "rdb_last_load_keys_loaded") == "0" {
		return errors.New("Redis came back without its old data")
	}
	return d.endure(ctx, "back with old data")
}

func (d *redisDrill) endure(ctx context.Context, fault string) error {
	var outcomes errgroup.Group
	outcomes.Go(func() error { d.halted.check(fault, d.orderGetsThrough(ctx)); return nil })
	outcomes.Go(func() error { return d.alert(ctx, fault) })
	outcomes.Go(func() error { return d.revoke(ctx, fault) })
	outcomes.Go(func() error { return flow.Sleep(ctx, pick(d.options, 0, 4*time.Second)) })
	return outcomes.Wait()
}

func (d *redisDrill) alert(ctx context.Context, fault string) error {
	victim, _, err := d.newVendor(ctx)
	if err != nil {
		return err
	}
	alert, alerted, err := d.intrude(ctx, victim.login, nil, "")
	if alerted {
		d.toAlert.add(fault, alert.Data.OpenedAt, alert.At)
	}
	d.unalerted.check(fault, alerted && await(ctx, func() bool { return !d.shownAt(alert.Data.AlertID).IsZero() }))
	return err
}

// revoke has a vendor cut off for an improper write. They and all those before must then be refused.
func (d *redisDrill) revoke(ctx context.Context, fault string) error {
	v, session, err := d.newVendor(ctx)
	if err != nil {
		return err
	}
	line := visitor.Line{SKU: d.takeProduct(), Units: 1}
	order, err := session.Place(ctx, visitor.NewKey(), v.login, line)
	if err != nil {
		return err
	}
	closed, err := session.WatchUntilClosed(ctx, "/orders/"+order.ID+"/live", func([]byte) {})
	if err != nil {
		return err
	}
	demotedAt, err := d.demote(ctx, v.login)
	if err != nil {
		return err
	}
	if _, err := session.Place(ctx, visitor.NewKey(), v.login, line); err != nil {
		return err
	}
	alert, alerted := d.awaitCall(ctx, standin.ImproperWrite, v.login, "")
	if alerted {
		d.toReversed.add(fault, demotedAt, alert.At)
	}
	d.uncut.check(fault, alerted && await(ctx, func() bool { return len(closed) > 0 }) && <-closed == websocket.ClosePolicyViolation)

	d.revoked = append(d.revoked, culprit{session, v.login, line.SKU})
	for _, c := range d.revoked {
		for range 4 { // to reach both web processes
			_, err := c.Stock(ctx, spareWarehouse, c.sku)
			d.readmitted.check(c.login+", with Redis "+fault, isStatus(err, http.StatusUnauthorized))
		}
	}
	return nil
}
