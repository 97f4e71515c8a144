package rollup

import (
	"maps"
	"math/bits"
	"slices"
	"time"
)

// A bucket keeps this many leading bits of a wait's microseconds, so its middle is within 2% of the wait.
const waitBits = 6

func bucketOf(wait time.Duration) int64 {
	micros := max(wait.Microseconds(), 0)
	shift := max(bits.Len64(uint64(micros))-waitBits, 0)
	return int64(shift)<<waitBits | micros>>shift
}

// Waits counts orders by their bucket of Waited.
type Waits map[int64]int64

// Percentile is the wait that this percentage of the orders were within, or zero if there are none.
func (w Waits) Percentile(percent int64) time.Duration {
	var all, within int64
	for _, count := range w {
		all += count
	}
	for _, bucket := range slices.Sorted(maps.Keys(w)) {
		if within += w[bucket]; 100*within >= percent*all {
			shift, leading := bucket>>waitBits, bucket&(1<<waitBits-1)
			return time.Duration(leading<<shift+1<<shift/2) * time.Microsecond
		}
	}
	return 0
}
