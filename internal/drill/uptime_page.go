package drill

import (
	"bytes"
	"context"
	"errors"
	"sync/atomic"

	"github.com/gorilla/websocket"

	"surtido/store/model"
	"surtido/views/messages"
)

// reconnectDelay is how long a page waits after losing its socket.
const reconnectDelay = 500 * ms

// says reports whether an answer has that message, in the language that a visitor gets.
func says(answer []byte, key string) bool {
	return bytes.Contains(answer, []byte(messages.T(context.Background(), key)))
}

// orderPage is an order's live page, as its vendor sees it.
type orderPage struct{ ready atomic.Bool }

func (p *orderPage) show(html []byte) {
	if says(html, "selling.status_hint."+string(model.StatusReady)) {
		p.ready.Store(true)
	}
}

// isCutSocket reports a socket that ended before its first update.
func isCutSocket(err error) bool {
	closing, ok := errors.AsType[*websocket.CloseError](err)
	return ok && closing.Code == websocket.CloseAbnormalClosure
}
