package testenv

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// WebhookSecret is the secret whose signatures a Receiver accepts.
const WebhookSecret = "whsec_c3VydGlkby10ZXN0LXNlY3JldC0wMTIzNDU2Nzg5" //nolint:gosec // It signs only tests' calls.

// Receiver stands in for a partner, logistics or the alert receiver, on loopback.
type Receiver struct {
	URL string

	t      testing.TB
	mutex  sync.Mutex
	calls  []Call
	answer Answer
}

// Call is a signed call that a Receiver got.
type Call struct {
	ID, IdempotencyKey string
	Type               string
	Data               map[string]any
}

// OrderID is the id of the order that the call is about, if any.
func (c Call) OrderID() string {
	id, _ := c.Data["order_id"].(string)
	if order, ok := c.Data["order"].(map[string]any); ok {
		id, _ = order["id"].(string)
	}
	return id
}

// Answer gives the status and body for a call. It may block: gone is closed when the caller gives up.
type Answer func(call Call, gone <-chan struct{}) (status int, body string)

// NewReceiver accepts every call until told otherwise, and fails the test on a bad signature.
func NewReceiver(t testing.TB) *Receiver {
	t.Helper()
	r := &Receiver{t: t}
	r.AnswerWith(http.StatusOK, "")
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL
	return r
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return // The caller was killed.
	}
	verifier, _ := standardwebhooks.NewWebhook(WebhookSecret)
	if err := verifier.Verify(body, request.Header); err != nil {
		r.t.Errorf("badly signed call: %v", err)
	}
	call := Call{ID: request.Header.Get("Webhook-Id"), IdempotencyKey: request.Header.Get("Idempotency-Key")}
	if err := json.Unmarshal(body, &call); err != nil {
		r.t.Errorf("call isn't JSON: %v", err)
	}
	r.mutex.Lock()
	r.calls = append(r.calls, call)
	answer := r.answer
	r.mutex.Unlock()
	status, text := answer(call, request.Context().Done())
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text)
}

// Answer says how later calls are answered.
func (r *Receiver) Answer(answer Answer) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.answer = answer
}

// AnswerWith gives later calls a fixed answer.
func (r *Receiver) AnswerWith(status int, body string) {
	r.Answer(func(Call, <-chan struct{}) (int, string) { return status, body })
}

// Calls returns the calls so far of these types, or of all, in the order they came.
func (r *Receiver) Calls(types ...string) []Call {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(r.calls), func(c Call) bool { return len(types) > 0 && !slices.Contains(types, c.Type) })
}

// Await waits for at least n calls of a type, and returns them.
func (r *Receiver) Await(n int, callType string) []Call {
	r.t.Helper()
	Eventually(r.t, "the receiver has "+callType, func() bool { return len(r.Calls(callType)) >= n })
	return r.Calls(callType)
}
