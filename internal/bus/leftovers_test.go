package bus

import (
	"crypto/rand"
	"testing"

	"github.com/redis/go-redis/v9"

	"surtido/internal/testenv"
	"surtido/store/model"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url, installation string) *Bus {
	t.Helper()
	b, err := Open(url, installation)
	must(t, err)
	t.Cleanup(b.Close)
	return b
}

func TestRingsThatNobodyHearsDoNotPileUp(t *testing.T) {
	t.Parallel()
	b := open(t, testenv.Redis(t), rand.Text())
	ring := b.unlessUnheard(model.WorkOrderReady, func() { b.enqueue(model.WorkOrderReady) })
	for range 500 {
		ring()
	}
	if n := b.waiting(t.Context(), model.WorkOrderReady); n == 0 || n > 2*enoughTasks {
		t.Errorf("%d tasks wait", n)
	}
	must(t, b.client.Del(t.Context(), "asynq:{"+b.Queue(model.WorkOrderReady)+"}:pending").Err())
	if ring(); b.waiting(t.Context(), model.WorkOrderReady) != 1 {
		t.Error("it doesn't ring again once the queue is empty")
	}
}

func TestACrashedServerIsForgottenAtTheNextStart(t *testing.T) {
	t.Parallel()
	b, crashed := open(t, testenv.Redis(t), rand.Text()), rand.Text()
	must(t, b.client.ZAdd(t.Context(), "asynq:servers", redis.Z{Score: 1, Member: crashed}).Err())
	open(t, testenv.Redis(t), rand.Text())
	testenv.Eventually(t, "it is forgotten", func() bool { return b.client.ZScore(t.Context(), "asynq:servers", crashed).Val() == 0 })
}
