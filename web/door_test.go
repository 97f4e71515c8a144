package web

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"testing"
	"time"
)

func TestADoorThatIsShutAnswersWhoeverHadConnected(t *testing.T) {
	t.Parallel()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	var waiting []net.Conn
	for range 20 {
		conn, err := net.Dial("tcp", listener.Addr().String())
		check(t, err)
		defer conn.Close()
		_, err = io.WriteString(conn, "POST / HTTP/1.0\r\n\r\n")
		check(t, err)
		waiting = append(waiting, conn)
	}

	// None has been accepted when the shutting begins.
	door := NewDoor(listener)
	check(t, door.SetDeadline(time.Now()))
	server := &http.Server{Handler: http.HandlerFunc(Alive), ConnState: door.Track}
	_ = server.Serve(door) // It returns once the listener is closed.
	door.Shut()
	check(t, server.Shutdown(t.Context()))
	for _, conn := range waiting {
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		check(t, err)
		check(t, answer.Body.Close())
	}
}
