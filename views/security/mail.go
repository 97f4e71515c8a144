package security

import (
	"context"
	"strings"

	"surtido/store/security"
	"surtido/views/messages"
)

// Mail words an alert in every language, since a mailbox has no setting to choose one.
func Mail(ctx context.Context, alert security.Alert) (subject, body string) {
	var kinds, texts []string
	for _, language := range messages.Languages {
		ctx := messages.WithLanguage(ctx, language)
		kinds = append(kinds, kindName(ctx, alert.Kind))
		texts = append(texts, messages.T(ctx, "security.explain."+string(alert.Kind)), messages.T(ctx, "security.mail.facts",
			"Severity", messages.T(ctx, "security.severity."+string(alert.Severity)), "Name", alert.Name, "Login", alert.Login,
			"Address", alert.Address, "Time", when(ctx, alert.RaisedAt), "Path", alertPath(alert.ID)))
	}
	return "[Surtido] " + strings.Join(kinds, " / ") + ": " + alert.Login, strings.Join(texts, "\n\n") + "\n"
}
