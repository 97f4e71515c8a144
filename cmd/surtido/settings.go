package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"surtido/web"
)

// settings are accepted by every command, as flags or as SURTIDO_ variables.
// An empty value means the default, as if the variable were unset.
type settings struct {
	Data        string `env:"SURTIDO_DATA" group:"Storage" placeholder:"FOLDER" help:"Data folder, which holds the private servers. Default: under the user's data directory; demo has its own."`
	DatabaseURL string `env:"SURTIDO_DATABASE_URL" group:"Storage" placeholder:"URL" help:"An existing PostgreSQL database. Default: a private one."`
	RedisURL    string `env:"SURTIDO_REDIS_URL" group:"Storage" placeholder:"URL" help:"An existing Redis, or with ?master_name= its Sentinels. Default: a private one."`

	Addr           string   `env:"SURTIDO_ADDR" group:"Serving" placeholder:"HOST:PORT" help:"Where the web role listens. Default: 127.0.0.1:8080."`
	TLSCert        string   `env:"SURTIDO_TLS_CERT" name:"tls-cert" group:"Serving" placeholder:"FILE" help:"Serve HTTPS with this certificate chain, in PEM. It is read again when it changes."`
	TLSKey         string   `env:"SURTIDO_TLS_KEY" name:"tls-key" group:"Serving" placeholder:"FILE" help:"The certificate's private key."`
	MetricsAddr    string   `env:"SURTIDO_METRICS_ADDR" group:"Serving" placeholder:"HOST:PORT" help:"Where any role serves /metrics, which asks for no password. Default: nowhere."`
	DrainDelay     string   `env:"SURTIDO_DRAIN_DELAY" group:"Serving" placeholder:"0s" help:"How long the web role goes on serving, with /readyz failing, once told to stop. Default: 0s."`
	Heartbeat      string   `env:"SURTIDO_HEARTBEAT" group:"Serving" placeholder:"1s" help:"How often workers show that they are alive. After three missed beats their process is given up. Default: 1s."`
	StageDeadline  string   `env:"SURTIDO_STAGE_DEADLINE" group:"Serving" placeholder:"auto|5s" help:"How long a stage may take over an order. Default: auto, learned from healthy runs."`
	TrustedProxies []string `env:"SURTIDO_TRUSTED_PROXIES" group:"Serving" placeholder:"CIDR" help:"Proxies that provide HTTPS, and whose X-Forwarded-For names the client."`

	InvoicingURL  string `env:"SURTIDO_INVOICING_URL" group:"Outside systems" placeholder:"URL" help:"Partner that the invoicing stage asks first."`
	StockURL      string `env:"SURTIDO_STOCK_URL" group:"Outside systems" placeholder:"URL" help:"Partner that the stock stage asks first."`
	DispatchURL   string `env:"SURTIDO_DISPATCH_URL" group:"Outside systems" placeholder:"URL" help:"Partner that the dispatch stage asks first."`
	LogisticsURL  string `env:"SURTIDO_LOGISTICS_URL" group:"Outside systems" placeholder:"URL" help:"Receives orders that are ready or cancelled."`
	AlertURL      string `env:"SURTIDO_ALERT_URL" group:"Outside systems" placeholder:"URL" help:"Receives security and chain alerts."`
	WebhookSecret string `env:"SURTIDO_WEBHOOK_SECRET" group:"Outside systems" placeholder:"whsec_…" help:"Signs every call to those URLs; required once one is set."`

	PushHosts []string `env:"SURTIDO_PUSH_HOSTS" group:"Outside systems" placeholder:"HOST" help:"Push services to accept besides those of Chrome, Firefox, Safari and Edge."`

	MailURL   string `env:"SURTIDO_MAIL_URL" group:"E-mail" placeholder:"URL" help:"The mail server, as smtp://user:password@host (STARTTLS), smtps:// or smtp+plain://."`
	MailFrom  string `env:"SURTIDO_MAIL_FROM" group:"E-mail" placeholder:"ADDRESS" help:"The sender."`
	AlertMail string `env:"SURTIDO_ALERT_MAIL" group:"E-mail" placeholder:"ADDRESSES" help:"Who gets security alerts, with commas between."`

	LogLevel  string `env:"SURTIDO_LOG_LEVEL" group:"Logging" enum:"debug,info,warn,error," default:"info" help:"debug, info, warn or error."`
	LogFormat string `env:"SURTIDO_LOG_FORMAT" group:"Logging" enum:"text,json," default:"text" help:"text or json, on standard error."`
}

func (s *settings) addr() string { return cmp.Or(s.Addr, "127.0.0.1:8080") }

// dataFolder keeps the demo apart from real data unless one folder is named for both.
func (s *settings) dataFolder(demo bool) (string, error) {
	if s.Data != "" {
		return s.Data, nil
	}
	base := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("set SURTIDO_DATA: %w", err)
		}
		base = filepath.Join(home, ".local", "share")
		if runtime.GOOS == "darwin" {
			base = filepath.Join(home, "Library", "Application Support")
		}
	}
	if demo {
		return filepath.Join(base, "surtido", "demo"), nil
	}
	return filepath.Join(base, "surtido", "data"), nil
}

func (s *settings) logger() *slog.Logger {
	levels := map[string]slog.Level{"debug": slog.LevelDebug, "warn": slog.LevelWarn, "error": slog.LevelError}
	options := &slog.HandlerOptions{Level: levels[s.LogLevel]}
	if s.LogFormat == "json" {
		return slog.New(web.WithRequestIDs(slog.NewJSONHandler(os.Stderr, options)))
	}
	return slog.New(web.WithRequestIDs(slog.NewTextHandler(os.Stderr, options)))
}
