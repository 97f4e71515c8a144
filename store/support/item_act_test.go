package support_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"surtido/store/inbox"
	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/stock"
	"surtido/store/storetest"
	"surtido/store/support"
)

func TestAnItemGoesFromHandToHandAndBack(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.stall(1, "T1", model.StageStock)[0]
	want(t, "status", d.Order(id).Status(), model.StatusInReview)
	holder := func(c support.Case) string { return c.Department + "/" + c.Login }

	want(t, "claimed", holder(d.do(d.ana, id, support.Claim)), "Operaciones/support")
	for _, action := range []support.Action{support.Claim, support.Release, support.Forward, support.Retry, support.Finish, support.Cancel} {
		d.refuses(d.try(d.admin, id, action, "finanzas"), "inbox.anothers")
	}
	d.refuses(d.try(d.ana, id, support.Return), "inbox.never_forwarded")
	d.refuses(d.try(d.ana, id, support.Forward, "operaciones"), "inbox.already_there")
	want(t, "forwarded", holder(d.do(d.ana, id, support.Forward, " finanzas")), "Finanzas/")
	want(t, "forwarded again", holder(d.do(d.admin, id, support.Forward, "logística")), "Logística/")
	want(t, "returned", holder(d.do(d.ana, id, support.Return)), "Finanzas/admin")
	want(t, "returned again", holder(d.do(d.admin, id, support.Return)), "Operaciones/support")
	want(t, "taken over", holder(d.do(d.admin, id, support.Assign, "ADMIN")), "Operaciones/admin")
	want(t, "released", holder(d.do(d.admin, id, support.Release)), "Operaciones/")

	d.RunStages(model.StageStock)
	c := d.item(id)
	want(t, "outcome", c.Outcome, inbox.Recovered)
	var kinds []string
	for _, entry := range c.History {
		kinds = append(kinds, entry.Kind)
	}
	want(t, "history", strings.Join(kinds, " "), "closed release assign return return forward forward claim opened")
	d.refuses(d.try(d.ana, id, support.Claim), "inbox.closed")
}

func TestOfTwoPeopleActingAtOnceOneWins(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	pairs := [][2]support.Action{
		{support.Claim, support.Claim}, {support.Cancel, support.Finish}, {support.Retry, support.Retry},
		{support.Cancel, support.Cancel}, {support.Finish, support.Finish}, {support.Forward, support.Cancel},
	}
	for i, id := range d.stall(4*len(pairs), "T1", model.StageStock) {
		var errs [2]error
		var both sync.WaitGroup
		for j, actor := range []model.Actor{d.ana, d.admin} {
			command := support.Command{Action: pairs[i%len(pairs)][j], Note: "now", Department: "Finanzas", Reference: "R"}
			both.Go(func() { errs[j] = d.Support.Act(t.Context(), actor, support.Target{OrderID: id, Version: 1}, command) })
		}
		both.Wait()
		if (errs[0] == nil) == (errs[1] == nil) || !model.IsKind(errs[0], model.KindConflict) && !model.IsKind(errs[1], model.KindConflict) {
			t.Errorf("%v: got %v, want one success and one conflict", pairs[i%len(pairs)], errs)
		}
		if fresh, ok := support.FreshState(errors.Join(errs[:]...)); !ok || fresh.Version < 2 {
			t.Errorf("the loser got %+v", fresh.Item)
		}
	}
}

func TestANoteMakesNobodyStale(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.stall(1, "T1", model.StageStock)[0]
	d.Must(d.Support.Act(t.Context(), d.admin, support.Target{OrderID: id}, support.Command{Action: support.Note, Note: "Phoned"}))
	d.Must(d.Support.Act(t.Context(), d.ana, support.Target{OrderID: id, Version: 1}, support.Command{Action: support.Claim}))
	want(t, "note", d.item(id).History[1].Note, "Phoned")
}

