package standin

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// place is a stage's partner and the shop whose next order it mishandles.
type place struct{ stage, shop string }

type faultKind int

const (
	freezes faultKind = iota
	losesFirst
	fails
)

// Fault is a partner's way of mishandling one order.
type Fault struct {
	// Lift ends the fault. Calls that hang are answered at once, and so are later ones.
	Lift func()

	kind   faultKind
	lifted chan struct{}
	// orderID is empty until the shop's next order comes.
	orderID string
}

// Freeze has the stage's partner accept the shop's next order, and say nothing until the fault is lifted.
func (s *Server) Freeze(stage, shop string) *Fault { return s.arm(place{stage, shop}, freezes) }

// Lose is Freeze, except that the first call is never answered, so only another attempt can succeed.
func (s *Server) Lose(stage, shop string) *Fault { return s.arm(place{stage, shop}, losesFirst) }

// Fail has the partner answer 503 about the shop's next order until the fault is lifted.
func (s *Server) Fail(stage, shop string) *Fault { return s.arm(place{stage, shop}, fails) }

func (s *Server) arm(at place, kind faultKind) *Fault {
	fault := &Fault{kind: kind, lifted: make(chan struct{})}
	fault.Lift = sync.OnceFunc(func() { close(fault.lifted) })
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults[at] = fault
	return fault
}

// faultOf returns the fault that has caught the call's order, if any, and whether this is its first call.
func (s *Server) faultOf(call Call) (fault *Fault, first bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fault = s.faults[place{call.Data.Stage, call.Data.Order.Shop}]
	if first = fault != nil && fault.orderID == ""; first {
		fault.orderID = call.Data.Order.ID
	}
	if fault == nil || fault.orderID != call.Data.Order.ID {
		return nil, false
	}
	return fault, first
}

// work returns the partner's status once it has one, or the caller has given up.
func (s *Server) work(ctx context.Context, call Call) int {
	var lifted <-chan struct{}
	var done <-chan time.Time
	switch fault, first := s.faultOf(call); {
	case fault == nil:
		done = time.After(s.options.Takes())
	case fault.kind == fails && !isClosed(fault.lifted):
		return http.StatusServiceUnavailable
	case fault.kind != losesFirst || !first:
		lifted = fault.lifted
	}
	select {
	case <-done:
	case <-lifted:
	case <-ctx.Done():
		return http.StatusServiceUnavailable
	}
	return http.StatusOK
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
