package main

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"surtido/store/model"
	"surtido/web"
	"surtido/workers"
)

// webOptions checks the web role's settings. The caller adds the store and the bus.
func (s *settings) webOptions() (options web.Options, err error) {
	if _, _, err := net.SplitHostPort(s.addr()); err != nil {
		return options, fmt.Errorf("SURTIDO_ADDR must be a host and a port, such as 127.0.0.1:8080, not %q", s.Addr)
	}
	options.PushHosts = s.PushHosts
	for _, proxy := range s.TrustedProxies {
		proxy = strings.TrimSpace(proxy)
		if address, err := netip.ParseAddr(proxy); err == nil {
			proxy = netip.PrefixFrom(address, address.BitLen()).String()
		}
		network, err := netip.ParsePrefix(proxy)
		if err != nil {
			return options, fmt.Errorf("SURTIDO_TRUSTED_PROXIES must be addresses or networks, such as 10.0.0.0/24, not %q", proxy)
		}
		options.TrustedProxies = append(options.TrustedProxies, network)
	}
	return options, nil
}

func (s *settings) drainDelay() (time.Duration, error) {
	delay, err := time.ParseDuration(cmp.Or(s.DrainDelay, "0s"))
	if err != nil || delay < 0 {
		return 0, fmt.Errorf("SURTIDO_DRAIN_DELAY must be a duration such as 5s, not %q", s.DrainDelay)
	}
	return delay, nil
}

// workerOptions checks the other roles' settings. The caller adds the store, the bus and the roles.
func (s *settings) workerOptions() (workers.Options, error) {
	mailer, mailErr := workers.NewMailer(s.MailURL, s.MailFrom, s.AlertMail)
	deadline, deadlineErr := s.stageDeadline()
	heartbeat, heartbeatErr := s.heartbeat()
	return workers.Options{
		Partners:     map[model.Stage]string{model.StageInvoicing: s.InvoicingURL, model.StageStock: s.StockURL, model.StageDispatch: s.DispatchURL},
		LogisticsURL: s.LogisticsURL,
		AlertURL:     s.AlertURL,
		PushHosts:    s.PushHosts,
		Mailer:       mailer,
		Secret:       s.WebhookSecret,
		Deadline:     deadline,
		Heartbeat:    heartbeat,
	}, errors.Join(deadlineErr, heartbeatErr, mailErr, s.checkOutsideSystems())
}

// stageDeadline is zero for a learned deadline.
func (s *settings) stageDeadline() (time.Duration, error) {
	if s.StageDeadline == "" || s.StageDeadline == "auto" {
		return 0, nil
	}
	deadline, err := time.ParseDuration(s.StageDeadline)
	if err != nil || deadline <= 0 {
		return 0, fmt.Errorf("SURTIDO_STAGE_DEADLINE must be auto or a duration such as 5s, not %q", s.StageDeadline)
	}
	return deadline, nil
}

// heartbeat is bounded so that a paused process is still noticed within the promised 30 s.
func (s *settings) heartbeat() (time.Duration, error) {
	heartbeat, err := time.ParseDuration(cmp.Or(s.Heartbeat, "1s"))
	if err != nil || heartbeat < 100*time.Millisecond || heartbeat > 8*time.Second {
		return 0, fmt.Errorf("SURTIDO_HEARTBEAT must be a duration from 100ms to 8s, not %q", s.Heartbeat)
	}
	return heartbeat, nil
}

// checkOutsideSystems quotes no value in its errors, since a URL may hold a password.
func (s *settings) checkOutsideSystems() error {
	var problems []error
	needsSecret := false
	for _, setting := range []struct{ name, value string }{
		{"INVOICING", s.InvoicingURL}, {"STOCK", s.StockURL}, {"DISPATCH", s.DispatchURL},
		{"LOGISTICS", s.LogisticsURL}, {"ALERT", s.AlertURL},
	} {
		if setting.value == "" {
			continue
		}
		needsSecret = true
		if parsed, err := url.Parse(setting.value); err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
			problems = append(problems, fmt.Errorf("SURTIDO_%s_URL must be an http:// or https:// URL", setting.name))
		}
	}
	if needsSecret || s.WebhookSecret != "" {
		encoded, prefixed := strings.CutPrefix(s.WebhookSecret, "whsec_")
		if key, err := base64.StdEncoding.DecodeString(encoded); !prefixed || err != nil || len(key) == 0 {
			problems = append(problems, errors.New("calls to outside systems are signed, so SURTIDO_WEBHOOK_SECRET must be whsec_ "+
				"followed by a key in base64. To make one: echo whsec_$(openssl rand -base64 32)"))
		}
	}
	return errors.Join(problems...)
}
