package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a-h/templ"
	"github.com/gorilla/websocket"

	"surtido/internal/testenv"
	"surtido/store/model"
)

// board is a live page, at /live/{topic}, that shows one value.
type board struct {
	*fixture
	value   atomic.Value
	failure atomic.Pointer[error]
	renders atomic.Int64
}

func newBoard(t *testing.T) *board {
	t.Helper()
	t.Parallel()
	b := &board{}
	b.value.Store("first")
	b.fixture = newFixture(t, Socket("GET /live/{topic}", model.OwnAccount, func(r *http.Request) (Feed, error) {
		return Feed{Topics: []string{r.PathValue("topic")}, Render: func(context.Context) (templ.Component, error) {
			defer b.renders.Add(1)
			if failure := b.failure.Swap(nil); failure != nil {
				return nil, *failure
			}
			return templ.Raw(b.value.Load().(string)), nil
		}}, nil
	}))
	return b
}

func (b *board) show(value string, topics ...string) {
	b.value.Store(value)
	b.publish(topics)
}

// dial returns no connection if the handshake is refused.
func (b *board) dial(topic string, header http.Header) (*websocket.Conn, int) {
	b.t.Helper()
	conn, answer, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(b.server.URL, "http")+"/live/"+topic, header)
	if answer == nil {
		b.t.Fatal(err)
	}
	defer answer.Body.Close()
	if conn != nil {
		b.t.Cleanup(func() { _ = conn.Close() })
		check(b.t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	}
	return conn, answer.StatusCode
}

// watch connects and reads the state that comes first.
func (b *board) watch(topic, cookie string) *websocket.Conn {
	b.t.Helper()
	conn, status := b.dial(topic, http.Header{"Cookie": {cookie}})
	if conn == nil {
		b.t.Fatalf("refused with %d", status)
	}
	b.want(conn, b.value.Load().(string))
	return conn
}

// next is the next message, or the close code.
func next(conn *websocket.Conn) string {
	_, message, err := conn.ReadMessage()
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		return fmt.Sprint("closed ", closed.Code)
	} else if err != nil {
		return err.Error()
	}
	return string(message)
}

func (b *board) want(conn *websocket.Conn, want string) {
	b.t.Helper()
	if got := next(conn); got != want {
		b.t.Fatalf("got %.100q, want %q", got, want)
	}
}

func TestASocketGetsTheStateAndThenOnlyChangesToItsTopics(t *testing.T) {
	b := newBoard(t)
	cookie, _ := b.signIn("vendor")
	one, other := b.watch("one", cookie), b.watch("other", cookie)
	b.show("first", "one")
	testenv.Eventually(t, "the unchanged state is rendered", func() bool { return b.renders.Load() == 3 })
	b.show("second", "one")
	b.want(one, "second")
	b.show("third", "other")
	b.want(other, "third")

	staffCookie, _ := b.signIn("manager")
	console := b.watch("another", staffCookie)
	b.show("missed while away")
	for _, conn := range []*websocket.Conn{one, other, console} {
		b.want(conn, "missed while away")
	}
}

func TestABusyTopicIsCoalesced(t *testing.T) {
	b := newBoard(t)
	cookie, _ := b.signIn("manager")
	conn := b.watch("busy", cookie)
	started, changes := time.Now(), 0
	for b.renders.Load() < 1+renderBurst+2 {
		changes++
		b.show(fmt.Sprint(changes), "busy")
	}
	// However slow the machine, the renders so far must have been earned.
	if renders, earned := b.renders.Load(), 2+renderBurst+int64(time.Since(started).Seconds()*rendersPerSecond); renders > earned {
		t.Errorf("%d renders of %d changes, and %d earned", renders, changes, earned)
	}
	b.show("last", "busy")
	for got := ""; got != "last"; {
		_, message, err := conn.ReadMessage()
		check(t, err)
		got = string(message)
	}
}

func TestSocketsCloseWhenTheirSessionEnds(t *testing.T) {
	b := newBoard(t)
	announcedCookie, announced := b.signIn("vendor")
	silentCookie, silent := b.signIn("vendor")
	liveCookie, _ := b.signIn("vendor")
	first, second, third := b.watch("a", announcedCookie), b.watch("a", silentCookie), b.watch("a", liveCookie)

	b.publish([]string{model.SessionTopic(announced.SessionID)})
	b.want(first, "closed 1008")
	check(t, b.store.Accounts.SignOut(t.Context(), silent))
	b.want(second, "closed 1008")
	b.show("still here", "a")
	b.want(third, "still here")

	reconnected, _ := b.dial("a", http.Header{"Cookie": {silentCookie}, "Origin": {b.server.URL}})
	b.want(reconnected, "closed 1008")
}

