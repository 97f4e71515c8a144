package drill

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"surtido/internal/flow"
	"surtido/internal/standin"
	"surtido/internal/visitor"
)

const (
	// Orders a second that are added to the load, each sent until it is answered and then watched on its live page.
	followedRate = 4
	// doubledDeadline is fixed, so that an order may be held for longer than a stopping process waits.
	doubledDeadline = 5 * time.Second
)

// service is what users must get from the doubled installation, whatever fails.
type service struct {
	*trial
	// sessions were open before the first fault.
	sessions []session

	failed, signedOut, stale, escalated, signalled *Count
	// excused says which failures of a request the drill's faults may cause.
	excused func(error) bool
	// closed, if set, hears of each live page that the server closes.
	closed func(orderID string, code int)
	ending ending
}

func (t *trial) service(failures string, excused func(error) bool) *service {
	s := &service{
		trial: t, sessions: t.load.openSessions(), excused: excused, ending: t.ending(),
		failed:    t.count(failures, 0),
		signedOut: t.count("users signed out", 0),
		stale:     t.count("live pages that never showed their order ready", 0),
		escalated: t.count("orders that went to a person", 0),
		signalled: t.count("orders taken for stalled", 0),
	}
	s.signalled.Timed = true
	return s
}

func never(error) bool { return false }

// during keeps orders coming while the faults are caused, and then checks what became of all the load.
func (s *service) during(ctx context.Context, faults func(context.Context) error) error {
	faulting, stop := context.WithCancel(ctx)
	var followers sync.WaitGroup
	followers.Go(func() { s.arrivals(faulting, followedRate, func(time.Time) { s.follow(ctx, faulting) }) })
	err := faults(ctx)
	stop()
	if followers.Wait(); err != nil {
		return err
	}

	until := time.Now()
	await(ctx, func() bool {
		return !slices.ContainsFunc(s.load.requestsBetween(s.began, until), func(r request) bool { return errors.Is(r.err, errUnanswered) })
	})
	for _, r := range s.load.requestsBetween(s.began, until) {
		s.failed.check(fmt.Sprint(r.err), r.err == nil || errors.Is(r.err, errSlow) || s.excused(r.err))
	}
	for _, user := range s.sessions {
		_, err := user.Stock(ctx, warehouseOf(user.vendor), loadProduct(0))
		s.signedOut.check(fmt.Sprintf("%s (%v)", loadVendor(user.vendor), err), err == nil)
	}
	orders := s.load.ordersSince(s.began)
	return spread(ctx, len(orders), ms, func(ctx context.Context, i int) error { return s.checkOrder(ctx, orders[i].id) })
}

func (s *service) checkOrder(ctx context.Context, id string) error {
	_, _, err := s.ending.check(ctx, id)
	s.escalated.check("order "+id, len(s.calls(standin.Escalated, id, "")) == 0)
	s.signalled.check("order "+id, len(s.calls(standin.Stalled, id, "")) == 0)
	return err
}

// follow does as a phone does: it sends an order until it is answered, and shows it live, connecting again
// whenever the socket is lost. It returns once the page shows the order ready, and leaves it open a while longer.
func (s *service) follow(ctx, lingering context.Context) (id string, shown bool) {
	user, key, lines := s.sessions[s.chance.IntN(len(s.sessions))], visitor.NewKey(), s.load.anyLines()
	if s.insist(ctx, func() (err error) { id, err = s.load.placeFrom(ctx, user, key, lines); return err }) != nil {
		return "", false
	}
	open, leave := context.WithCancel(ctx)
	page := &orderPage{}
	go func() {
		for open.Err() == nil {
			var closed <-chan int
			if s.insist(open, func() (err error) {
				closed, err = user.WatchUntilClosed(open, "/orders/"+id+"/live", page.show)
				return unlessOver(open, err)
			}) != nil || closed == nil {
				return
			}
			if code := <-closed; open.Err() == nil && s.closed != nil {
				s.closed(id, code)
			}
			_ = flow.Sleep(open, reconnectDelay)
		}
	}()
	shown = await(ctx, page.ready.Load)
	s.stale.check("order "+id, shown)
	time.AfterFunc(3*time.Second, leave)
	context.AfterFunc(lingering, leave)
	return id, shown
}

// insist records each try as a request of the load.
func (s *service) insist(ctx context.Context, send func() error) error {
	return insist(ctx, func() (err error) {
		s.load.recorded(ctx, func(context.Context) error { err = send(); return err })(time.Now())
		return err
	})
}

// orderGetsThrough is the proof that the whole installation works as it stands.
func (s *service) orderGetsThrough(ctx context.Context) bool {
	over, end := context.WithCancel(ctx)
	defer end()
	id, shown := s.follow(ctx, over)
	if !shown {
		return false
	}
	_, reached := s.awaitCall(ctx, standin.OrderReady, id, "")
	return reached
}

// toldToRetry returns the answer if it is a 503 that says when to try again.
func toldToRetry(err error) (*visitor.Refusal, bool) {
	refusal, ok := errors.AsType[*visitor.Refusal](err)
	return refusal, ok && refusal.Status == http.StatusServiceUnavailable && refusal.Header.Get("Retry-After") != ""
}