func TestApprovalNeedsASecondPersonAndBinds(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.stall(1, "T1", model.StageStock)[0]
	d.refuses(d.try(d.admin, id, support.Approve), "inbox.nothing_asked")
	d.do(d.ana, id, support.AskApproval)
	d.refuses(d.try(d.ana, id, support.Approve), "inbox.own_request")
	d.refuses(d.try(d.As("support"), id, support.Approve), "inbox.own_request")
	d.refuses(d.try(d.admin, id, support.AskApproval), "inbox.awaits_approval")
	d.refuses(d.try(d.admin, id, support.Withdraw), "inbox.not_own_request")
	d.refuses(d.try(d.ana, id, support.Cancel), "inbox.awaits_approval")
	d.do(d.admin, id, support.Decline)
	d.do(d.ana, id, support.AskApproval)
	d.do(d.ana, id, support.Withdraw)
	d.refuses(d.try(d.ana, id, support.Finish, "R"), "inbox.declined")
	d.do(d.ana, id, support.AskApproval)
	d.do(d.admin, id, support.Approve)
	approval := d.lastEntry()
	want(t, "outcome", d.do(d.ana, id, support.Finish, "R").Outcome, inbox.ByHand)
	d.refuses(d.reverse(approval), "reversal.needs_person")
}

func TestFinishingByHandRepeatsNoStage(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.stall(1, "T1", model.StageStock)[0]
	c := d.do(d.ana, id, support.Finish, "WMS-7")
	want(t, "reference", c.Order.Progress()[1].Reference, "WMS-7")
	d.Drain()
	want(t, "status", d.Order(id).Status(), model.StatusReady)
	want(t, "documents", len(d.Order(id).Documents), 2)
	want(t, "stock", d.Level("LIM", "A"), stock.Level{OnHand: 99})
}

func TestALateWorkerCannotReviveACancelledOrder(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.stall(1, "T1", model.StageDispatch)[0]
	want(t, "outcome", d.do(d.ana, id, support.Cancel).Outcome, inbox.Cancelled)
	cancellation := d.lastEntry()
	d.Exec(`INSERT INTO outbox (work, subject_id) VALUES ('dispatch', $1)`, id)
	d.Drain()
	want(t, "status", d.Order(id).Status(), model.StatusCancelled)
	want(t, "dispatch order", d.Order(id).Document(model.DispatchOrder), nil)
	want(t, "stock", d.Level("LIM", "A"), stock.Level{OnHand: 100})

	d.Must(d.reverse(cancellation))
	d.Drain()
	want(t, "replacement", d.Order(d.Order(id).ReplacedByID).Status(), model.StatusReady)
}

func TestARetryThatIsRefusedAgainStaysWithItsPerson(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.Place(d.vendor, "T1", storetest.Units("A", 1)).ID
	d.Exec(`UPDATE shops SET blocked = true`)
	d.Drain()
	d.do(d.ana, id, support.Forward, "Finanzas")
	first := d.do(d.admin, id, support.Claim)
	want(t, "reason", first.Reason, "refusal.shop_blocked")

	d.do(d.admin, id, support.Retry)
	d.Drain()
	second := d.item(id)
	if second.ID == first.ID || second.Version <= first.Version || !second.IsOpen() || !second.Equal(first.Holder) {
		t.Errorf("%+v doesn't follow %+v", second.Item, first.Item)
	}

	d.Exec(`UPDATE shops SET blocked = false`)
	d.do(d.admin, id, support.Retry)
	d.Drain()
	want(t, "outcome", d.item(id).Outcome, inbox.Recovered)
	want(t, "status", d.Order(id).Status(), model.StatusReady)
}

func TestAFrozenOrderCanBeClaimedAndSaysWhyItCannotBeCancelled(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.stall(1, "T1", model.StageStock)[0]
	release := d.Hold(`SELECT FROM order_states FOR NO KEY UPDATE`)
	d.do(d.ana, id, support.Claim)
	d.refuses(d.try(d.ana, id, support.Cancel), "inbox.busy")
	release()
	d.do(d.ana, id, support.Cancel)
}

