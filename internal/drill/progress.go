package drill

import (
	"slices"
	"sync"
	"time"
)

// Progress is how a run stands.
type Progress struct {
	// Running names the drills under way. It is empty while the installation starts, and between waves.
	Running []string
	// Concluded holds the results that are new since the last Progress.
	Concluded []*Result
	// EndsAt is an estimate.
	EndsAt time.Time
}

type tracker struct {
	options Options
	mutex   sync.Mutex
	running []string
	left    time.Duration
	endsAt  time.Time
}

func newTracker(options Options, acts []act) *tracker {
	t := &tracker{options: options}
	for _, a := range acts {
		t.left += t.length(a)
	}
	setUp := 5 * time.Second
	if options.Full {
		setUp = 90 * time.Second
	}
	t.endsAt = time.Now().Add(setUp + t.left)
	t.tell(nil)
	return t
}

func (t *tracker) length(a act) time.Duration {
	longest := 0
	for _, waves := range a {
		seconds := 0
		for _, w := range waves {
			seconds += t.seconds(w)
		}
		longest = max(longest, seconds)
	}
	return time.Duration(longest) * time.Second
}

func (t *tracker) seconds(w wave) (longest int) {
	for _, lane := range w {
		seconds := 0
		for _, d := range lane {
			seconds += pick(t.options, d.short, d.full)
		}
		longest = max(longest, seconds)
	}
	return longest
}

func (t *tracker) begin(name string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.running = append(t.running, name)
	t.tell(nil)
}

func (t *tracker) end(name string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.running = slices.DeleteFunc(t.running, func(running string) bool { return running == name })
	t.tell(nil)
}

func (t *tracker) conclude(results []*Result) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.tell(results)
}

func (t *tracker) endAct(a act) {
	t.left -= t.length(a)
	t.endsAt = time.Now().Add(t.left)
	t.tell(nil)
}

func (t *tracker) tell(concluded []*Result) {
	if t.options.Progress != nil {
		t.options.Progress(Progress{Running: slices.Clone(t.running), Concluded: concluded, EndsAt: t.endsAt})
	}
}

// pick gives a size for the short form or for the full one.
func pick[T any](options Options, short, full T) T {
	if options.Full {
		return full
	}
	return short
}
