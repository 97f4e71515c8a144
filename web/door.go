package web

import (
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// shutWait is how long those who have connected get to send their requests.
const shutWait = time.Second

// Door is a listener that can be shut without failing a request. By itself, http.Server.Shutdown resets
// the connections that wait to be accepted and drops those not yet read, and no proxy may send a write again.
type Door struct {
	*net.TCPListener
	shut chan struct{}
	// busy holds the connections that have a request under way, or have yet to send their first.
	busy sync.Map
}

// NewDoor wraps a listener. The server's ConnState must be the door's Track.
func NewDoor(listener *net.TCPListener) *Door {
	return &Door{TCPListener: listener, shut: make(chan struct{})}
}

// Track is for http.Server.ConnState.
func (d *Door) Track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew || state == http.StateActive {
		d.busy.Store(conn, nil)
	} else {
		d.busy.Delete(conn)
	}
}

// Accept closes the listener, once it is being shut, at a moment when nobody waits.
func (d *Door) Accept() (net.Conn, error) {
	for {
		conn, err := d.TCPListener.Accept()
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return conn, err
		}
		if !d.someoneWaits() {
			defer close(d.shut)
			return nil, errors.Join(d.Close(), net.ErrClosed)
		}
		_ = d.SetDeadline(time.Now().Add(time.Millisecond)) // If it is closed, Accept says so.
	}
}

func (d *Door) someoneWaits() bool {
	ready := 0
	if raw, err := d.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { ready, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0) })
	}
	return ready != 0
}

// Shut refuses new connections, and waits a moment for those that it has let in to be answered.
func (d *Door) Shut() {
	_ = d.SetDeadline(time.Now())
	impatience := time.After(shutWait)
	select {
	case <-d.shut:
	case <-impatience:
		return
	}
	for d.isBusy() {
		select {
		case <-time.After(5 * time.Millisecond):
		case <-impatience:
			return
		}
	}
}

func (d *Door) isBusy() bool {
	for range d.busy.Range {
		return true
	}
	return false
}
