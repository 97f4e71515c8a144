// Package visitor uses Surtido from outside, over HTTP, as a phone or an API client does.
package visitor

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"surtido/store/model"
)

// Visitor is one browser, or one holder of a token.
type Visitor struct {
	address string
	token   string
	client  *http.Client
}

// No proxy: Surtido is on this machine.
var transport = &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: 30 * time.Second}

// New makes a visitor of the Surtido at host:port. With no token, it has to sign in.
func New(address, token string) *Visitor {
	jar, _ := cookiejar.New(nil) // It never fails.
	return &Visitor{address: address, token: token, client: &http.Client{
		Transport: transport, Jar: jar, Timeout: 30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Refusal is an answer other than the one wanted.
type Refusal struct {
	Request string
	Status  int
	Header  http.Header
	Body    []byte
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s answered %d", r.Request, r.Status) }

// Status is the status that an error was refused with, or 0 if there was no answer.
func Status(err error) int {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Status
	}
	return 0
}

// Get reads a page or a call of the API.
func (v *Visitor) Get(ctx context.Context, path string) ([]byte, error) {
	return v.send(ctx, http.MethodGet, path, http.Header{}, nil, http.StatusOK)
}

// Line is so many units of a product.
type Line struct {
	SKU   string `json:"sku"`
	Units int    `json:"units"`
}

// NewKey makes an idempotency key.
func NewKey() string { return rand.Text() }

// Place places an order.
func (v *Visitor) Place(ctx context.Context, key, shop string, lines ...Line) (order model.OrderJSON, err error) {
	err = v.call(ctx, "/orders", key, map[string]any{"shop": shop, "lines": lines}, http.StatusCreated, &order)
	return order, err
}

// Order reads an order.
func (v *Visitor) Order(ctx context.Context, id string) (order model.OrderJSON, err error) {
	err = v.read(ctx, "/orders/"+id, &order)
	return order, err
}

// Amend replaces an order, and returns the new one.
func (v *Visitor) Amend(ctx context.Context, id string, lines ...Line) (order model.OrderJSON, err error) {
	err = v.call(ctx, "/orders/"+id+"/amend", NewKey(), map[string]any{"lines": lines}, http.StatusCreated, &order)
	return order, err
}

// Cancel cancels an order.
func (v *Visitor) Cancel(ctx context.Context, id string) error {
	return v.call(ctx, "/orders/"+id+"/cancel", "", map[string]any{"reason": "Drill"}, http.StatusOK, new(model.OrderJSON))
}

// Level is a product's stock in a warehouse.
type Level struct {
	OnHand   int `json:"on_hand"`
	Reserved int `json:"reserved"`
}

// Adjust changes what is on hand.
func (v *Visitor) Adjust(ctx context.Context, key, warehouse, sku string, delta int) error {
	return v.call(ctx, stockPath(warehouse, sku)+"/adjustments", key, map[string]any{"delta": delta, "reason": "Drill"}, http.StatusCreated, new(Level))
}

// Stock reads a level.
func (v *Visitor) Stock(ctx context.Context, warehouse, sku string) (level Level, err error) {
	err = v.read(ctx, stockPath(warehouse, sku), &level)
	return level, err
}

const apiPath = "/api/v1"

func stockPath(warehouse, sku string) string {
	return "/stock/" + url.PathEscape(warehouse) + "/" + url.PathEscape(sku)
}

func (v *Visitor) read(ctx context.Context, path string, into any) error {
	answer, err := v.Get(ctx, apiPath+path)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, into)
}

func (v *Visitor) call(ctx context.Context, path, key string, body any, want int, into any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	header := http.Header{"Content-Type": {"application/json"}}
	if key != "" {
		header.Set("Idempotency-Key", key)
	}
	answer, err := v.send(ctx, http.MethodPost, apiPath+path, header, bytes.NewReader(encoded), want)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, into)
}

// Post sends a form.
func (v *Visitor) Post(ctx context.Context, path string, form url.Values, want int) ([]byte, error) {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	return v.send(ctx, http.MethodPost, path, header, strings.NewReader(form.Encode()), want)
}

// Upload sends a file of that kind to be checked.
func (v *Visitor) Upload(ctx context.Context, kind, name, content string) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", name) // Writing to a buffer never fails.
	_, _ = io.WriteString(file, content)
	_ = form.Close()
	_, err := v.send(ctx, http.MethodPost, "/files/"+kind, http.Header{"Content-Type": {form.FormDataContentType()}}, &body, http.StatusSeeOther)
	return err
}

func (v *Visitor) send(ctx context.Context, method, path string, header http.Header, body io.Reader, want int) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+v.address+path, body)
	if err != nil {
		return nil, err
	}
	if request.Header = header; v.token != "" {
		header.Set("Authorization", "Bearer "+v.token)
	}
	response, err := v.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != want {
		err = &Refusal{Request: method + " " + path, Status: response.StatusCode, Header: response.Header, Body: answer}
	}
	return answer, err
}
