package workers

import (
	"context"
	"errors"
	"log/slog"
	netmail "net/mail"
	"net/url"
	"strconv"

	"github.com/wneessen/go-mail"

	"surtido/store/model"
	"surtido/store/reports"
	"surtido/store/security"
	books "surtido/views/reports"
	console "surtido/views/security"
)

// Mail servers limit the connections of one client.
const mailCalls = 4

// Mailer sends alerts by e-mail.
type Mailer struct {
	host    string
	options []mail.Option
	from    *netmail.Address
	to      []*netmail.Address
}

// Only a scheme that says so sends in the clear: a server that lacks STARTTLS is an error, not a reason to go without.
var mailSchemes = map[string][]mail.Option{
	"smtp":       {mail.WithTLSPolicy(mail.TLSMandatory), mail.WithPort(587)},
	"smtps":      {mail.WithSSL(), mail.WithPort(465)},
	"smtp+plain": {mail.WithTLSPolicy(mail.NoTLS), mail.WithPort(25)},
}

// NewMailer gives nil if nothing is set. Its errors never quote the server's URL, which may hold a password.
func NewMailer(server, from, to string) (*Mailer, error) {
	if server == "" && from == "" && to == "" {
		return nil, nil
	}
	address, err := url.Parse(server)
	if err != nil || address.Hostname() == "" || mailSchemes[address.Scheme] == nil {
		return nil, errors.New("SURTIDO_MAIL_URL must be an smtp://, smtps:// or smtp+plain:// URL")
	}
	m := &Mailer{host: address.Hostname()}
	m.options = append([]mail.Option{mail.WithTimeout(model.CallTimeout)}, mailSchemes[address.Scheme]...)
	if address.Port() != "" {
		port, _ := strconv.Atoi(address.Port()) // NewClient refuses one that is out of range.
		m.options = append(m.options, mail.WithPort(port))
	}
	if password, _ := address.User.Password(); address.User != nil {
		m.options = append(m.options,
			mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(address.User.Username()), mail.WithPassword(password))
	}
	if m.from, err = netmail.ParseAddress(from); err != nil {
		return nil, errors.New("SURTIDO_MAIL_FROM must be an e-mail address")
	}
	if m.to, err = netmail.ParseAddressList(to); err != nil {
		return nil, errors.New("SURTIDO_ALERT_MAIL must be e-mail addresses, with commas between them")
	}
	_, err = mail.NewClient(m.host, m.options...)
	return m, err
}

func (w *Workers) mailConsumer() *consumer {
	guard := w.Store.Security
	if w.Mailer == nil {
		return consume("outbound", model.WorkAlertMail, guard.DiscardMail)
	}
	return w.call("outbound", model.WorkAlertMail, mailCalls, guard.ClaimMail, w.Mailer.send, guard.SettleMail)
}

func (m *Mailer) send(ctx context.Context, call model.Call) model.Answer {
	ctx, cancel := context.WithTimeout(ctx, model.CallTimeout)
	defer cancel()
	var subject, body string
	switch alert := call.Data.(type) {
	case security.Alert:
		subject, body = console.Mail(ctx, alert)
	case reports.Reconciliation:
		subject, body = books.Mail(ctx, alert)
	}
	message := mail.NewMsg()
	message.FromMailAddress(m.from)
	message.ToMailAddress(m.to...)
	message.SetMessageIDWithValue(call.Key + "@surtido")
	message.Subject(subject)
	message.SetBodyString(mail.TypeTextPlain, body)

	err := m.deliver(ctx, message)
	if err == nil {
		return model.Answer{Call: call, Accepted: true}
	}
	if call.Failures == 0 {
		slog.WarnContext(ctx, "an alert's e-mail failed and will be sent again", "alert", call.Subject, "error", err)
	}
	return model.Answer{Call: call, Reason: err.Error()}
}

// deliver gives up when the context ends. The library heeds that only while dialling; after it, its own timeout ends the talk.
func (m *Mailer) deliver(ctx context.Context, message *mail.Msg) error {
	client, err := mail.NewClient(m.host, m.options...)
	if err != nil {
		return err
	}
	sent := make(chan error, 1)
	go func() { sent <- client.DialAndSendWithContext(ctx, message) }()
	select {
	case err := <-sent:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
