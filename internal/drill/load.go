package drill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"surtido/internal/flow"
	"surtido/internal/visitor"
)

// The normal load, in arrivals a second.
const (
	orderRate  = 1
	queryRate  = 10
	signInRate = 2
)

// load is the honest traffic that runs under every drill.
type load struct {
	*rig
	vendors []vendor
	cancel  context.CancelFunc
	running sync.WaitGroup

	mutex sync.Mutex
	// sessions are in the order they were opened.
	sessions []session
	requests []request
	orders   []placedOrder
	signIns  []signIn
}

type session struct {
	*visitor.Visitor
	vendor int
}

type request struct {
	due time.Time
	err error
}

type placedOrder struct {
	id   string
	sent time.Time
}

type signIn struct {
	login      string
	sent, done time.Time
}

func startLoad(ctx context.Context, r *rig) (*load, error) {
	l := &load{rig: r}
	for i := range r.population() {
		v, opened, err := r.enrol(ctx, loadVendor(i), r.codes[loadVendor(i)])
		if err != nil {
			return nil, err
		}
		l.vendors, l.sessions = append(l.vendors, v), append(l.sessions, session{opened, i})
	}
	ctx, l.cancel = context.WithCancel(ctx)
	l.running.Go(func() { r.arrivals(ctx, orderRate, l.recorded(ctx, l.order)) })
	l.running.Go(func() { r.arrivals(ctx, queryRate, l.recorded(ctx, l.query)) })
	l.running.Go(func() { r.arrivals(ctx, signInRate, l.recorded(ctx, l.signIn)) })
	return l, nil
}

func (l *load) stop() error {
	l.cancel()
	l.running.Wait()
	return nil
}

// arrivals starts work at Poisson times until the context ends, and waits for it. A slow answer holds up no later arrival.
func (r *rig) arrivals(ctx context.Context, perSecond float64, work func(due time.Time)) {
	var working sync.WaitGroup
	defer working.Wait()
	for due := time.Now(); ; {
		due = due.Add(time.Duration(r.chance.ExpFloat64() / perSecond * float64(time.Second)))
		if flow.Sleep(ctx, time.Until(due)) != nil {
			return
		}
		at := due
		working.Go(func() { work(at) })
	}
}

// tooSlow is how long after it was due a request counts as failed.
const tooSlow = 5 * time.Second

func (l *load) recorded(ctx context.Context, send func(context.Context) error) func(time.Time) {
	return func(due time.Time) {
		// Until it is answered it has failed, so that a server that hangs can't pass for a quiet one.
		l.mutex.Lock()
		l.requests = append(l.requests, request{due: due, err: errUnanswered})
		at := len(l.requests) - 1
		l.mutex.Unlock()

		err := send(ctx)
		if took := time.Since(due); err == nil && took > tooSlow {
			err = fmt.Errorf("%w: it took %s", errSlow, took.Round(time.Second))
		}
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.requests[at].err = err
	}
}

var (
	errUnanswered = fmt.Errorf("no answer within %s", tooSlow)
	errSlow       = errors.New("an answer was slow")
)

// faltered says why the load in some period was not the one intended, or nothing if it was.
func (l *load) faltered(from, until time.Time) string {
	var sent, failed int
	var example error
	for _, r := range l.requestsBetween(from, until) {
		if r.err == errUnanswered && time.Since(r.due) < tooSlow { //nolint:errorlint // It is never wrapped.
			continue
		}
		if sent++; r.err != nil {
			failed, example = failed+1, r.err
		}
	}
	// Half is far outside chance; the allowance is for very short periods.
	expected := until.Sub(from).Seconds() * (orderRate + queryRate + signInRate)
	switch {
	case float64(sent) < expected/2-20:
		return fmt.Sprintf("the background load faltered: %d requests were sent, of about %.0f", sent, expected)
	case failed*100 > sent:
		return fmt.Sprintf("the background load faltered: %d of %d requests failed, such as: %v", failed, sent, example)
	}
	return ""
}

const recentSessions = 500

// recentSession picks among sessions young enough to need no renewal.
func (l *load) recentSession() session {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.sessions[len(l.sessions)-1-l.chance.IntN(min(recentSessions, len(l.sessions)))]
}

func (l *load) anyProduct() string { return loadProduct(l.chance.IntN(productCount)) }

func (l *load) order(ctx context.Context) error {
	_, err := l.placeFrom(ctx, l.recentSession(), visitor.NewKey(), l.anyLines())
	return err
}

func (l *load) anyLines() []visitor.Line {
	lines := make([]visitor.Line, 3)
	for i := range lines {
		lines[i] = visitor.Line{SKU: l.anyProduct(), Units: 1 + l.chance.IntN(5)}
	}
	return lines
}

func (l *load) placeFrom(ctx context.Context, s session, key string, lines []visitor.Line) (id string, err error) {
	sent := time.Now()
	order, err := s.Place(ctx, key, loadVendor(s.vendor), lines...)
	if err != nil {
		return "", err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.orders = append(l.orders, placedOrder{order.ID, sent})
	return order.ID, nil
}

func (l *load) query(ctx context.Context) (err error) {
	s := l.recentSession()
	switch l.chance.IntN(3) {
	case 0:
		_, err = s.Stock(ctx, warehouseOf(s.vendor), l.anyProduct())
	case 1:
		_, err = s.Get(ctx, "/api/v1/products?q="+l.anyProduct())
	default:
		_, err = s.Get(ctx, "/orders")
	}
	return err
}

func (l *load) signIn(ctx context.Context) error {
	i, sent := l.chance.IntN(len(l.vendors)), time.Now()
	opened, err := l.rig.signIn(ctx, l.vendors[i])
	if err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.sessions, l.signIns = append(l.sessions, session{opened, i}), append(l.signIns, signIn{loadVendor(i), sent, time.Now()})
	return nil
}

func (l *load) requestsBetween(from, until time.Time) []request {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(l.requests), func(r request) bool { return r.due.Before(from) || r.due.After(until) })
}

// openSessions are those that recentSession picks among.
func (l *load) openSessions() []session {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.sessions[max(0, len(l.sessions)-recentSessions):])
}

func (l *load) ordersSince(from time.Time) []placedOrder {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(l.orders), func(o placedOrder) bool { return o.sent.Before(from) })
}

func (l *load) signInsSince(from time.Time) []signIn {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(l.signIns), func(s signIn) bool { return s.sent.Before(from) })
}
