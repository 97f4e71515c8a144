package security_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/security"
)

func TestAnImproperDeductionIsUndoneAndLaterWritesStay(t *testing.T) {
	f := open(t)
	second, culprit := f.As("warehouse"), f.demoted("warehouse")
	id := f.adjust(culprit, "A", -30)
	f.adjust(f.As("admin"), "A", 5)
	f.react()
	f.react()

	f.wantLevel("A", 105, 0)
	f.want(1, toldOf, "warehouse", "done")
	f.want(1, blockedNow)
	f.want(0, `SELECT count(*) FROM sessions WHERE user_id = $1 AND ended_at IS NULL`, culprit.ID)
	f.wantRefusal(f.tryAdjust(second, "A", -1), model.KindUnauthenticated)
	entry := f.entry(id)
	r := entry.Reaction
	if steps := []time.Time{entry.At, r.DecidedAt, r.RevokedAt, r.BlockedAt, r.ReversedAt, r.AlertedAt}; !slices.IsSortedFunc(steps, time.Time.Compare) {
		t.Errorf("the steps are out of order: %v", steps)
	}
	f.want(0, `SELECT count(*) FROM outbox WHERE work = 'react'`)
}

func TestWritesAreJudgedByTheRoleInForceWhenTheyWereMade(t *testing.T) {
	f := open(t)
	honest := f.adjust(f.As("warehouse"), "A", -10)
	f.setRole("warehouse", model.RoleViewer)
	bad := f.adjust(f.demoted("admin"), "B", -10)
	f.setRole("admin", model.RoleAdmin)
	f.react()

	f.wantState(honest, "")
	f.wantState(bad, security.ReversalDone)
	f.wantLevel("A", 90, 0)
	f.wantLevel("B", 100, 0)
	f.want(0, blockedNow+` AND login = 'warehouse'`)

	// That was the last administrator.
	f.Must(f.Security.Unblock(t.Context(), model.System, security.Target{Login: "ADMIN"}))
	f.adjust(f.As("admin"), "B", 1)
}

func TestAnImproperOrderIsUndoneAtAnyPointAndNeverReachesLogistics(t *testing.T) {
	t.Parallel()
	for done := range len(model.Stages) + 1 {
		t.Run(fmt.Sprint(done, " stages done"), func(t *testing.T) {
			f := open(t)
			order := f.Place(f.demoted("vendor"), "T1", units("A", 7))
			f.RunStages(model.Stages[:done]...)
			f.Run(f.Security.Judge)
			f.Run(f.Chain.Release)
			f.react()
			f.Drain()

			f.wantStatus(order, model.StatusCancelled)
			f.wantLevel("A", 100, 0)
			f.want(0, netInvoiced)
			f.want(0, everReady)
			f.want(0, `SELECT count(*) FROM outbox WHERE work LIKE 'order.%'`)
		})
	}
}

func (f fixture) amend(actor model.Actor, order *model.Order, lines ...orders.Wanted) *model.Order {
	f.t.Helper()
	amended, err := f.Orders.Amend(f.t.Context(), actor, rand.Text(), order.ID, lines)
	f.Must(err)
	return amended
}

func (f fixture) cancel(actor model.Actor, order *model.Order) {
	f.t.Helper()
	_, err := f.Orders.Cancel(f.t.Context(), actor, order.ID, "")
	f.Must(err)
}

func TestImproperChangesOfAnHonestOrderLeaveItAsItWas(t *testing.T) {
	t.Parallel()
	for _, changes := range []string{"a", "c", "aa", "aac"} {
		t.Run(changes, func(t *testing.T) {
			f := open(t)
			honest := f.Place(f.As("vendor"), "T1", units("A", 10))
			f.Drain()
			culprit, order := f.demoted("manager"), honest
			for _, change := range changes {
				if change == 'a' {
					order = f.amend(culprit, order, units("B", 3))
				} else {
					f.cancel(culprit, order)
				}
				f.RunStages(model.Stages[:2]...)
			}
			f.react()
			f.Drain()

			f.wantLevel("A", 90, 0)
			f.wantLevel("B", 100, 0)
			f.want(honest.Total(), netInvoiced)
			f.want(1, `SELECT count(*) FROM order_states WHERE status = 'ready'`)
			f.want(int64(len(changes)), toldOf, "manager", "done")
			f.want(1, `SELECT count(*) FROM alerts`)
		})
	}
}

