package workers

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/SherClockHolmes/webpush-go"

	"surtido/store/model"
	"surtido/store/push"
	"surtido/views/messages"
	"surtido/views/selling"
)

// The library pads each message to its record, and a phone pays for every byte.
const pushRecordSize = 1024

func (w *Workers) pushConsumer() *consumer {
	client := &http.Client{
		Timeout:   model.CallTimeout,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: w.PushRoots}, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
		// A redirect could lead anywhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	context.AfterFunc(w.working, client.CloseIdleConnections)
	send := func(ctx context.Context, call model.Call) model.Answer {
		answer := w.sendPush(ctx, client, call.Data.(push.Notice))
		if answer.Call = call; answer.Reason != "" && call.Failures == 0 {
			slog.WarnContext(ctx, "a push notice failed and will be sent again", "notice", call.Subject, "reason", answer.Reason)
		}
		return answer
	}
	return w.call("outbound", model.WorkPush, receiverCalls, w.Store.Push.Claim, send, w.Store.Push.Settle)
}

func (w *Workers) sendPush(ctx context.Context, client *http.Client, notice push.Notice) model.Answer {
	// The setting may have changed since the subscription was made.
	if !w.PushHosts.Allow(notice.Endpoint) {
		return model.Answer{Refused: true}
	}
	words := selling.PushWordsOf(messages.WithLanguage(ctx, messages.Match(notice.Language)), notice)
	payload, _ := json.Marshal(words) // Strings always can be.
	response, err := webpush.SendNotificationWithContext(ctx, payload,
		&webpush.Subscription{Endpoint: notice.Endpoint, Keys: webpush.Keys{Auth: notice.Auth, P256dh: notice.P256dh}},
		&webpush.Options{
			HTTPClient: client, RecordSize: pushRecordSize, TTL: int(push.Life.Seconds()),
			Subscriber: notice.Site, VAPIDPublicKey: notice.PublicKey, VAPIDPrivateKey: notice.PrivateKey,
		})
	// The endpoint is a secret, and stays out of the log.
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return model.Answer{Reason: err.Error()}
	}
	_ = response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 2:
		return model.Answer{Accepted: true}
	case status == http.StatusNotFound || status == http.StatusGone:
		return model.Answer{Refused: true}
	default:
		return model.Answer{Reason: fmt.Sprint("HTTP ", status)}
	}
}
