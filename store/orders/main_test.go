package orders_test

import (
	"sync"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/stock"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var units = storetest.Units

func request(shop string, lines ...orders.Wanted) orders.Request {
	return orders.Request{Shop: shop, Lines: lines}
}

func wantLevel(t *testing.T, c *storetest.Company, sku string, onHand, reserved int64) {
	t.Helper()
	if got, want := c.Level("LIM", sku), (stock.Level{OnHand: onHand, Reserved: reserved}); got != want {
		t.Errorf("%s is %+v, want %+v", sku, got, want)
	}
}

func wantRefusal(t *testing.T, err error, kind model.ErrorKind, key string) *model.Error {
	t.Helper()
	refusal := model.AsError(err)
	if refusal == nil || refusal.Kind != kind || refusal.Key != key {
		t.Fatalf("got %v, want %s %s", err, kind, key)
	}
	return refusal
}

// atOnce runs n calls together and returns their results.
func atOnce(n int, call func(i int) (*model.Order, error)) (placed []*model.Order, failures []error) {
	var mutex sync.Mutex
	var all sync.WaitGroup
	start := make(chan struct{})
	for i := range n {
		all.Go(func() {
			<-start
			order, err := call(i)
			mutex.Lock()
			defer mutex.Unlock()
			if err != nil {
				failures = append(failures, err)
			} else {
				placed = append(placed, order)
			}
		})
	}
	close(start)
	all.Wait()
	return placed, failures
}
