package workers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"surtido/store/model"
)

const maxAnswerBytes = 64 << 10

// webhooks makes signed calls to the operator's own URLs.
type webhooks struct {
	client *http.Client
	signer *standardwebhooks.Webhook
}

func newWebhooks(secret string) (*webhooks, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, partnerCalls
	w := &webhooks{client: &http.Client{
		Transport: transport, Timeout: model.CallTimeout,
		// A redirect would turn the POST into a GET, whose 200 would pass for an acceptance.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	var err error
	if secret != "" {
		w.signer, err = standardwebhooks.NewWebhook(secret)
	}
	return w, err
}

func (w *webhooks) close() { w.client.CloseIdleConnections() }

// to makes the function that sends calls to one URL.
func (w *webhooks) to(address string) func(context.Context, model.Call) model.Answer {
	return func(ctx context.Context, call model.Call) model.Answer {
		began := time.Now()
		answer, err := w.post(ctx, address, call)
		// People read the reason, and the URL may hold a credential.
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		if err != nil {
			answer.Reason = err.Error()
		}
		answer.Call, answer.Took = call, time.Since(began)
		return answer
	}
}

func (w *webhooks) post(ctx context.Context, address string, call model.Call) (model.Answer, error) {
	request, err := w.request(ctx, address, call)
	if err != nil {
		return model.Answer{}, err
	}
	response, err := w.client.Do(request)
	if err != nil {
		return model.Answer{}, errors.Unwrap(err) // The whole error quotes the URL, which may hold a secret.
	}
	defer func() { _ = response.Body.Close() }()
	// An answer cut short may have lost its reference, so it counts as none.
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return model.Answer{}, err
	}
	var said struct{ Reference, Reason text }
	_ = json.Unmarshal(body, &said) // The body is optional, and need not be JSON.

	status := response.StatusCode
	if status/100 == 2 {
		return model.Answer{Accepted: true, Reference: model.Clip(string(said.Reference), model.MaxNoteLength)}, nil
	}
	return model.Answer{
		Refused: status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests,
		Reason:  model.Clip(cmp.Or(string(said.Reason), fmt.Sprint("HTTP ", status)), model.MaxNoteLength),
	}, nil
}

// text is a JSON string, or a number kept as it was written: ERPs often number their references.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		*t = text(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

func (w *webhooks) request(ctx context.Context, address string, call model.Call) (*http.Request, error) {
	if w.signer == nil {
		return nil, errors.New("no webhook secret is set")
	}
	body, err := json.Marshal(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data"`
	}{call.Type, call.QueuedAt.UTC(), call.Data})
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := w.signer.Sign(call.Key, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Surtido")
	request.Header.Set("Idempotency-Key", call.Key)
	request.Header.Set(standardwebhooks.HeaderWebhookID, call.Key)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
