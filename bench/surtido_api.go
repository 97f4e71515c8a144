package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// apiClient writes requests straight to kept-alive connections. The load shares the cores
// with what it measures, and http.Client spends two more goroutines on every request.
type apiClient struct {
	address string
	tokens  []string

	mu   sync.Mutex
	idle []*connection
}

type connection struct {
	net.Conn
	answers *bufio.Reader
}

// busyError is a 503 that says when to come back.
type busyError struct{ retryAfter time.Duration }

func (busyError) Error() string { return "placing an order: 503" }

func newAPIClient(address string, tokens []string) *apiClient {
	return &apiClient{address: address, tokens: tokens}
}

// place returns the id that Surtido gave the order.
func (a *apiClient) place(ctx context.Context, o order) (string, error) {
	conn, err := a.take(ctx)
	if err != nil {
		return "", err
	}
	defer a.keep(conn)
	deadline, _ := ctx.Deadline()
	if err := conn.SetDeadline(deadline); err != nil {
		return "", err
	}

	lines := make([]string, len(o.Lines))
	for i, l := range o.Lines {
		lines[i] = fmt.Sprintf(`{"sku":"P%d","units":%d}`, l.Product, l.Units)
	}
	body := fmt.Sprintf(`{"shop":"S%d-%d","lines":[%s]}`, o.Warehouse, o.ID%shopsPerWarehouse, strings.Join(lines, ","))
	_, err = fmt.Fprintf(conn, "POST /api/v1/orders HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nIdempotency-Key: order-%d\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", a.address, a.tokens[o.ID%buyers], o.ID, len(body), body)
	if err != nil {
		return "", err
	}

	response, err := http.ReadResponse(conn.answers, nil)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	if seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")); seconds > 0 && response.StatusCode == http.StatusServiceUnavailable {
		return "", busyError{time.Duration(seconds) * time.Second}
	}
	if response.StatusCode != http.StatusCreated {
		return "", fmt.Errorf("placing an order: %s: %s", response.Status, answer)
	}
	var placed struct{ ID string }
	err = json.Unmarshal(answer, &placed)
	return placed.ID, err
}

func (a *apiClient) take(ctx context.Context) (*connection, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if last := len(a.idle) - 1; last >= 0 {
		conn := a.idle[last]
		a.idle = a.idle[:last]
		return conn, nil
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", a.address)
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, answers: bufio.NewReader(conn)}, nil
}

// keep takes back a broken connection too: any error ends the run.
func (a *apiClient) keep(conn *connection) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.idle = append(a.idle, conn)
}

func (a *apiClient) close() (err error) {
	for _, conn := range a.idle {
		err = errors.Join(err, conn.Close())
	}
	return err
}
