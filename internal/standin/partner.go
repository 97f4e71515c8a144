package standin

import (
	"context"
	"sync"
	"time"
)

// place is a stage's partner and the shop whose orders it mishandles.
type place struct{ stage, shop string }

// Fault is a partner's way of mishandling one shop's orders.
type Fault struct {
	// Lift ends the fault. Calls that hang are answered at once, and so are later ones.
	Lift func()

	lifted chan struct{}
	// losesFirst is set until the first call has come.
	losesFirst bool
}

// Freeze has the stage's partner accept the shop's orders and say nothing until the fault is lifted.
func (s *Server) Freeze(stage, shop string) *Fault { return s.arm(stage, shop, false) }

// Lose is Freeze, except that the first call is never answered, so only another attempt can succeed.
func (s *Server) Lose(stage, shop string) *Fault { return s.arm(stage, shop, true) }

func (s *Server) arm(stage, shop string, losesFirst bool) *Fault {
	fault := &Fault{lifted: make(chan struct{}), losesFirst: losesFirst}
	fault.Lift = sync.OnceFunc(func() { close(fault.lifted) })
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults[place{stage, shop}] = fault
	return fault
}

// work returns when the partner has done its part, or the caller has given up.
func (s *Server) work(ctx context.Context, call Call) {
	var lifted <-chan struct{}
	var done <-chan time.Time
	s.mutex.Lock()
	switch fault := s.faults[place{call.Data.Stage, call.Data.Order.Shop}]; {
	case fault == nil:
		done = time.After(s.takes())
	case fault.losesFirst:
		fault.losesFirst = false
	default:
		lifted = fault.lifted
	}
	s.mutex.Unlock()
	select {
	case <-done:
	case <-lifted:
	case <-ctx.Done():
	}
}
