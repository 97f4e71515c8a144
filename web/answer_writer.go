package web

import (
	"bufio"
	"net"
	"net/http"
)

// answerWriter notes whether an answer has begun, after which an error can no longer replace it.
type answerWriter struct {
	http.ResponseWriter
	begun  bool
	status int // zero: none was given, so 200
}

func (w *answerWriter) WriteHeader(status int) {
	w.begun, w.status = true, status
	w.ResponseWriter.WriteHeader(status)
}

func (w *answerWriter) Write(body []byte) (int, error) {
	w.begun = true
	return w.ResponseWriter.Write(body)
}

func (w *answerWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.begun, w.status = true, http.StatusSwitchingProtocols
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

func (w *answerWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
