package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	// A scene is played once to warm up, and then this often, unless that takes too long.
	repeats, leastRepeats = 25, 3
	longestScene          = 4 * time.Second

	sellersLimit, staffLimit = 25 * time.Millisecond, 100 * time.Millisecond
	longOrder                = 600
)

// cast gives the login of each name in the script that isn't one.
var cast = map[string]string{"vendor": "vendor0", "keeper": fmt.Sprint("keeper", busyShop)}

// play is a run through the script.
type play struct {
	browsers map[string]*browser
	values   map[string]string
	times    map[*step][]time.Duration
}

// pages times each request of the script, one at a time, from its first byte to the answer's last.
func pages(ctx context.Context, t *trial) ([]figure, error) {
	scenes, err := readScript()
	if err != nil {
		return nil, err
	}
	p := &play{times: map[*step][]time.Duration{}}
	if p.browsers, err = t.surtido().signIn(ctx, append([]string{cast["vendor"], cast["keeper"], "newcomer"}, roles...)...); err != nil {
		return nil, err
	}
	p.browsers["nobody"] = t.surtido().newBrowser()
	if p.values, err = t.surtido().scriptValues(ctx); err != nil {
		return nil, err
	}
	var requests, files []*step
	var failures []error
	for _, s := range scenes {
		if !s.setup && !slices.ContainsFunc(s.steps, func(step *step) bool { return t.only.MatchString(step.who + " " + step.String()) }) {
			continue
		}
		if err := p.repeat(ctx, s); err != nil {
			failures = append(failures, err)
			continue
		}
		timed := slices.DeleteFunc(slices.Clone(s.steps), func(step *step) bool { return s.setup || step.method == "UNTIL" })
		if s.once {
			files = append(files, timed...)
		} else {
			requests = append(requests, timed...)
		}
	}
	return p.report(requests, files), errors.Join(failures...)
}

func (p *play) repeat(ctx context.Context, s scene) error {
	began := time.Now()
	for round := 0; round <= repeats && (round <= leastRepeats || time.Since(began) < longestScene); round++ {
		for _, step := range s.steps {
			took, err := p.take(ctx, step)
			if err != nil {
				return fmt.Errorf("%s, %v: %w", step.who, step, err)
			}
			if round > 0 || s.once {
				p.times[step] = append(p.times[step], took)
			}
		}
		if s.once || s.setup {
			break
		}
	}
	return nil
}

var placeholder = regexp.MustCompile(`<\w+>`)

func (p *play) take(ctx context.Context, s *step) (time.Duration, error) {
	p.values["key"] = rand.Text()
	fill := func(text string) string {
		return placeholder.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(p.values[name[1:len(name)-1]], name) })
	}
	method, path, body, header := http.MethodGet, fill(s.path), fill(s.body), http.Header{"Idempotency-Key": {p.values["key"]}}
	switch {
	case s.method == "PART":
		header.Set("HX-Request", "true")
	case s.method == "UPLOAD":
		method, body = http.MethodPost, "--edge\r\nContent-Disposition: form-data; name=file; filename=bench.csv\r\n\r\n"+body+"\r\n--edge--\r\n"
		header.Set("Content-Type", "multipart/form-data; boundary=edge")
	case s.method == "POST" && strings.HasPrefix(body, "{"):
		method = http.MethodPost
		header.Set("Content-Type", "application/json")
	case s.method == "POST":
		method = http.MethodPost
		header.Set("Content-Type", formType)
	}
	for first := time.Now(); ; {
		began := time.Now()
		answer, err := p.browsers[cmp.Or(cast[s.who], s.who)].send(ctx, method, path, header, body)
		took := time.Since(began)
		if err != nil {
			return 0, err
		}
		if found := s.pattern.FindStringSubmatch(answer); found != nil {
			p.values[s.keep] = found[len(found)-1]
			return took, nil
		}
		if s.method != "UNTIL" || time.Since(first) > patience {
			return 0, fmt.Errorf("the answer has no %s", s.pattern)
		}
		if err := sleep(ctx, 5*time.Millisecond); err != nil {
			return 0, err
		}
	}
}

