package web

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"surtido/internal/flow"
	"surtido/store/accounts"
	"surtido/store/model"
)

const (
	maxSockets = 20_000
	// Whoever has a vendor's password must not be able to keep security's console from connecting.
	maxFieldSockets = maxSockets - 2000
	maxUserSockets  = 500
	// Renders at once, for staff and for the field each: thousands of phones can neither
	// drain the database's pool nor make a console wait.
	rendersAtOnce = 3
	// How soon a socket closes when its session ends and the bus never says so.
	recheckInterval = 2 * time.Second
	// Phones refreshed each second after the bus may have lost something.
	catchUpRate = 500
)

// hub wakes the sockets whose topics are published. Each socket renders for itself, with its own user's rights.
type hub struct {
	accounts *accounts.Accounts
	logger   *slog.Logger

	running                    context.Context
	stop                       context.CancelFunc
	goroutines                 sync.WaitGroup
	staffRenders, fieldRenders chan struct{}
	missed                     chan struct{}

	mu        sync.Mutex
	sockets   socketSet
	byUser    map[string]socketSet // by login
	byTopic   map[string]socketSet
	bySession map[string]socketSet // by the session's topic
}

type socketSet map[*socket]struct{}

func newHub(users *accounts.Accounts, logger *slog.Logger) *hub {
	h := &hub{
		accounts: users, logger: logger, missed: make(chan struct{}, 1),
		staffRenders: make(chan struct{}, rendersAtOnce), fieldRenders: make(chan struct{}, rendersAtOnce),
		sockets: socketSet{}, byUser: map[string]socketSet{}, byTopic: map[string]socketSet{}, bySession: map[string]socketSet{},
	}
	h.running, h.stop = context.WithCancel(context.Background())
	h.goroutines.Go(h.recheckSessions)
	h.goroutines.Go(h.catchUp)
	return h
}

// close returns once every socket has been closed.
func (h *hub) close() {
	h.mu.Lock()
	h.stop()
	for s := range h.sockets {
		s.end(closing(websocket.CloseServiceRestart))
	}
	h.mu.Unlock()
	h.goroutines.Wait()
}

func (h *hub) join(s *socket) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	limit := maxFieldSockets
	if s.actor.Role.IsStaff() {
		limit = maxSockets
	}
	if h.running.Err() != nil || len(h.sockets) >= limit || len(h.byUser[s.actor.Login]) >= maxUserSockets {
		return model.Unavailable("error.unavailable")
	}
	h.goroutines.Add(1)
	h.sockets[s] = struct{}{}
	addTo(h.byUser, s, s.actor.Login)
	addTo(h.byTopic, s, s.feed.Topics...)
	addTo(h.bySession, s, model.SessionTopic(s.actor.SessionID))
	return nil
}

func (h *hub) leave(s *socket) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sockets, s)
	removeFrom(h.byUser, s, s.actor.Login)
	removeFrom(h.byTopic, s, s.feed.Topics...)
	removeFrom(h.bySession, s, model.SessionTopic(s.actor.SessionID))
	h.goroutines.Done()
}

func addTo(index map[string]socketSet, s *socket, topics ...string) {
	for _, topic := range topics {
		if index[topic] == nil {
			index[topic] = socketSet{}
		}
		index[topic][s] = struct{}{}
	}
}

func removeFrom(index map[string]socketSet, s *socket, topics ...string) {
	for _, topic := range topics {
		if delete(index[topic], s); len(index[topic]) == 0 {
			delete(index, topic)
		}
	}
}

// publish never waits for a socket. Nil topics mean that anything may have changed.
func (h *hub) publish(topics []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if topics == nil {
		flow.Signal(h.missed)
		for s := range h.sockets {
			if s.actor.Role.IsStaff() {
				flow.Signal(s.changed)
			}
		}
	}
	for _, topic := range topics {
		for s := range h.bySession[topic] {
			s.end(closing(websocket.ClosePolicyViolation))
		}
		for s := range h.byTopic[topic] {
			flow.Signal(s.changed)
		}
	}
}

func (h *hub) all() []*socket {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.sockets))
}

// catchUp refreshes the field's sockets at a pace that leaves the database to orders.
func (h *hub) catchUp() {
	pace := rate.NewLimiter(catchUpRate, catchUpRate/10)
	for {
		select {
		case <-h.running.Done():
			return
		case <-h.missed:
		}
		for _, s := range h.all() {
			if !s.actor.Role.IsStaff() && pace.Wait(h.running) == nil {
				flow.Signal(s.changed)
			}
		}
	}
}

func (h *hub) recheckSessions() {
	ticker := time.NewTicker(recheckInterval)
	defer ticker.Stop()
	for {
		select {
		case <-h.running.Done():
			return
		case <-ticker.C:
		}
		if err := h.closeEnded(h.all()); err != nil && h.running.Err() == nil {
			h.logger.Warn("can't check the sessions of live pages", "error", err)
		}
	}
}

// closeEnded closes the sockets whose session has ended, or no longer holds the rights that they render with.
// One whose cookie has been replaced must connect again, which a copy of the old cookie can't.
func (h *hub) closeEnded(sockets []*socket) error {
	sockets = slices.DeleteFunc(sockets, func(s *socket) bool { return s.actor.SessionID == 0 })
	if len(sockets) == 0 {
		return nil
	}
	tickets := make([]accounts.Ticket, len(sockets))
	for i, s := range sockets {
		tickets[i] = s.ticket
	}
	ctx, cancel := context.WithTimeout(h.running, DefaultTimeout)
	defer cancel()
	standings, err := h.accounts.Standings(ctx, tickets)
	if err != nil {
		return err
	}
	for i, s := range sockets {
		switch standing := standings[i]; {
		case standing.Holder != s.actor:
			s.end(closing(websocket.ClosePolicyViolation))
		case standing.Step != accounts.StepNone:
			s.end(closing(websocket.CloseServiceRestart))
		}
	}
	return nil
}
