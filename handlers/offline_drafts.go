package handlers

import (
	"encoding/json"
	"net/http"

	"surtido/store/model"
	"surtido/store/orders"
	"surtido/views/messages"
	"surtido/views/selling"
	"surtido/web"
)

// draftHead is what every kind of draft has.
type draftHead struct {
	ID    string `json:"id"`
	Owner int64  `json:"owner"`
	Shop  string `json:"shop"`
}

func (h draftHead) head() draftHead { return h }

// A phone keeps sending a draft until it gets a receipt or a refusal.
type draftOutcome struct {
	Receipt *draftReceipt `json:"receipt,omitempty"`
	Refusal *draftRefusal `json:"refusal,omitempty"`
}

type draftReceipt struct {
	Message string `json:"message"`
	Path    string `json:"path,omitempty"`
}

type draftRefusal struct {
	Code    string        `json:"code"`
	Message string        `json:"message"`
	Details []draftDetail `json:"details"`
}

// draftDetail has, beside its words, what the phone needs to offer a way out.
type draftDetail struct {
	Message   string              `json:"message"`
	SKU       any                 `json:"sku,omitempty"`
	Terms     *selling.PhoneTerms `json:"terms,omitempty"`
	Available any                 `json:"available,omitempty"`
}

// requireOwner guards against a sign-in in another tab, which changes the cookie under a phone's request.
func requireOwner(r *http.Request, owner int64) error {
	if owner != web.Actor(r).ID {
		return model.Conflict("offline.other_owner")
	}
	return nil
}

// takeDraft makes the handler of one kind of draft. write must happen once for each ID.
func takeDraft[D interface{ head() draftHead }](write func(*http.Request, D) (draftReceipt, error)) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var draft D
		if err := json.NewDecoder(r.Body).Decode(&draft); err != nil {
			return web.Unreadable(err)
		}
		if err := requireOwner(r, draft.head().Owner); err != nil {
			return err
		}
		receipt, err := write(r, draft)
		switch web.Status(err) {
		case http.StatusOK:
			return web.RenderJSON(w, draftOutcome{Receipt: &receipt})
		case http.StatusConflict, http.StatusUnprocessableEntity, http.StatusNotFound:
			return web.RenderJSON(w, draftOutcome{Refusal: refusalOf(r, model.AsError(err))})
		default:
			return err
		}
	}
}

func refusalOf(r *http.Request, err *model.Error) *draftRefusal {
	refusal := &draftRefusal{Code: err.Key, Message: messages.Error(r.Context(), err), Details: make([]draftDetail, len(err.Details))}
	for i, each := range err.Details {
		refusal.Details[i] = draftDetail{Message: messages.Error(r.Context(), each), SKU: each.Args["SKU"], Available: each.Args["Available"]}
		if now, changed := each.Args["Quote"].(model.Quote); changed {
			refusal.Details[i].Terms = new(selling.PhoneTermsOf(now))
		}
	}
	return refusal
}

type orderDraft struct {
	draftHead
	Cart  string              `json:"cart"`
	Lines []selling.PhoneLine `json:"lines"`
}

func (s *screens) placeDraft(r *http.Request, draft orderDraft) (draftReceipt, error) {
	taken := orders.Offline{ID: draft.ID, CartToken: draft.Cart, Shop: draft.Shop}
	for _, line := range draft.Lines {
		taken.Lines = append(taken.Lines, line.Wanted())
	}
	order, err := s.store.Orders.PlaceOffline(r.Context(), web.Actor(r), taken)
	if err != nil {
		return draftReceipt{}, err
	}
	message := messages.T(r.Context(), "offline.placed", "Number", model.OrderNumber(order.ID), "Total", order.Money(order.Total()))
	return draftReceipt{message, selling.OrderPath(order.ID)}, nil
}