func TestHandshakesThatAreRefused(t *testing.T) {
	b := newBoard(t)
	cookie, _ := b.signIn("vendor")
	if _, status := b.dial("a", nil); status != 401 {
		t.Errorf("no session: %d", status)
	}
	for _, origin := range []string{"https://other.test", "null", "http://127.0.0.1:1"} {
		if _, status := b.dial("a", http.Header{"Cookie": {cookie}, "Origin": {origin}}); status != 403 {
			t.Errorf("origin %s: %d", origin, status)
		}
	}
	if status := b.do("GET", "/live/a", nil, "Cookie", cookie).Code; status != 426 {
		t.Errorf("no upgrade: %d", status)
	}
	b.failure.Store(new(error(model.NotFound("error.not_found"))))
	if _, status := b.dial("a", http.Header{"Cookie": {cookie}}); status != 404 {
		t.Errorf("someone else's page: %d", status)
	}
	b.Close()
	if _, status := b.dial("a", http.Header{"Cookie": {cookie}}); status != 503 {
		t.Errorf("stopping: %d", status)
	}
}

func TestARenderThatFails(t *testing.T) {
	b := newBoard(t)
	cookie, _ := b.signIn("vendor")
	for topic, c := range map[string]struct {
		failure error
		want    string
	}{
		"retried": {model.Unavailable("error.unavailable"), "retried"},
		"refused": {model.NotFound("error.not_found"), "closed 1008"},
		"broken":  {errors.New("broken"), "closed 1011"},
	} {
		conn := b.watch(topic, cookie)
		b.failure.Store(&c.failure)
		b.show(topic, topic)
		b.want(conn, c.want)
	}
}

func TestAClientThatDoesNotReadHoldsUpNobodyAndIsDropped(t *testing.T) {
	b := newBoard(t)
	cookie, _ := b.signIn("vendor")
	for range rendersAtOnce {
		b.watch("huge", cookie)
	}
	reader := b.watch("small", cookie)
	b.show(strings.Repeat("x", 16<<20), "huge")
	testenv.Eventually(t, "the huge state is rendered", func() bool { return b.renders.Load() == 2*rendersAtOnce+1 })
	b.show("small", "small")
	b.want(reader, "small")
	testenv.Eventually(t, "only the reader is left", func() bool { return len(b.hub.all()) == 1 })
}

func TestManySocketsGetAChangeAndThenTheRestartCode(t *testing.T) {
	b := newBoard(t)
	cookie, _ := b.signIn("vendor")
	conns := make([]*websocket.Conn, 300)
	for i := range conns {
		conns[i] = b.watch("all", cookie)
	}
	b.show("second", "all")
	for _, conn := range conns {
		b.want(conn, "second")
	}
	b.Close()
	for _, conn := range conns {
		b.want(conn, "closed 1012")
	}
	if len(b.hub.byUser)+len(b.hub.byTopic)+len(b.hub.bySession)+len(b.hub.sockets) != 0 {
		t.Error("the hub remembers sockets that have gone")
	}
}

func TestOneUserCannotTakeEverySocket(t *testing.T) {
	b := newBoard(t)
	cookie, _ := b.signIn("vendor")
	for range maxUserSockets {
		b.watch("all", cookie)
	}
	again, _ := b.signIn("vendor")
	if _, status := b.dial("all", http.Header{"Cookie": {again}}); status != http.StatusServiceUnavailable {
		t.Errorf("one socket too many gets %d", status)
	}
	colleague, _ := b.signIn("manager")
	b.watch("all", colleague)
}

func TestAFeedCanRenderOnATimer(t *testing.T) {
	b := newBoard(t)
	var clock atomic.Int64
	b.Add(Socket("GET /live/clock", model.OwnAccount, func(*http.Request) (Feed, error) {
		return Feed{Every: time.Millisecond, Render: func(context.Context) (templ.Component, error) {
			return templ.Raw(fmt.Sprint(clock.Add(1))), nil
		}}, nil
	}))
	cookie, _ := b.signIn("vendor")
	conn, _ := b.dial("clock", http.Header{"Cookie": {cookie}})
	b.want(conn, "1")
	b.want(conn, "2")
}
