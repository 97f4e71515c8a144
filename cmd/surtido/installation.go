package main

import (
	"context"
	"errors"

	"surtido/internal/bus"
	"surtido/internal/private"
	"surtido/migrations"
	"surtido/store"
	"surtido/store/monitor"
)

// installation is what a command works on: a migrated database and the servers behind it.
type installation struct {
	databaseURL string
	store       *store.Store
	bus         *bus.Bus // nil unless it was asked for
}

// needs says what a command expects of its installation.
type needs struct {
	purpose store.Purpose
	bus     bool
	// watched has monitors free the locks of this command if it is suspended.
	watched bool
}

// withServers starts or joins the servers, runs work, and leaves.
func (s *settings) withServers(ctx context.Context, n needs, work func(*private.Servers) error) (err error) {
	options := private.Options{DatabaseURL: s.DatabaseURL, RedisURL: s.RedisURL, WithoutRedis: !n.bus}
	if s.DatabaseURL == "" || (s.RedisURL == "" && n.bus) {
		if options.Folder, err = s.dataFolder(n.purpose == store.ForDemo); err != nil {
			return err
		}
	}
	servers, err := private.Start(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, servers.Close()) }()
	return work(servers)
}

// withInstallation is withServers with the database migrated and open.
func (s *settings) withInstallation(ctx context.Context, n needs, work func(installation) error) error {
	return s.withServers(ctx, n, func(servers *private.Servers) error { return n.open(ctx, servers, work) })
}

func (n needs) open(ctx context.Context, servers *private.Servers, work func(installation) error) error {
	if err := migrations.Up(ctx, servers.DatabaseURL); err != nil {
		return err
	}
	opened, err := store.Open(ctx, servers.DatabaseURL, n.purpose)
	if err != nil {
		return err
	}
	defer opened.Close()
	i := installation{databaseURL: servers.DatabaseURL, store: opened}
	if n.bus {
		if i.bus, err = bus.Open(servers.RedisURL, opened.Installation.ID); err != nil {
			return err
		}
		defer i.bus.Close()
		opened.SetBus(i.bus)
	}
	if n.watched {
		leave, err := opened.Monitor.Attend(ctx, monitor.Duties{})
		if err != nil {
			return err
		}
		defer leave()
	}
	return work(i)
}

// withStore is withInstallation for a command that needs only the database, the demo's or a real one.
func (s *settings) withStore(ctx context.Context, work func(*store.Store) error) error {
	return s.withInstallation(ctx, needs{purpose: store.ForEither}, func(i installation) error { return work(i.store) })
}
