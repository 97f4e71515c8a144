package handlerstest

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"surtido/store/model"
)

// Client sends requests with fixed headers. It follows no redirect and takes no new cookie.
type Client struct {
	Actor model.Actor

	server *Server
	header http.Header
}

// With is the client with one more header.
func (c *Client) With(name, value string) *Client {
	with := &Client{Actor: c.Actor, server: c.server, header: c.header.Clone()}
	with.header.Set(name, value)
	return with
}

// WithCookies is the client with the cookies that an answer sets, instead of its own.
func (c *Client) WithCookies(answer http.Header) *Client {
	var pairs []string
	for _, cookie := range (&http.Response{Header: answer}).Cookies() {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return c.With("Cookie", strings.Join(pairs, "; "))
}

// HTMX is the client asking for fragments.
func (c *Client) HTMX() *Client { return c.With("HX-Request", "true") }

// At is the client talking to another server of the same company.
func (c *Client) At(server *Server) *Client {
	return &Client{Actor: c.Actor, server: server, header: c.header}
}

// Get asks for a path.
func (c *Client) Get(path string) Answer {
	c.server.t.Helper()
	return c.Do(http.MethodGet, path, nil)
}

// Post sends a form, whose fields are given as names and values, in turn.
func (c *Client) Post(path string, fields ...string) Answer {
	c.server.t.Helper()
	form := url.Values{}
	for i := 0; i+1 < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return c.With("Content-Type", "application/x-www-form-urlencoded").Do(http.MethodPost, path, strings.NewReader(form.Encode()))
}

// JSON sends a body as it is written.
func (c *Client) JSON(method, path, body string) Answer {
	c.server.t.Helper()
	return c.With("Content-Type", "application/json").Do(method, path, strings.NewReader(body))
}

// Do sends any request.
func (c *Client) Do(method, path string, body io.Reader) Answer {
	s := c.server
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.Origin+path, body)
	s.Must(err)
	request.Header, request.Host = c.header.Clone(), c.header.Get("Host")
	response, err := s.server.Client().Transport.RoundTrip(request)
	s.Must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.Must(err)
	return Answer{Status: response.StatusCode, Header: response.Header, Body: string(text), t: s.t, request: method + " " + path}
}

// Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   string

	t       testing.TB
	request string
}

// Want ends the test unless the answer has that status, and each of the texts as a person would read them.
func (a Answer) Want(status int, texts ...string) Answer {
	a.t.Helper()
	if a.Status != status {
		a.t.Fatalf("%s: got %d, want %d\n%.3000s", a.request, a.Status, status, a.Body)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(a.Body), text) {
			a.t.Fatalf("%s: %q is not in\n%.3000s", a.request, text, a.Body)
		}
	}
	return a
}

// Redirect is where the answer sends the page, by either header, or empty.
func (a Answer) Redirect() string { return a.Header.Get("Location") + a.Header.Get("HX-Redirect") }

// Decode reads a JSON answer.
func (a Answer) Decode(into any) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.Body), into); err != nil {
		a.t.Fatalf("%s: %v\n%.3000s", a.request, err, a.Body)
	}
}
