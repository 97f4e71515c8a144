package handlerstest

import (
	"errors"
	"html"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// Socket is a live page's connection. Its methods end the test if what they wait for never comes.
type Socket struct {
	server *Server
	conn   *websocket.Conn
}

// Dial tries to open a socket, and gives the status of the handshake. The Socket is nil unless that is 101.
func (c *Client) Dial(path string) (*Socket, int) {
	s := c.server
	s.t.Helper()
	conn, response, err := websocket.DefaultDialer.DialContext(s.t.Context(), "ws"+strings.TrimPrefix(s.Origin, "http")+path, c.header)
	if err != nil && !errors.Is(err, websocket.ErrBadHandshake) {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	if conn == nil {
		return nil, response.StatusCode
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	s.Must(conn.SetReadDeadline(time.Now().Add(time.Minute)))
	return &Socket{s, conn}, response.StatusCode
}

// Watch opens a socket.
func (c *Client) Watch(path string) *Socket {
	c.server.t.Helper()
	socket, status := c.Dial(path)
	if socket == nil {
		c.server.t.Fatalf("%s refused a socket with %d", path, status)
	}
	return socket
}

// Next waits for a message.
func (s *Socket) Next() string {
	s.server.t.Helper()
	_, message, err := s.conn.ReadMessage()
	s.server.Must(err)
	return string(message)
}

// Until waits for a message that has the text.
func (s *Socket) Until(text string) string {
	s.server.t.Helper()
	for {
		if message := s.Next(); strings.Contains(html.UnescapeString(message), text) {
			return message
		}
	}
}

// Closed waits for the server to close the socket, and gives the close code.
func (s *Socket) Closed() int {
	s.server.t.Helper()
	for {
		_, _, err := s.conn.ReadMessage()
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			return closed.Code
		}
		s.server.Must(err)
	}
}
