package chain

import (
	"context"
	"strconv"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/notices"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// StallNotice is the data of a chain.stalled or chain.escalated webhook.
type StallNotice struct {
	OrderID   string      `json:"order_id"`
	Number    string      `json:"number"`
	Stage     model.Stage `json:"stage"`
	Cause     model.Cause `json:"cause"`
	StalledMS int64       `json:"stalled_ms"`
	Reason    string      `json:"reason,omitempty"`
}

// NoticeOf describes a stall as it stands now.
func NoticeOf(stall inbox.Escalation) StallNotice {
	return StallNotice{
		strconv.FormatInt(stall.OrderID, 10), model.OrderNumber(stall.OrderID), stall.Stage, stall.Cause,
		max(0, time.Since(stall.StalledSince).Milliseconds()), stall.Reason,
	}
}

// Escalate puts orders in the inbox, once, and says so. It needs none of their locks.
func Escalate(ctx context.Context, tx *db.Tx, escalations ...inbox.Escalation) error {
	opened, err := inbox.Open(ctx, tx, escalations)
	if err != nil {
		return err
	}
	byOrder := map[int64]inbox.Escalation{}
	for _, escalation := range escalations {
		byOrder[escalation.OrderID] = escalation
	}
	var log orderlog.Log
	var all []StallNotice
	for _, id := range opened {
		notice := NoticeOf(byOrder[id])
		all = append(all, notice)
		log.Add(&model.Order{ID: id}, model.Event{
			Kind: model.EventEscalated, Stage: notice.Stage, Detail: model.EventDetail{Cause: notice.Cause, StalledMS: notice.StalledMS},
		})
	}
	log.Write(tx)
	notices.Send(tx, "chain.escalated", all...)
	return nil
}
