package store_test

import (
	"testing"

	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/store/visits"
)

func visitTrials(t *testing.T) map[string]trial {
	t.Helper()
	visiting := func(reason visits.Reason) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			return c.Visits.Record(t.Context(), actor, "", visits.NewVisit{Shop: "T1", Reason: reason})
		}
	}
	return map[string]trial{
		"visit.record": {write: visiting(visits.Closed), later: visiting(visits.NoMoney), state: `SELECT shop_id, user_id, reason FROM standing_visits`},
	}
}
