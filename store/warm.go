package store

import (
	"context"
	"errors"
	"slices"

	"surtido/store/internal/db"
)

// Warm keeps open the connections that these roles need at once when work arrives. Call it every so often.
func (s *Store) Warm(ctx context.Context, roles []string) (err error) {
	for _, need := range []struct {
		roles         []string
		lane          *db.DB
		reads, writes int32
	}{
		{[]string{"web"}, s.main, 4, 4},
		{[]string{"invoicing", "stock", "dispatch", "outbound"}, s.chain, 0, 2},
		{[]string{"security", "outbound"}, s.security, 1, 2},
		{[]string{"security"}, s.reaction, 1, 2},
		{[]string{"monitor"}, s.monitor, 1, 1},
	} {
		if slices.ContainsFunc(need.roles, func(role string) bool { return slices.Contains(roles, role) }) {
			err = errors.Join(err, need.lane.Warm(ctx, need.reads, need.writes))
		}
	}
	return err
}
