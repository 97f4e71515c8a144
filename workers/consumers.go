package workers

import (
	"context"

	"surtido/store/model"
	"surtido/store/support"
)

// How many calls each kind of work makes at once.
const partnerCalls, receiverCalls = 256, 32

// consumers is the table of every kind of work: its role, and the call that does it.
func (w *Workers) consumers() []*consumer {
	s := w.Store
	all := []*consumer{
		consume("security", model.WorkJudge, s.Security.Judge),
		consume("security", model.WorkReact, s.Security.React),
		consume("security", model.WorkVerify, s.Verifier.Verify),
		w.mailConsumer(),
		w.pushConsumer(),
		w.reconciliationMailConsumer(),
		consume("dispatch", model.WorkRelease, s.Chain.Release),
		consume("jobs", model.WorkImport, s.Imports.Work),
		consume("jobs", support.BatchWork, s.Support.RunBatches),
		consume("monitor", model.WorkSweep, func(ctx context.Context) (bool, error) { return false, s.Monitor.Sweep(ctx) }),
	}
	for _, stage := range model.Stages {
		all = append(all, w.stageConsumers(stage)...)
	}
	// With no receiver, ready orders stay queued for the day that there is one, or until they ship.
	if send := w.webhooks.to(w.LogisticsURL); w.LogisticsURL != "" {
		all = append(all,
			w.call("outbound", model.WorkOrderReady, receiverCalls, s.Chain.ClaimHandovers, send, s.Chain.SettleHandovers),
			w.call("outbound", model.WorkLateOffer, receiverCalls, s.Chain.ClaimLateOffers, send, s.Chain.SettleLateOffers),
			w.call("outbound", model.WorkOrderCancelled, receiverCalls, s.Chain.ClaimCancellations, send, s.Chain.SettleCancellations))
	} else {
		all = append(all, consume("outbound", model.WorkLateOffer, s.Chain.DiscardLateOffers))
	}
	if w.AlertURL != "" {
		all = append(all, w.call("outbound", model.WorkNotice, receiverCalls, s.Notices.Claim, w.webhooks.to(w.AlertURL), s.Notices.Settle))
	} else {
		all = append(all, consume("outbound", model.WorkNotice, s.Notices.Discard))
	}
	return all
}

func (w *Workers) stageConsumers(stage model.Stage) []*consumer {
	chain, role, url := w.Store.Chain, string(stage), w.Partners[stage]
	if url == "" {
		return []*consumer{consume(role, stage.Work(), func(ctx context.Context) (bool, error) { return chain.Run(ctx, stage) })}
	}
	return []*consumer{
		w.call(role, stage.Work(), partnerCalls,
			func(ctx context.Context, limit int) ([]model.Call, bool, error) {
				return chain.ClaimRuns(ctx, stage, limit)
			},
			w.webhooks.to(url),
			func(ctx context.Context, answers []model.Answer) error { return chain.SettleRuns(ctx, stage, answers) }),
		w.call(role, stage.UndoWork(), receiverCalls,
			func(ctx context.Context, limit int) ([]model.Call, bool, error) {
				return chain.ClaimUndos(ctx, stage, limit)
			},
			w.webhooks.to(url),
			func(ctx context.Context, answers []model.Answer) error { return chain.SettleUndos(ctx, stage, answers) }),
	}
}