func (s *step) limit() time.Duration {
	if cast[s.who] != "" || s.who == "nobody" {
		return sellersLimit
	}
	return staffLimit
}

// report prints each list worst first.
func (p *play) report(requests, files []*step) []figure {
	share := func(s *step) float64 { return float64(quantile(p.times[s], 0.95)) / float64(s.limit()) }
	slices.SortFunc(requests, func(a, b *step) int { return cmp.Compare(share(b), share(a)) })
	fmt.Print("\n| Request | Who | Median ms | p95 ms | Limit | |\n|---|---|---|---|---|---|\n")
	var medians []time.Duration
	var missed float64
	for _, s := range requests {
		verdict := ""
		if share(s) >= 1 {
			verdict, missed = "Missed", missed+1
		}
		medians = append(medians, quantile(p.times[s], 0.5))
		fmt.Printf("| `%v` | %s | %.1f | %.1f | %d | %s |\n", s, s.who, milliseconds(p.times[s], 0.5), milliseconds(p.times[s], 0.95), s.limit().Milliseconds(), verdict)
	}
	slices.SortFunc(files, func(a, b *step) int { return cmp.Compare(p.times[b][0], p.times[a][0]) })
	fmt.Print("\n| File or long job | Who | Seconds |\n|---|---|---|\n")
	for _, s := range files {
		fmt.Printf("| `%v` | %s | %.2f |\n", s, s.who, p.times[s][0].Seconds())
	}
	if len(requests) == 0 {
		return nil
	}
	return []figure{{"Requests timed", float64(len(requests))}, {"Requests over their limit", missed}, {"ms for the median request", milliseconds(medians, 0.5)}}
}

// scriptValues gives what the script's <names> stand for before any answer has been kept.
func (c *surtidoChain) scriptValues(ctx context.Context) (values map[string]string, err error) {
	if err := c.queryRow(ctx, `
		SELECT json_object_agg(key, value) FROM json_each_text((SELECT to_json(v) FROM (
			SELECT s.id AS shop, s.vendor_id AS vendor, o.id AS old, o.journal_id AS entry, o.session_id AS session,
				(SELECT id FROM shops WHERE code = 'S1-1') AS cash_shop,
				(SELECT number FROM documents WHERE order_id = o.id AND kind = 'invoice') AS invoice,
				(SELECT min(id) FROM credit_entries WHERE shop_id = s.id AND kind = 'payment') AS payment,
				(SELECT min(order_id) FROM inbox_items) AS escalated, (SELECT min(id) FROM alerts) AS alert,
				date(o.placed_at) AS old_day, current_date - 364 AS year_ago, current_date - 2 AS recently, current_date AS today
			FROM shops s, LATERAL (SELECT * FROM orders WHERE shop_id = s.id ORDER BY id OFFSET 60 LIMIT 1) o WHERE s.code = '`+shopCode(busyShop)+`') v))`,
		&values); err != nil {
		return nil, err
	}
	for _, size := range []int{linesPerOrder, longOrder} {
		var lines, cart, entry []string
		for product := 1; product <= size; product++ {
			lines = append(lines, fmt.Sprintf(`{"sku":"P%d","units":1}`, product))
			cart = append(cart, fmt.Sprintf("sku=P%d&cases=&units=1&terms=%d/%d/12/0", product, priceOf(product), taxRate))
			entry = append(entry, fmt.Sprintf("sku=P%d&cases=&units=1&opened=0", product))
		}
		values[fmt.Sprint("lines", size)] = "[" + strings.Join(lines, ",") + "]"
		values[fmt.Sprint("cart", size)], values[fmt.Sprint("entry", size)] = strings.Join(cart, "&"), strings.Join(entry, "&")
	}
	values["prices20000"] = priceFile(largeProducts).text()
	values["discounted"] = strings.ReplaceAll(file{rows: 500, row: func(i int) string { return fmt.Sprint("P", largeProducts-i) }}.text(), "\n", "%0A")
	values["soon"] = time.Now().In(lima).Add(10 * time.Minute).Format("2006-01-02T15:04")
	return values, nil
}
