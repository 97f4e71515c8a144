// Package standin plays the systems outside Surtido: the stages' partners, logistics and the
// alert receiver. It listens on loopback, accepts only signed calls, and notes when each arrived.
package standin

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Server is all the outside systems, at one URL.
type Server struct {
	URL string
	// Secret is what calls must be signed with.
	Secret string

	server   *http.Server
	verifier *standardwebhooks.Webhook
	options  Options

	mutex  sync.Mutex
	calls  map[subject][]Call
	faults map[place]*Fault
}

// subject is a type of call and the order or user that it is about.
type subject struct{ kind, about string }

// Options says how a Server behaves.
type Options struct {
	// Takes is how long a partner takes over each order.
	Takes func() time.Duration
	// AlertsOnly has it note no call that carries an order, for a server that runs without end.
	AlertsOnly bool
}

// Start starts a server.
func Start(options Options) (*Server, error) {
	key := []byte(rand.Text())
	verifier, err := standardwebhooks.NewWebhookRaw(key)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{
		URL: "http://" + listener.Addr().String(), Secret: "whsec_" + base64.StdEncoding.EncodeToString(key),
		verifier: verifier, options: options, calls: map[subject][]Call{}, faults: map[place]*Fault{},
	}
	s.server = &http.Server{Handler: http.HandlerFunc(s.receive), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }() // It ends with Close.
	return s, nil
}

// Close cuts off every call in progress.
func (s *Server) Close() error { return s.server.Close() }

// Calls returns, oldest first, the calls of a type about an order's id or a user's login.
// A webhook that was delivered again is there again.
func (s *Server) Calls(kind, about string) []Call {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.calls[subject{kind, about}])
}

func (s *Server) receive(w http.ResponseWriter, r *http.Request) {
	const maxBody = 4 << 20
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBody))
	call := Call{At: time.Now(), ID: r.Header.Get(standardwebhooks.HeaderWebhookID)}
	if err != nil || s.verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &call) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	if !s.options.AlertsOnly || call.Data.Order.ID == "" {
		about := subject{call.Type, call.about()}
		s.mutex.Lock()
		s.calls[about] = append(s.calls[about], call)
		s.mutex.Unlock()
	}
	if call.Type == StageRun {
		w.WriteHeader(s.work(r.Context(), call))
	}
}
