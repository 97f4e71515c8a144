package reports

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"surtido/store/model"
	"surtido/store/reports"
	"surtido/views/messages"
)

// Mail words a reconciliation's alert in every language, since a mailbox has no setting to choose one.
func Mail(ctx context.Context, r reports.Reconciliation) (subject, body string) {
	day := r.Day.Format(time.DateOnly)
	var subjects, texts []string
	for _, language := range messages.Languages {
		ctx := messages.WithLanguage(ctx, language)
		subjects = append(subjects, messages.T(ctx, "reconciliation.mail.subject"))
		lines := []string{messages.T(ctx, "reconciliation.mail.body", "Warehouse", r.Name, "Day", messages.Date(ctx, r.Day))}
		for _, difference := range r.Differences {
			lines = append(lines, "- "+describe(ctx, difference))
		}
		texts = append(texts, strings.Join(lines, "\n"))
	}
	texts = append(texts, ReconciliationsPath+"?"+url.Values{"day": {day}, "warehouse": {r.Code}}.Encode())
	return "[Surtido] " + strings.Join(subjects, " / ") + ": " + r.Code + " " + day, strings.Join(texts, "\n\n") + "\n"
}

func ruleText(ctx context.Context, d reports.Difference) string {
	return messages.T(ctx, "reconciliation.rule."+string(d.Rule)) + " (" + messages.Number(int64(d.Count), "") + "):"
}

func describe(ctx context.Context, d reports.Difference) string {
	var names []string
	for _, example := range d.Examples {
		name, _ := exampleOf(example)
		names = append(names, name)
	}
	return ruleText(ctx, d) + " " + strings.Join(names, ", ")
}

// exampleOf names the order or document of a difference, and finds it in the list of orders.
func exampleOf(example string) (name, path string) {
	if id, err := strconv.ParseInt(strings.TrimPrefix(example, "order "), 10, 64); err == nil {
		return model.OrderNumber(id), "/orders/" + strconv.FormatInt(id, 10)
	}
	return example, "/orders?q=" + url.QueryEscape(example)
}