func TestOnlyThoseWhoWorkACountrysInboxReachItsItems(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	peruvian, colombian := d.stall(1, "T1", model.StageInvoicing)[0], d.stall(1, "T3", model.StageInvoicing)[0]
	pedro := d.limited("pedro", "PE")

	page := d.list(pedro, support.Query{})
	want(t, "list", fmt.Sprint(len(page.Rows), page.Rows[0].OrderID, page.Counts[support.ViewOpen], len(page.Outages)), fmt.Sprint(1, peruvian, 1, 0))
	want(t, "other country", len(d.list(pedro, support.Query{Country: "CO"}).Rows), 0)
	_, err := d.Support.Get(t.Context(), pedro, colombian)
	d.refuses(err, "inbox.not_found")
	d.refuses(d.try(d.admin, colombian, support.Assign, "pedro"), "inbox.no_such_assignee")
	d.refuses(d.try(d.admin, colombian, support.Assign, "manager"), "inbox.no_such_assignee")

	manager := d.As("manager")
	for _, action := range support.Actions {
		d.refuses(d.try(pedro, colombian, action, "x"), "inbox.not_found")
		d.refuses(d.try(manager, colombian, action, "x"), "error.forbidden")
	}
	_, err = d.Support.List(t.Context(), manager, support.Query{})
	d.refuses(err, "error.forbidden")
}

func TestBadCommandsChangeNothing(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	id := d.stall(1, "T1", model.StageStock)[0]
	for key, command := range map[string]support.Command{
		"inbox.no_such_action":     {Action: "close"},
		"inbox.note_required":      {Action: support.Cancel, Note: " "},
		"inbox.reference_required": {Action: support.Finish},
		"inbox.no_such_assignee":   {Action: support.Assign, Assignee: "a\x00\xff"},
		"inbox.no_such_department": {Action: support.Forward, Department: "\x00", Note: "x"},
		"error.text_unreadable":    {Action: support.Note, Note: "a\x00"},
		"error.text_too_long":      {Action: support.Finish, Reference: strings.Repeat("x", 201)},
	} {
		d.refuses(d.Support.Act(t.Context(), d.ana, support.Target{OrderID: id, Version: 1}, command), key)
	}
	want(t, "events", len(d.item(id).History), 1)
}

func TestUndoingLeavesOtherPeoplesLaterWrites(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	ids := d.stall(2, "T1", model.StageStock)
	before := d.item(ids[0])
	var entries []int64
	for _, action := range []support.Action{support.Claim, support.Note, support.Forward, support.AskApproval} {
		d.do(d.ana, ids[0], action, "Finanzas")
		entries = append([]int64{d.lastEntry()}, entries...)
	}
	d.do(d.ana, ids[1], support.Claim)
	entries = append(entries, d.lastEntry())
	d.do(d.admin, ids[1], support.Assign, "admin")

	for _, entry := range entries {
		d.Must(d.reverse(entry))
	}
	if after := d.item(ids[0]); !after.Equal(before.Holder) || after.Approval != before.Approval {
		t.Errorf("got %+v, want %+v", after.Item, before.Item)
	}
	want(t, "later assignee", d.item(ids[1]).Login, "admin")
}

func TestRebuildRestoresItemsFromTheirEvents(t *testing.T) {
	d := openDesk(t)
	defer d.Verify()
	ids := d.stall(4, "T1", model.StageStock)
	d.do(d.ana, ids[0], support.Forward, "Finanzas")
	d.do(d.ana, ids[0], support.AskApproval)
	d.do(d.ana, ids[1], support.Cancel)
	const digest = `SELECT hashtext(string_agg(i::text, '' ORDER BY id))::bigint FROM inbox_items i`
	before := d.Number(digest)

	d.Exec(`DELETE FROM inbox_items WHERE order_id = $1`, ids[0])
	d.Exec(`UPDATE inbox_items SET closed_at = NULL, outcome = NULL WHERE order_id = $1`, ids[1])
	d.Exec(`UPDATE inbox_items SET id = 99 WHERE order_id = $1`, ids[2])
	findings, err := d.Integrity.Verify(t.Context())
	d.Must(err)
	want(t, "found by verify", slices.ContainsFunc(findings, func(f integrity.Finding) bool {
		return strings.Contains(f.Invariant, "inbox follows") && f.Broken == 4
	}), true)
	_, err = d.Integrity.Rebuild(t.Context())
	d.Must(err)
	want(t, "items", d.Number(digest), before)
}