func TestUndoingACancellationNeverBringsBackAnImproperOrder(t *testing.T) {
	f := open(t)
	culprit := f.demoted("vendor")
	f.cancel(culprit, f.Place(culprit, "T1", units("A", 80)))
	// Bringing it back would have to wait for stock, and by then nothing would be left to undo it.
	f.Place(f.As("other"), "T2", units("A", 50))
	f.react()

	f.want(2, toldOf, "vendor", "done")
	f.wantLevel("A", 100, 50)
}

func TestWritesAreUndoneNewestFirstWhetherOrNotTheDetectorHasSeenThem(t *testing.T) {
	f := open(t)
	culprit := f.demoted("warehouse")
	f.adjust(culprit, "A", 500)
	f.Run(f.Security.Judge)
	for range 70 {
		f.adjust(culprit, "A", -8)
	}
	f.Run(f.Security.React)
	f.Run(f.Security.React)

	f.wantLevel("A", 100, 0)
	f.want(71, toldOf, "warehouse", "done")
	f.react()
	f.want(71, `SELECT count(*) FROM journal WHERE operation = 'journal.reverse'`)
	f.want(71, `SELECT occurrences FROM alerts`)
}

// work keeps steps running, as several processes would, until the test ends.
func (f fixture) work(steps ...func(context.Context) (bool, error)) {
	var all sync.WaitGroup
	f.t.Cleanup(all.Wait)
	for _, step := range steps {
		all.Go(func() {
			for ctx := f.t.Context(); ctx.Err() == nil; {
				if more, _ := step(ctx); !more {
					time.Sleep(5 * time.Millisecond)
				}
			}
		})
	}
}

func TestNoWriteCommitsAfterTheBlockWithFiftyInFlight(t *testing.T) {
	f := open(t)
	f.SetStock("LIM", "A", 100_000)
	f.SetStock("LIM", "B", 100_000)
	honest, culprit := f.As("other"), f.demoted("admin")
	f.work(f.Security.Judge, f.Security.Judge, f.Security.React, f.Security.React, f.Security.React)

	var slipped, placed atomic.Int64
	var writers sync.WaitGroup
	order := func(actor model.Actor) error { return f.tryPlace(actor, "T2", units("B", 1)) }
	for i := range 50 {
		writers.Go(func() {
			for {
				var err error
				if i%2 == 0 {
					err = f.tryAdjust(culprit, "A", -1)
				} else {
					err = order(culprit)
				}
				if err != nil {
					return
				}
				slipped.Add(1)
			}
		})
	}
	for range 20 {
		writers.Go(func() {
			if err := order(honest); err != nil {
				t.Errorf("an honest order failed: %v", err)
			}
			placed.Add(1)
		})
	}
	writers.Wait()
	testenv.Eventually(t, "every write is reversed and told of", func() bool { return f.Number(toldOf, "admin", "done") >= slipped.Load() })

	f.want(slipped.Load(), `SELECT count(*) FROM notices`)
	f.want(0, `SELECT count(*) FROM journal j JOIN users u ON u.id = actor_id WHERE j.at > u.blocked_at`)
	f.want(1, `SELECT count(*) FROM journal WHERE operation = 'security.contain'`)
	f.wantLevel("A", 100_000, 0)
	f.wantLevel("B", 100_000, placed.Load())
}

