package selling

import (
	"cmp"
	"context"

	"surtido/store/model"
	"surtido/store/push"
	"surtido/views/messages"
)

// PushWords is what the service worker shows. It has no amounts, since a locked phone shows it too.
type PushWords struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Path  string `json:"path"`
}

// PushWordsOf words a notice.
func PushWordsOf(ctx context.Context, notice push.Notice) PushWords {
	news := string(notice.Status)
	if notice.Status == model.StatusCancelled && notice.ReplacedByID != 0 {
		news = "replaced"
	}
	return PushWords{
		Title: messages.T(ctx, "selling.order.title", "Number", model.OrderNumber(notice.OrderID)),
		Body:  messages.T(ctx, "push.news."+news),
		Path:  OrderPath(cmp.Or(notice.ReplacedByID, notice.OrderID)),
	}
}
