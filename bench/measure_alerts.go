package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	intruderEvery  = 100 * time.Millisecond
	victim         = "victim"
	victimPassword = "a password that was stolen"
)

// alertReceiver times each alert of an unknown device, from the opening of its session.
type alertReceiver struct {
	*httptest.Server

	mu     sync.Mutex
	delays map[string]time.Duration // by session
}

func newAlertReceiver() *alertReceiver {
	a := &alertReceiver{delays: map[string]time.Duration{}}
	a.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var call struct {
			Type string
			Data struct {
				Session  string    `json:"session_id"`
				OpenedAt time.Time `json:"opened_at"`
			}
		}
		if json.NewDecoder(r.Body).Decode(&call) == nil && call.Type == "security.unknown_device" {
			a.mu.Lock()
			defer a.mu.Unlock()
			if _, repeated := a.delays[call.Data.Session]; !repeated {
				a.delays[call.Data.Session] = time.Since(call.Data.OpenedAt)
			}
		}
	}))
	return a
}

func (a *alertReceiver) received() (delays []time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, delay := range a.delays {
		delays = append(delays, delay)
	}
	return delays
}

// alertsUnderLoad signs in with a vendor's password and no device while orders saturate the machine.
func alertsUnderLoad(ctx context.Context, t *trial) ([]figure, error) {
	s := t.surtido()
	add := s.command(ctx, "user", "add", "--login", victim, "--name", "Victim", "--role", "vendor", "--password-stdin")
	add.Stdin = strings.NewReader(victimPassword)
	if err := add.Run(); err != nil {
		return nil, err
	}
	group, loading := errgroup.WithContext(ctx)
	group.Go(func() error { _, err := t.saturate(loading); return err })
	intruders := int(t.duration / intruderEvery)
	for i := range intruders {
		group.Go(func() error {
			if err := sleep(loading, t.warmup+time.Duration(i)*intruderEvery); err != nil {
				return err
			}
			return intrude(s.api.address)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := await(ctx, func() bool { return len(s.alerts.received()) == intruders }); err != nil {
		return nil, fmt.Errorf("%d of %d intruders were reported: %w", len(s.alerts.received()), intruders, err)
	}
	return []figure{
		{"Median ms to an alert while saturated", milliseconds(s.alerts.received(), 0.5)},
		{"p99 ms to an alert while saturated", milliseconds(s.alerts.received(), 0.99)},
	}, nil
}

func intrude(address string) error {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, Timeout: time.Minute}
	response, err := client.PostForm("http://"+address+"/login", url.Values{"login": {victim}, "password": {victimPassword}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusSeeOther {
		return fmt.Errorf("signing in: %s", response.Status)
	}
	return nil
}
