package primary

import (
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestEachHostKeepsItsOrderOfTLSAndPlain(t *testing.T) {
	t.Parallel()
	config, err := pgx.ParseConfig("postgres://127.0.0.1:1,127.0.0.1:2/surtido?sslmode=prefer")
	if err != nil {
		t.Fatal(err)
	}
	f := &follower{hosts: hostsOf(config)}
	f.tryLast(f.hosts[0])
	if err := f.prepare(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	if hosts := hostsOf(config); len(hosts) != 4 || hosts[0].Port != 2 || hosts[0].TLSConfig == nil || hosts[2].Port != 1 || hosts[2].TLSConfig == nil {
		t.Errorf("the first hosts are %+v, %+v and %+v", hosts[0], hosts[1], hosts[2])
	}
}
