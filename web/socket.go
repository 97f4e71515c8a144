package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/a-h/templ"
	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"surtido/internal/flow"
	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/views/messages"
)

const (
	// A socket renders this often at most, after a burst that lets the first changes out at once.
	rendersPerSecond = 3
	renderBurst      = 3
	renderTimeout    = 10 * time.Second
	renderRetry      = time.Second
	// A client that can't take a message in this time is dropped. It reconnects to the current state.
	writeTimeout = 10 * time.Second
	closeTimeout = time.Second
	pingInterval = 25 * time.Second
	pongTimeout  = 60 * time.Second
	// Pages send nothing.
	maxIncoming = 512
)

// Feed is what one socket shows.
type Feed struct {
	// Topics are those of store/model whose publication may change the result of Render.
	Topics []string
	// Render reads the whole current state: earlier messages may have been skipped. Its context
	// has the actor and the language. If it refuses, the socket closes and the page loads again.
	Render func(context.Context) (templ.Component, error)
	// Every, if set, also renders on a timer, for what changes with time alone.
	Every time.Duration
}

// FeedFunc reads from a socket's address what it should show.
type FeedFunc func(*http.Request) (Feed, error)

// closing is a reason to end a socket: the close code to send.
type closing int

func (c closing) Error() string { return "closing with " + strconv.Itoa(int(c)) }

type socket struct {
	feed    Feed
	actor   model.Actor
	ticket  accounts.Ticket
	turns   chan struct{} // to render
	changed chan struct{}
	end     context.CancelCauseFunc
	shown   [sha256.Size]byte
}

var upgrader = websocket.Upgrader{
	HandshakeTimeout: writeTimeout,
	ReadBufferSize:   maxIncoming,
	WriteBufferPool:  &sync.Pool{},
	CheckOrigin:      isSameOrigin,
}

func (h *hub) handler(open FeedFunc) Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !websocket.IsWebSocketUpgrade(r) {
			return WithStatus(http.StatusUpgradeRequired, model.Invalid("web.socket_only"))
		}
		feed, err := open(r)
		if err != nil {
			return err
		}
		ctx, end := context.WithCancelCause(context.WithoutCancel(r.Context()))
		s := &socket{feed: feed, actor: Actor(r), ticket: Standing(r).Ticket, turns: h.fieldRenders, changed: make(chan struct{}, 1), end: end}
		if s.actor.Role.IsStaff() {
			s.turns = h.staffRenders
		}
		// Joining before the first render leaves no moment in which a change could be missed.
		if err := h.join(s); err != nil {
			end(nil)
			return err
		}
		conn, first, err := s.open(ctx, w, r)
		// The request ends here, since its buffers and its stack weigh more than the socket.
		go func() {
			defer h.leave(s)
			defer end(nil)
			if conn != nil {
				s.serve(ctx, conn, first)
			}
		}()
		return err
	}
}

// open gives no connection if the first state can't be read, or if Upgrade has refused and answered.
func (s *socket) open(ctx context.Context, w http.ResponseWriter, r *http.Request) (conn *websocket.Conn, first []byte, err error) {
	defer context.AfterFunc(r.Context(), func() { s.end(nil) })()
	if first, err = s.render(ctx); err != nil && ctx.Err() == nil {
		return nil, nil, err
	}
	conn, _ = upgrader.Upgrade(w, r, nil)
	return conn, first, nil
}

func (s *socket) serve(ctx context.Context, conn *websocket.Conn, first []byte) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	helpers.Go(func() { s.end(listen(conn)) })
	// Closing is apart from writing, so that it also ends a write to a client that doesn't read.
	helpers.Add(1)
	context.AfterFunc(ctx, func() {
		defer helpers.Done()
		code, _ := errors.AsType[closing](context.Cause(ctx))
		closeSocket(conn, code)
	})
	s.end(s.push(ctx, conn, first))
}

// push sends the state whenever it has changed, until the socket ends.
func (s *socket) push(ctx context.Context, conn *websocket.Conn, message []byte) error {
	pace := rate.NewLimiter(rendersPerSecond, renderBurst)
	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
	var retry <-chan time.Time
	timer := time.Tick(s.feed.Every) // It never fires if that is zero.
	for ctx.Err() == nil {
		if message != nil {
			err := errors.Join(conn.SetWriteDeadline(time.Now().Add(writeTimeout)), conn.WriteMessage(websocket.TextMessage, message))
			if err != nil {
				return err
			}
			message = nil
		}
		select {
		case <-ctx.Done():
		case <-timer:
			flow.Signal(s.changed)
		case <-retry:
			flow.Signal(s.changed)
		case <-pings.C:
			if err := conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout)); err != nil {
				return err
			}
		case <-s.changed:
			err := pace.Wait(ctx)
			if err == nil {
				// On a goroutine of its own, so that the stack it needs isn't kept by every socket.
				var rendering sync.WaitGroup
				rendering.Go(func() { message, err = s.render(ctx) })
				rendering.Wait()
			}
			if err != nil {
				switch status := Status(report(ctx, err)); {
				case status == http.StatusServiceUnavailable:
					retry = time.After(renderRetry)
				case status < http.StatusInternalServerError:
					return closing(websocket.ClosePolicyViolation)
				default:
					return closing(websocket.CloseInternalServerErr)
				}
			}
		}
	}
	return nil
}

// render returns the current state, or nil if the client has it already.
func (s *socket) render(ctx context.Context) (message []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, renderTimeout)
	defer cancel()
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return nil, model.Unavailable("error.unavailable")
	}
	// This render covers whatever was published while it waited.
	select {
	case <-s.changed:
	default:
	}
	err = flow.Recovering(func() error {
		component, err := s.feed.Render(ctx)
		if err != nil {
			return err
		}
		return withHTML(ctx, component, func(html *bytes.Buffer) {
			if hash := sha256.Sum256(html.Bytes()); hash != s.shown {
				s.shown, message = hash, bytes.Clone(html.Bytes())
			}
		})
	})
	return message, err
}

// listen reads until the client goes or falls silent. Pongs arrive only while someone reads.
func listen(conn *websocket.Conn) error {
	heard := func(string) error { return conn.SetReadDeadline(time.Now().Add(pongTimeout)) }
	conn.SetReadLimit(maxIncoming)
	conn.SetPongHandler(heard)
	err := heard("")
	for err == nil {
		_, _, err = conn.ReadMessage()
	}
	return err
}

// closeSocket says why, unless code is 0, if the client will take it.
func closeSocket(conn *websocket.Conn, code closing) {
	if code != 0 {
		_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(int(code), ""), time.Now().Add(closeTimeout))
	}
	_ = conn.Close()
}

// refuseSocket answers a handshake that failed. A page can't read its status and would try for ever,
// so one whose session has ended is told with a close code. One that is about to renew it should try again.
func refuseSocket(w http.ResponseWriter, r *http.Request, err error) {
	ended := Status(err) == http.StatusUnauthorized && Standing(r).Step != accounts.StepRenew
	if !ended || r.Header.Get("Origin") == "" || !websocket.IsWebSocketUpgrade(r) {
		http.Error(w, messages.Error(r.Context(), err), Status(err))
	} else if conn, err := upgrader.Upgrade(w, r, nil); err == nil {
		closeSocket(conn, websocket.ClosePolicyViolation)
	}
}
