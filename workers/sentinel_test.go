package workers_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"surtido/internal/private"
	"surtido/internal/testenv"
	"surtido/store/model"
)

// redisOnLoopback is a server of a test's own. Sentinel knows no unix sockets.
type redisOnLoopback struct {
	*redis.Client
	process *os.Process
	port    int
}

func startRedis(t *testing.T, configuration string, flags ...string) redisOnLoopback {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	binary, err := private.FindRedis()
	must(err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	port, folder := free.Addr().(*net.TCPAddr).Port, t.TempDir()
	must(os.WriteFile(filepath.Join(folder, "redis.conf"), fmt.Appendf(nil, "bind 127.0.0.1\nport %d\n%s\n", port, configuration), 0o600))
	must(free.Close())
	server := exec.Command(binary, append([]string{"redis.conf"}, flags...)...)
	server.Dir = folder
	must(server.Start())
	client := redis.NewClient(&redis.Options{Addr: free.Addr().String()})
	t.Cleanup(func() { _, _, _ = client.Close(), server.Process.Kill(), server.Wait() })
	testenv.Eventually(t, "Redis answers", func() bool { return client.Ping(t.Context()).Err() == nil })
	return redisOnLoopback{client, server.Process, port}
}

const sentinelConfiguration = `
sentinel monitor main 127.0.0.1 %d 2
sentinel down-after-milliseconds main 1000
sentinel failover-timeout main 2000`

// The master and a Sentinel fall silent together, as a lost machine does: no connection to them is closed.
func TestDoorbellsAndLiveUpdatesFollowASentinelFailover(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	master := startRedis(t, "repl-diskless-sync-delay 0")
	replica := startRedis(t, fmt.Sprint("replicaof 127.0.0.1 ", master.port))
	testenv.Eventually(t, "the replica follows", func() bool { return strings.Contains(replica.Info(ctx).Val(), "master_link_status:up") })
	var sentinels []redisOnLoopback
	for range 3 {
		sentinels = append(sentinels, startRedis(t, fmt.Sprintf(sentinelConfiguration, master.port), "--sentinel"))
	}
	testenv.Eventually(t, "the Sentinels know the replica and each other", func() bool {
		return !slices.ContainsFunc(sentinels, func(s redisOnLoopback) bool { return !strings.Contains(s.Info(ctx).Val(), "slaves=1,sentinels=3") })
	})

	// Only the Sentinel that will be lost is named, so that every client comes to rely on it.
	s := newSiteAt(t, testenv.Database(t), "redis://"+sentinels[0].Options().Addr+"?master_name=main")
	s.start(only("invoicing")) // With no relay, only the doorbell can bring it work.
	var heard sync.Map
	s.connect(s.Store).Subscribe(func(topics []string) {
		for _, topic := range topics {
			heard.Store(topic, nil)
		}
	})
	publisher := s.connect(s.Store)
	wantServedBy := func(server redisOnLoopback) {
		topic := fmt.Sprint(server.port)
		testenv.Eventually(t, "a live update crosses processes", func() bool {
			publisher.Publish(topic)
			_, crossed := heard.Load(topic)
			return crossed
		})
		testenv.Eventually(t, "the worker waits at this server", func() bool { return strings.Contains(server.ClientList(ctx).Val(), "cmd=blmove") })
		order := s.place()
		testenv.Eventually(t, "the order is invoiced", func() bool {
			publisher.Ring(model.StageInvoicing.Work())
			return s.Order(order.ID).State.Stage == model.StageStock
		})
	}
	wantServedBy(master)
	s.Must(master.process.Signal(syscall.SIGSTOP))
	s.Must(sentinels[0].process.Signal(syscall.SIGSTOP))
	wantServedBy(replica)
}
