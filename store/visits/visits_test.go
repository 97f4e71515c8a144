package visits_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/store/visits"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTheRoundIsTheWarehousesDayInVisitOrder(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	wantRound := func(want string) {
		t.Helper()
		stops, _, err := c.Visits.Today(t.Context(), vendor)
		c.Must(err)
		var got []string
		for _, s := range stops {
			got = append(got, fmt.Sprintf("%s ordered=%t visited=%t", s.Code, s.Ordered(), s.Visited()))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("the round is %q, want %q", got, want)
		}
	}
	// These zones are 25 hours apart, so never on the same day.
	c.Exec(`UPDATE warehouses SET time_zone = CASE key WHEN 'LIM' THEN 'Pacific/Kiritimati' ELSE 'Pacific/Pago_Pago' END`)
	c.Exec(`UPDATE shops SET visit_days = 1 << extract(dow FROM now() AT TIME ZONE 'Pacific/Kiritimati')::int`)
	wantRound("T1 ordered=false visited=false")

	c.Exec(`UPDATE shops SET visit_days = 127, visit_order = CASE key WHEN 'T3' THEN 5 ELSE 0 END`)
	c.Must(c.Visits.Record(t.Context(), vendor, "", visits.NewVisit{Shop: "T3", Reason: visits.Closed, At: time.Now().Add(-25 * time.Hour)}))
	c.Must(c.Visits.Record(t.Context(), vendor, "", visits.NewVisit{Shop: "T1", Reason: visits.Closed, At: time.Now().Add(72 * time.Hour)}))
	wantRound("T3 ordered=false visited=false; T1 ordered=false visited=true")

	order := c.Place(c.As("shopkeeper"), "T1", storetest.Units("A", 1))
	wantRound("T3 ordered=false visited=false; T1 ordered=true visited=false")
	_, err := c.Orders.Cancel(t.Context(), vendor, order.ID, "")
	c.Must(err)
	wantRound("T3 ordered=false visited=false; T1 ordered=false visited=true")
}

func TestAVisitIsRecordedOnceAndOnlyIfSound(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	var taps sync.WaitGroup
	for i := range 8 {
		taps.Go(func() {
			if err := c.Visits.Record(t.Context(), vendor, fmt.Sprint("tap", i%4), visits.NewVisit{Shop: "t1", Reason: visits.Other, Note: " de viaje "}); err != nil {
				t.Error(err)
			}
		})
	}
	taps.Wait()
	for _, bad := range []visits.NewVisit{
		{Shop: "T1"}, {Shop: "T1", Reason: visits.Other}, {Shop: "T1", Reason: visits.Closed, Note: "a\x00"},
		{Shop: "T2", Reason: visits.Closed}, {Shop: "\xff\x00", Reason: visits.Closed}, {Shop: "T1", Reason: visits.Closed, At: time.Unix(1, 0)},
	} {
		if err := c.Visits.Record(t.Context(), vendor, "", bad); model.AsError(err) == nil {
			t.Errorf("%+v: got %v, want a refusal", bad, err)
		}
	}
	for login, want := range map[string]int{"manager": 1, "vendor": 1, "other": 0} {
		list, _, err := c.Visits.List(t.Context(), c.As(login), visits.Query{Code: "vendor"})
		if c.Must(err); len(list) != want || want > 0 && list[0].Note != "de viaje" {
			t.Errorf("%s sees %+v", login, list)
		}
	}
	c.Verify()

	c.Exec(`INSERT INTO visits (shop_id, user_id, at, day, reason, note, journal_id) SELECT shop_id, user_id, at, day, reason, note, -1 FROM visits`)
	c.Exec(`INSERT INTO visit_reversals VALUES (99, 1)`)
	findings, err := c.Integrity.Verify(t.Context())
	if c.Must(err); len(integrity.Broken(findings)) != 3 {
		t.Errorf("a forged copy and a forged reversal break only %+v", integrity.Broken(findings))
	}
}

func TestUsualProductsComeFromTheLastOrders(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	for _, sku := range strings.Split("AAAAAACCCCCCCBBB", "") {
		c.Place(model.System, "T1", storetest.Units(sku, 1))
	}
	usual, err := c.Orders.Usual(t.Context(), c.As("vendor"), 1, 2)
	if c.Must(err); len(usual) != 1 || !slices.Equal(usual[1], []string{"C", "B"}) {
		t.Errorf("usual: %v", usual)
	}
}
