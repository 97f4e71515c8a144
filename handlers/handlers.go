// Package handlers turns each request into one call to the store, and renders the result.
package handlers

import (
	"surtido/store"
	"surtido/web"
)

// screens is what every handler works with.
type screens struct {
	store   *store.Store
	gateway *web.Gateway
}

// New makes the http.Handler of every page, socket and API call. The caller closes it.
func New(options web.Options) *web.Gateway {
	s := &screens{store: options.Store, gateway: web.NewGateway(options)}
	s.gateway.Add(s.routes()...)
	s.gateway.Add(s.reportRoutes()...)
	s.gateway.Add(s.fileRoutes()...)
	s.gateway.Add(s.catalogRoutes()...)
	s.gateway.Add(s.documentRoutes()...)
	s.gateway.Add(s.warehouseRoutes()...)
	s.gateway.Add(s.offlineRoutes()...)
	s.gateway.Add(s.campaignRoutes()...)
	s.gateway.Add(s.creditRoutes()...)
	s.gateway.Add(s.visitRoutes()...)
	s.gateway.Add(s.pushRoutes(options.PushHosts)...)
	return s.gateway
}
