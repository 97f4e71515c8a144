package visitor

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gorilla/websocket"
)

// Watch opens a live page's socket, and calls back with each update and then, with nil, when the
// socket has closed. It returns once the first update has come, and closes the socket when the context ends.
func (v *Visitor) Watch(ctx context.Context, path string, update func(html []byte)) error {
	_, err := v.WatchUntilClosed(ctx, path, update)
	return err
}

// WatchUntilClosed is Watch for a caller that wants the close code. It is 1006 if the server sent none.
func (v *Visitor) WatchUntilClosed(ctx context.Context, path string, update func(html []byte)) (closed <-chan int, err error) {
	dialer := websocket.Dialer{Jar: v.client.Jar, HandshakeTimeout: v.client.Timeout}
	socket, response, err := dialer.DialContext(ctx, "ws://"+v.address+path, nil)
	if errors.Is(err, websocket.ErrBadHandshake) {
		body, _ := io.ReadAll(response.Body) // It is in memory.
		return nil, &Refusal{Request: "GET " + path, Status: response.StatusCode, Header: response.Header, Body: body}
	}
	if err != nil {
		return nil, fmt.Errorf("opening the socket %s: %w", path, err)
	}
	defer response.Body.Close()
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	_, html, err := socket.ReadMessage()
	if err != nil {
		return nil, fmt.Errorf("reading the socket %s: %w", path, err)
	}
	code := make(chan int, 1)
	go func(err error) {
		for ; err == nil; _, html, err = socket.ReadMessage() {
			update(html)
		}
		update(nil)
		if closing, ok := errors.AsType[*websocket.CloseError](err); ok {
			code <- closing.Code
		} else {
			code <- websocket.CloseAbnormalClosure
		}
	}(nil)
	return code, nil
}
