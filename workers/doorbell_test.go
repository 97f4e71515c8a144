package workers_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"surtido/internal/testenv"
	"surtido/store/model"
)

// The hook that wakes Asynq leans on its private key names. If an upgrade changes them, it spins or never blocks.
func TestAnIdleWorkerBlocksOnItsQueueAndIsWokenByTheDoorbell(t *testing.T) {
	t.Parallel()
	servers := testenv.OwnRedis(t)
	s := newSiteAt(t, testenv.Database(t), servers.RedisURL)
	options, err := redis.ParseURL(servers.RedisURL)
	s.Must(err)
	client := redis.NewClient(options)
	defer func() { _ = client.Close() }()
	commandsPerSecond := func() float64 {
		count := func() float64 {
			n, err := strconv.ParseFloat(client.InfoMap(t.Context(), "stats").Item("Stats", "total_commands_processed"), 64)
			s.Must(err)
			return n
		}
		began, before := time.Now(), count()
		time.Sleep(time.Second)
		return (count() - before) / time.Since(began).Seconds()
	}

	s.start(only("invoicing")) // With no relay, only the doorbell can bring it work.
	testenv.Eventually(t, "the worker blocks", func() bool { return strings.Contains(client.ClientList(t.Context()).Val(), "cmd=blmove") })
	if rate := commandsPerSecond(); rate > 100 {
		t.Errorf("%.0f commands a second while idle", rate)
	}
	s.place()
	s.awaitNumber(1, `SELECT count(*) FROM documents`)

	queue := "asynq:{surtido:" + s.Installation.ID + ":" + string(model.StageInvoicing) + "}:"
	s.Must(client.Set(t.Context(), queue+"paused", 1, 0).Err())
	s.place()
	testenv.Eventually(t, "its task waits", func() bool { return client.LLen(t.Context(), queue+"pending").Val() == 1 })
	if rate := commandsPerSecond(); rate > 1000 {
		t.Errorf("%.0f commands a second on a paused queue", rate)
	}
}

func TestAnIdleWorkerOfTheSameProcessNeedsNoTask(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	doorbells, worker := s.connect(s.Store), &countingWorker{}
	s.Must(doorbells.Attend(t.Context(), model.WorkJudge, worker).Close())
	options, err := redis.ParseURL(s.redisURL)
	s.Must(err)
	client := redis.NewClient(options)
	defer func() { _ = client.Close() }()

	worker.idle = true
	doorbells.Ring(model.WorkJudge)
	worker.idle = false
	doorbells.Ring(model.WorkJudge)
	doorbells.Close() // sends what is waiting
	if tasks := client.LLen(t.Context(), "asynq:{"+doorbells.Queue(model.WorkJudge)+"}:pending").Val(); worker.woken != 1 || tasks != 1 {
		t.Errorf("woken %d times, with %d tasks; want one for the idle worker, and one task for whoever is free", worker.woken, tasks)
	}
}

type countingWorker struct {
	idle  bool
	woken int
}

func (*countingWorker) Wake() {}

func (w *countingWorker) WakeIfIdle() bool {
	if w.idle {
		w.woken++
	}
	return w.idle
}
