// Package store opens Surtido's database and gathers its areas. Each area's package holds
// its business rules beside the transactions that enforce them.
package store

import (
	"context"
	"crypto/rand"
	"slices"

	"surtido/store/accounts"
	"surtido/store/campaigns"
	"surtido/store/catalog"
	"surtido/store/chain"
	"surtido/store/credit"
	"surtido/store/documents"
	"surtido/store/imports"
	"surtido/store/integrity"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/notices"
	"surtido/store/monitor"
	"surtido/store/orders"
	"surtido/store/push"
	"surtido/store/reports"
	"surtido/store/security"
	"surtido/store/shipping"
	"surtido/store/stock"
	"surtido/store/support"
	"surtido/store/visits"
)

// Connections in each of a lane's two pools. The stages, security and the monitor have lanes of their own,
// so that a flood of orders can't make them wait.
const (
	mainLaneSize     = 12
	chainLaneSize    = 6
	securityLaneSize = 4
	reactionLaneSize = 8
	monitorLaneSize  = 3
)

// Bus hears of every commit that leaves work to do or changes a live page.
type Bus = db.Bus

// Store is one process's access to the database.
type Store struct {
	Installation Installation
	Accounts     *accounts.Accounts
	Verifier     *accounts.Verifier
	Catalog      *catalog.Catalog
	Stock        *stock.Stock
	Orders       *orders.Orders
	Campaigns    *campaigns.Campaigns
	Shipping     *shipping.Shipping
	Documents    *documents.Documents
	Credit       *credit.Credit
	Visits       *visits.Visits
	Push         *push.Push
	Imports      *imports.Imports
	Chain        *chain.Chain
	Monitor      *monitor.Monitor
	Notices      *notices.Notices
	Integrity    *integrity.Integrity
	Reports      *reports.Reports
	Support      *support.Support
	Security     *security.Security

	main, chain, security, reaction, monitor *db.DB
}

// Open connects to a migrated database. It refuses one that holds the wrong kind of data for the purpose.
func Open(ctx context.Context, url string, purpose Purpose) (_ *Store, err error) {
	s := &Store{}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if s.main, err = db.Open(ctx, url, "surtido-"+rand.Text()[:12], mainLaneSize); err != nil {
		return nil, err
	}
	for lane, size := range map[**db.DB]int32{
		&s.chain: chainLaneSize, &s.security: securityLaneSize, &s.reaction: reactionLaneSize, &s.monitor: monitorLaneSize,
	} {
		if *lane, err = s.main.Lane(ctx, size); err != nil {
			return nil, err
		}
	}
	if s.Installation, err = claimInstallation(ctx, s.main, purpose); err != nil {
		return nil, err
	}

	s.Accounts = accounts.New(s.main, s.Installation.Demo)
	s.Verifier = accounts.NewVerifier(s.security)
	s.Catalog = catalog.New(s.main)
	s.Stock = stock.New(s.main)
	s.Monitor = monitor.New(s.monitor, s.main)
	s.Notices = notices.New(s.security, s.Installation.ID)
	s.Integrity = integrity.New(s.main)
	s.Reports = reports.New(s.main)
	s.Support = support.New(s.main)
	s.Orders = orders.New(s.main, s.Catalog)
	s.Campaigns = campaigns.New(s.main)
	s.Shipping = shipping.New(s.main)
	s.Documents = documents.New(s.main)
	s.Credit = credit.New(s.main)
	s.Visits = visits.New(s.main)
	s.Push = push.New(s.main)
	s.Imports = imports.New(s.main, s.Installation.ID, s.Accounts, s.Catalog, s.Orders, s.Stock, s.Shipping)
	s.Security = security.New(s.security, s.reaction, Operations())
	s.Chain = chain.New(s.chain, s.Installation.ID, s.Monitor.NoteRun)
	return s, nil
}

// Operations lists every kind of business write.
func Operations() []gate.Declaration {
	return slices.Concat[[]gate.Declaration](
		accounts.Operations(),
		catalog.Operations(),
		stock.Operations(),
		reports.Operations(),
		support.Operations(),
		orders.Operations(),
		campaigns.Operations(),
		shipping.Operations(),
		credit.Operations(),
		visits.Operations(),
		security.Operations(),
	)
}

// SetBus says who hears of commits. With no bus, pending work waits for a relay to find it.
func (s *Store) SetBus(bus Bus) { s.main.SetBus(bus) }

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := db.Exec(ctx, s.main, `SELECT`)
	return err
}

// Close closes every connection.
func (s *Store) Close() {
	for _, lane := range []*db.DB{s.main, s.chain, s.security, s.reaction, s.monitor} {
		if lane != nil {
			lane.Close()
		}
	}
}