func TestAFrozenWriteCannotHoldOffTheBlockNorDelayTheDetector(t *testing.T) {
	f := open(t)
	culprit := f.demoted("warehouse")
	id := f.adjust(culprit, "A", -30)
	f.Hold(`SELECT pg_advisory_xact_lock_shared(1, $1)`, culprit.ID)
	f.Run(f.Security.Judge)
	f.work(f.Security.React)

	testenv.Eventually(t, "the revocation commits", func() bool { return !f.entry(id).Reaction.RevokedAt.IsZero() })
	honest := f.Place(f.As("vendor"), "T1", units("B", 1))
	f.Drain()
	f.wantStatus(honest, model.StatusReady)
	testenv.Eventually(t, "the reaction ends", func() bool { return f.Number(toldOf, "warehouse", "done") == 1 })
	f.want(1, blockedNow)
}

func TestEndingAHolderOfTheFenceSparesTheHonestWritesInItsTransaction(t *testing.T) {
	f := open(t)
	honest, culprit := f.As("other"), f.demoted("admin")
	f.adjust(culprit, "A", -1)
	f.Exec(fmt.Sprintf(`
		CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
		CREATE TRIGGER hang BEFORE INSERT ON journal FOR EACH ROW WHEN (NEW.actor_id = %d) EXECUTE FUNCTION hang()`, culprit.ID))

	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			if i%10 == 5 {
				_ = f.tryPlace(culprit, "T2", units("B", 1))
			} else if err := f.tryPlace(honest, "T2", units("B", 1)); err != nil {
				t.Errorf("an honest order failed: %v", err)
			}
		})
	}
	testenv.Eventually(t, "a write hangs", func() bool {
		return f.Number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`) > 0
	})
	f.react()
	writers.Wait()
	f.want(1, blockedNow)
	f.wantLevel("B", 100, 36)
}

func TestAReversalThatCannotBeDoneIsPendingUntilItCan(t *testing.T) {
	f := open(t)
	id := f.adjust(f.demoted("warehouse"), "A", 50)
	sold := f.Place(f.As("vendor"), "T1", units("A", 120))
	f.react()
	f.wantState(id, security.ReversalPending)
	f.want(1, toldOf, "warehouse", "pending")

	// Later tries must not block a user whom security has let back in.
	guard := f.As("security")
	f.Must(f.Security.Unblock(t.Context(), guard, security.Target{EntryID: id}))
	f.Must(f.Security.RetryReversal(t.Context(), guard, id))
	f.react()
	if r := f.entry(id).Reaction; r.Failures < 2 || r.Failure.Key != "stock.below_reserved" {
		t.Errorf("after a retry, the reaction is %+v", r)
	}

	f.cancel(f.As("vendor"), sold)
	f.work(f.Security.React)
	testenv.Eventually(t, "it is tried again by itself", func() bool { return f.entry(id).Reaction.State() == security.ReversalDone })
	f.wantLevel("A", 100, 0)
	f.want(0, blockedNow)
	f.want(1, `SELECT count(*) FROM notices`)
	f.wantRefusal(f.Security.CloseReversal(t.Context(), guard, id, "Tarde"), model.KindConflict)
}

func TestAReversalClosedByHandIsNeverDone(t *testing.T) {
	f := open(t)
	id := f.adjust(f.demoted("warehouse"), "A", -30)
	release := f.Hold(`SELECT FROM stock FOR UPDATE`)
	f.react()
	f.want(1, toldOf, "warehouse", "pending")

	guard := f.As("security")
	f.wantRefusal(f.Security.CloseReversal(t.Context(), guard, id, " "), model.KindInvalid)
	f.Must(f.Security.CloseReversal(t.Context(), guard, id, "Recontado"))
	release()
	f.wantRefusal(f.Security.Reverse(t.Context(), id), model.KindConflict)
	f.wantRefusal(f.Security.RetryReversal(t.Context(), guard, id), model.KindConflict)
	f.wantLevel("A", 70, 0)
	if r := f.entry(id).Reaction; r.State() != security.ReversalClosed || r.ClosedBy != "Security" || r.Note != "Recontado" {
		t.Errorf("the reaction is %+v", r)
	}
}
