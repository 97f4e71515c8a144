// Package api is the JSON interface under /api/v1. Each call reaches the same rules as the pages do.
package api

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"surtido/store"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/web"
)

const prefix = "/api/v1"

const overview = `Takes orders, and reads and adjusts stock. A caller has the permissions of its user, exactly as on the pages.

Get a token with ` + "`surtido token create --user LOGIN`" + `. A browser's session cookie works too.

Ids are strings. Amounts are decimal strings with the currency's ISO decimals. Codes are compared without regard to case or
surrounding spaces. Errors are application/problem+json, in Spanish or, by Accept-Language, in English. After a 503 or a lost
answer, send the same request again with the same Idempotency-Key: nothing is done twice.`

// calls is what every call works with.
type calls struct {
	store *store.Store
	api   huma.API
	// mux finds huma's handler for a call that the gateway has admitted.
	mux *http.ServeMux
}

// Routes is the API's part of the route table.
func Routes(s *store.Store) []web.Route {
	useProblems()
	c := &calls{store: s, mux: http.NewServeMux()}
	c.api = humago.New(c.mux, config())
	return []web.Route{
		web.PublicPlain("GET "+prefix+"/openapi.json", describe(c.api.OpenAPI())),

		route(c, model.WriteOrders, placeOrder, c.placeOrder),
		route(c, model.ReadOrders, listOrders, c.listOrders),
		route(c, model.ReadOrders, getOrder, c.getOrder),
		route(c, model.ReadOrders, getDocumentPDF(), c.getDocumentPDF),
		route(c, model.WriteOrders, cancelOrder, c.cancelOrder),
		route(c, model.WriteOrders, amendOrder, c.amendOrder),
		route(c, model.ShipOrders, shipOrder, c.step(shipping.Ship)),
		route(c, model.ShipOrders, deliverOrder, c.step(shipping.Deliver)),
		route(c, model.ShipOrders, markOrders, c.markOrders),
		route(c, model.ShipOrders, returnOrder, c.returnOrder),
		route(c, model.ReadWarehouse, listPrizes, c.listPrizes),
		route(c, model.SettlePrizes, handOverPrize, settlePrize(s.Campaigns.HandOver)),
		route(c, model.SettlePrizes, returnPrize, settlePrize(s.Campaigns.Return)),
		route(c, model.ReadCredit, getStatement, c.getStatement),
		route(c, model.TakePayments, recordPayment, c.pay(false)),
		route(c, model.TakePayments, recordRefund, c.pay(true)),
		route(c, model.ReadCredit, getPayment, c.getPayment),
		route(c, model.TakePayments, reversePayment, c.reversePayment),
		route(c, model.ReadStock, getStock, c.getStock),
		route(c, model.WriteStock, adjustStock, c.adjustStock),
		route(c, model.ReadCatalog, searchProducts, c.searchProducts),
		route(c, model.ReadOrders, listEvents, c.listEvents),
		route(c, model.ReadReports, getSales, c.getSales),
		route(c, model.ReadReports, getDebt, c.getDebt),
		route(c, model.Reconcile, listReconciliations, c.listReconciliations),
		route(c, model.Reconcile, runReconciliation, c.runReconciliation),
		route(c, model.WorkInbox, listInbox, c.listInbox),
		route(c, model.WorkInbox, getInboxItem, c.getInboxItem),
		route(c, model.WorkInbox, actOnInboxItem, c.actOnInboxItem),
		route(c, model.WorkInbox, startInboxBatch, c.startInboxBatch),
		route(c, model.WorkInbox, getInboxBatch, c.getInboxBatch),
	}
}

// config leaves out huma's own routes, which would be outside the route table.
func config() huma.Config {
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{Title: "Surtido", Version: "1", Description: overview},
			Components: &huma.Components{
				Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
			},
			Security: []map[string][]string{{"token": {}}},
		},
		Formats:       huma.DefaultFormats,
		DefaultFormat: "application/json",
	}
}

func schemaName(t reflect.Type, hint string) string {
	return strings.TrimSuffix(huma.DefaultSchemaNamer(t, hint), "JSON")
}

// answer is a call's result with nothing but a body.
type answer[Body any] struct{ Body Body }

// route describes a call to huma, and declares it to the gateway, which refuses a caller before anything is validated.
func route[In, Out any](c *calls, permission model.Permission, op huma.Operation, call func(context.Context, model.Actor, *In) (*Out, error)) web.Route {
	op.Path = prefix + op.Path
	op.Description += "\n\nNeeds the permission `" + string(permission) + "`."
	op.Errors = append([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusServiceUnavailable}, op.Errors...)
	op.MaxBodyBytes, op.BodyReadTimeout = web.DefaultMaxBody, web.DefaultTimeout
	huma.Register(c.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := call(ctx, model.ActorFrom(ctx), in)
		if err != nil {
			return nil, web.NewProblem(ctx, err)
		}
		return out, nil
	})
	return web.API(op.Method+" "+op.Path, permission, c.mux)
}

// describe serves the description as it is on first use, when every call has been added.
func describe(description *huma.OpenAPI) http.Handler {
	document := sync.OnceValue(func() []byte {
		text, err := json.Marshal(description)
		if err != nil {
			panic(err)
		}
		return text
	})
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(document()) // A client that has gone needs no answer.
	})
}
