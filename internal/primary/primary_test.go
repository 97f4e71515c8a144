package primary_test

import (
	"fmt"
	"net"
	"testing"

	"github.com/jackc/pgx/v5"

	"surtido/internal/primary"
	"surtido/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The failover itself, with a real standby, is a drill.
func TestASilentHostIsWaitedForOnce(t *testing.T) {
	t.Parallel()
	silent, err := net.Listen("tcp", "127.0.0.1:0") // It never accepts, so it never answers.
	must(t, err)
	defer silent.Close()
	database, err := pgx.ParseConfig(testenv.Database(t))
	must(t, err)
	config, err := primary.Config(fmt.Sprintf("host=127.0.0.1,%s port=%d,%d user=%s dbname=%s sslmode=disable",
		database.Host, silent.Addr().(*net.TCPAddr).Port, database.Port, database.User, database.Database))
	must(t, err)

	var conns []*pgx.Conn
	for _, firstTried := range []string{"127.0.0.1", database.Host} {
		own := config.ConnConfig.Copy()
		if must(t, config.BeforeConnect(t.Context(), own)); own.Host != firstTried {
			t.Errorf("it tries %s first, not %s", own.Host, firstTried)
		}
		conn, err := pgx.ConnectConfig(t.Context(), own)
		must(t, err)
		defer conn.Close(t.Context())
		conns = append(conns, conn)
	}
	must(t, conns[0].Ping(t.Context())) // A second connection to the same server cuts nothing.
}
