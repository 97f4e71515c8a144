package drill

import (
	"encoding/json"
	"math"
	"slices"
	"sync"
	"time"
)

// Verdict is the word on one drill.
type Verdict string

// The verdicts. An invalid drill showed nothing either way.
const (
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
	Invalid Verdict = "invalid"
)

// Result is what one drill found.
type Result struct {
	Name    string    `json:"name"`
	Title   string    `json:"title"`
	Verdict Verdict   `json:"verdict"`
	Seconds float64   `json:"seconds"`
	Counts  []*Count  `json:"counts"`
	Timings []*Timing `json:"timings"`
	Notes   []string  `json:"notes"`
	// Problem says why it broke off, or why it is invalid.
	Problem string `json:"problem,omitempty"`
}

// Count is how many cases went wrong in one way.
type Count struct {
	What    string `json:"what"`
	Wrong   int    `json:"wrong"`
	Of      int    `json:"of"`
	Allowed int    `json:"allowed"`
	// IDs name the first few that went wrong.
	IDs []string `json:"ids,omitempty"`
	// Timed is set if a machine that is merely slow could make it go wrong.
	Timed bool `json:"timed,omitempty"`

	mutex sync.Mutex
}

const maxIDs = 10

func (c *Count) check(id string, right bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.Of++; right {
		return
	}
	if c.Wrong++; len(c.IDs) < maxIDs {
		c.IDs = append(c.IDs, id)
	}
}

// Holds reports whether no more went wrong than is allowed.
func (c *Count) Holds() bool { return c.Wrong <= c.Allowed }

// Millis is a duration that JSON shows in milliseconds.
type Millis time.Duration

// MarshalJSON implements json.Marshaler.
func (m Millis) MarshalJSON() ([]byte, error) {
	return json.Marshal(float64(time.Duration(m).Microseconds()) / 1000)
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *Millis) UnmarshalJSON(data []byte) error {
	var milliseconds float64
	err := json.Unmarshal(data, &milliseconds)
	*m = Millis(math.Round(milliseconds * float64(time.Millisecond)))
	return err
}

// Figure is a median and a worst case. Either may be zero, for none.
type Figure struct {
	Median Millis `json:"median_ms,omitzero"`
	Worst  Millis `json:"worst_ms,omitzero"`
}

func worst(d time.Duration) Figure { return Figure{Worst: Millis(d)} }

// Goal is what a timing is held against.
type Goal struct {
	// Required is the promise: one case over it fails the drill.
	Required Millis `json:"required_ms,omitzero"`
	// Target is the design's own aim. Missing it is reported, and fails nothing.
	Target Figure `json:"target,omitzero"`
	// Reference is what the reference prototype published, on other hardware.
	Reference Figure `json:"reference,omitzero"`
}

// Timing is how long one thing took, in each case.
type Timing struct {
	What string `json:"what"`
	Goal
	Measured Figure `json:"measured"`
	P999     Millis `json:"p999_ms"`
	Cases    []Case `json:"cases"`

	mutex sync.Mutex
}

// Case is one stimulus and how long its outcome took.
type Case struct {
	ID   string `json:"id"`
	Took Millis `json:"ms"`
}

func (t *Timing) add(id string, from, to time.Time) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.Cases = append(t.Cases, Case{ID: id, Took: Millis(max(0, to.Sub(from)))})
}

func (t *Timing) summarise() {
	if len(t.Cases) == 0 {
		return
	}
	sorted := make([]Millis, len(t.Cases))
	for i, c := range t.Cases {
		sorted[i] = c.Took
	}
	slices.Sort(sorted)
	quantile := func(q float64) Millis { return sorted[int(math.Ceil(q*float64(len(sorted))))-1] }
	t.Measured, t.P999 = Figure{Median: quantile(0.5), Worst: quantile(1)}, quantile(0.999)
}

// Holds reports whether every case kept the promise.
func (t *Timing) Holds() bool { return within(t.Measured.Worst, t.Required) }

// MeetsTarget reports whether the design's aim was reached.
func (t *Timing) MeetsTarget() bool {
	return t.Target == Figure{} || len(t.Cases) > 0 && within(t.Measured.Median, t.Target.Median) && within(t.Measured.Worst, t.Target.Worst)
}

func within(measured, limit Millis) bool { return limit == 0 || measured <= limit }

// judge gives the verdict. What went wrong fails a drill even if it was also invalid.
func (r *Result) judge(countsOnly, brokeOff bool, invalid string) {
	failed := brokeOff
	for _, c := range r.Counts {
		failed = failed || !c.Holds() && (!countsOnly || !c.Timed)
		if c.Of == 0 && invalid == "" {
			invalid = "there was no case of: " + c.What
		}
	}
	for _, t := range r.Timings {
		t.summarise()
		// On a machine that couldn't keep up the load, a time proves nothing.
		failed = failed || !t.Holds() && !countsOnly && invalid == ""
	}
	switch {
	case failed:
		r.Verdict = Failed
	case invalid != "":
		r.Verdict, r.Problem = Invalid, invalid
	default:
		r.Verdict = Passed
	}
}
