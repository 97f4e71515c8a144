package visitor

import (
	"context"
	"fmt"

	"github.com/gorilla/websocket"
)

// Watch opens a live page's socket, and calls back with each update and then, with nil, when the
// socket has closed. It returns once the first update has come, and closes the socket when the context ends.
func (v *Visitor) Watch(ctx context.Context, path string, update func(html []byte)) error {
	dialer := websocket.Dialer{Jar: v.client.Jar, HandshakeTimeout: v.client.Timeout}
	socket, response, err := dialer.DialContext(ctx, "ws://"+v.address+path, nil)
	if err != nil {
		return fmt.Errorf("opening the socket %s: %w", path, err)
	}
	defer response.Body.Close()
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	_, html, err := socket.ReadMessage()
	if err != nil {
		return fmt.Errorf("reading the socket %s: %w", path, err)
	}
	go func(err error) {
		for ; err == nil; _, html, err = socket.ReadMessage() {
			update(html)
		}
		update(nil)
	}(nil)
	return nil
}
