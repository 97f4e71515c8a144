package workers_test

import (
	"net"
	"net/textproto"
	"strings"
	"sync/atomic"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/storetest"
	"surtido/workers"
)

// mailServer speaks just enough SMTP, on loopback and without TLS. While down is set, it hangs up.
type mailServer struct {
	address string
	down    atomic.Bool
	mail    chan string
}

func newMailServer(t *testing.T) *mailServer {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	m := &mailServer{address: listener.Addr().String(), mail: make(chan string, 10)}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go m.serve(textproto.NewConn(conn))
		}
	}()
	return m
}

func (m *mailServer) serve(conn *textproto.Conn) {
	defer conn.Close()
	for reply := "220 ready"; !m.down.Load() && conn.PrintfLine("%s", reply) == nil; {
		command, err := conn.ReadLine()
		switch reply = "250 ok"; {
		case err != nil:
			return
		case command == "QUIT":
			reply = "221 bye"
		case command == "DATA":
			_ = conn.PrintfLine("354 go on")
			text, _ := conn.ReadDotBytes()
			m.mail <- string(text)
		}
	}
}

// startWithMail starts workers, and has the vendor make two improper writes.
func (s *site) startWithMail(url string) {
	mailer, err := workers.NewMailer(url, "Surtido <surtido@example.com>", "ana@example.com, luis@example.com")
	s.Must(err)
	vendor := s.As("vendor")
	s.Exec(`UPDATE users SET role = 'viewer' WHERE login = 'vendor'`)
	s.Place(vendor, "T1", storetest.Units("A", 1))
	s.Place(vendor, "T1", storetest.Units("A", 2))
	s.start(workers.Options{Mailer: mailer})
}

func TestADeadMailServerDelaysNothingAndMissesNothing(t *testing.T) {
	t.Parallel()
	s, server := newSite(t), newMailServer(t)
	server.down.Store(true)
	s.startWithMail("smtp+plain://" + server.address)
	s.alerts.Await(2, "security.improper_write")
	s.awaitNumber(1, `SELECT count(*) FROM outbox WHERE work = 'alert.mail' AND failures > 0`)

	server.down.Store(false)
	s.awaitNumber(0, `SELECT count(*) FROM outbox WHERE work = 'alert.mail'`)
	if len(server.mail) != 1 {
		t.Fatalf("one alert gave %d messages", len(server.mail))
	}
	text := <-server.mail
	for _, want := range []string{"luis@example.com", "Escritura indebida", "Improper write", "(vendor)", "/security/alerts/1"} {
		if !strings.Contains(text, want) {
			t.Errorf("the message lacks %q:\n%s", want, text)
		}
	}
}

func TestMailIsNeverSentInTheClearUnlessAskedFor(t *testing.T) {
	t.Parallel()
	s, server := newSite(t), newMailServer(t)
	s.startWithMail("smtp://" + server.address)
	testenv.Eventually(t, "the mail fails", func() bool { return s.Number(`SELECT count(*) FROM outbox WHERE last_error LIKE '%STARTTLS%'`) == 1 })
	if len(server.mail) != 0 {
		t.Error("it was sent")
	}
}

func TestMailSettingsAreCheckedWithoutQuotingThePassword(t *testing.T) {
	t.Parallel()
	for _, bad := range [][3]string{
		{"http://ana:secret@127.0.0.1", "a@example.com", "b@example.com"},
		{"smtp://ana:secret@127.0.0.1:99999", "a@example.com", "b@example.com"},
		{"smtp://ana:secret@127.0.0.1", "", "b@example.com"},
		{"smtp://ana:secret@127.0.0.1", "a@example.com", "b"},
		{"", "a@example.com", "b@example.com"},
	} {
		if _, err := workers.NewMailer(bad[0], bad[1], bad[2]); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %v", bad, err)
		}
	}
}
