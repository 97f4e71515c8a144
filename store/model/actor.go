package model

import "context"

// Actor is who asks, with the role that their session holds. The zero Actor may do nothing.
type Actor struct {
	ID        int64
	SessionID int64
	Login     string
	Name      string
	Role      Role
	Country   string // empty: every country
	ShopID    int64  // a shopkeeper's shop
}

// System is the actor of stages, compensations and commands. It has no fence and needs no clearance.
var System = Actor{Login: "system", Name: "Surtido", Role: RoleSystem}

// IsSystem reports whether a is System.
func (a Actor) IsSystem() bool { return a.Role == RoleSystem }

// Can reports whether the actor's session holds the permission.
func (a Actor) Can(permission Permission) bool { return a.Role.Can(permission) }

// Require refuses an actor who lacks the permission.
func (a Actor) Require(permission Permission) error {
	if !a.Can(permission) {
		return Forbidden("error.forbidden")
	}
	return nil
}

// WorksIn reports whether the actor isn't limited to some other country.
func (a Actor) WorksIn(country string) bool { return a.Country == "" || a.Country == country }

type actorKey struct{}

// WithActor notes who is being served.
func WithActor(ctx context.Context, actor Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// ActorFrom returns who is being served, or the zero Actor.
func ActorFrom(ctx context.Context) Actor {
	actor, _ := ctx.Value(actorKey{}).(Actor)
	return actor
}
