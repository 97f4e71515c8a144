package drill

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

// resultWith has one case that took so long against a limit of 2 s and a target of 50 ms, and one counted case.
func resultWith(name string, took time.Duration, right bool) *Result {
	t := newTrial(nil, drill{name: name})
	now := time.Now()
	t.timing("alert", alertGoal).add("<V1>", now, now.Add(took))
	t.count("missed", 0).check("V1", right)
	return t.result
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		took                               time.Duration
		wrong, timed, countsOnly, brokeOff bool
		invalid                            string
		want                               Verdict
	}{
		"at the limit, far past the target":  {took: 2 * time.Second, want: Passed},
		"past the limit":                     {took: 2001 * ms, want: Failed},
		"past the limit, counts only":        {took: time.Minute, countsOnly: true, want: Passed},
		"a case went wrong":                  {wrong: true, want: Failed},
		"a case went wrong, counts only":     {wrong: true, countsOnly: true, want: Failed},
		"slowness could explain it":          {wrong: true, timed: true, want: Failed},
		"slowness could, counts only":        {wrong: true, timed: true, countsOnly: true, want: Passed},
		"it broke off":                       {brokeOff: true, want: Failed},
		"the load faltered":                  {invalid: "faltered", want: Invalid},
		"the load faltered and it was slow":  {invalid: "faltered", took: time.Minute, want: Invalid},
		"the load faltered and it was wrong": {invalid: "faltered", wrong: true, want: Failed},
	} {
		result := resultWith("S1", c.took, !c.wrong)
		result.Counts[0].Timed = c.timed
		if result.judge(c.countsOnly, c.brokeOff, c.invalid); result.Verdict != c.want {
			t.Errorf("%s: %s, want %s", name, result.Verdict, c.want)
		}
	}

	unchecked := &Result{Counts: []*Count{{What: "missed"}}}
	if unchecked.judge(false, false, ""); unchecked.Verdict != Invalid {
		t.Errorf("a drill with no case is %s", unchecked.Verdict)
	}
}

func TestLoadFaltersByFailingHangingOrStopping(t *testing.T) {
	t.Parallel()
	from := time.Now().Add(-time.Hour)
	good := func(n int) []request { return slices.Repeat([]request{{due: from}}, n) }
	bad := func(n int, err error) []request { return slices.Repeat([]request{{due: from, err: err}}, n) }
	for name, c := range map[string]struct {
		requests []request
		sound    bool
	}{
		"one in a hundred fails": {slices.Concat(good(792), bad(8, errors.New("refused"))), true},
		"more fail":              {slices.Concat(good(791), bad(9, errors.New("refused"))), false},
		"some hang":              {slices.Concat(good(791), bad(9, errUnanswered)), false},
		"too few are sent":       {good(300), false},
	} {
		if why := (&load{requests: c.requests}).faltered(from, from.Add(time.Minute)); (why == "") != c.sound {
			t.Errorf("%s: %q", name, why)
		}
	}
}

func TestSavedRunsMergeIntoOneSelfContainedPage(t *testing.T) {
	t.Parallel()
	saved := func(result *Result) *Report {
		result.judge(false, false, "")
		encoded, err := json.Marshal(Report{Passed: result.Verdict == Passed, Results: []*Result{result}})
		var read Report
		if err := errors.Join(err, json.Unmarshal(encoded, &read)); err != nil {
			t.Fatal(err)
		}
		return &read
	}
	passed, failed := saved(resultWith("D1", 100*ms, true)), saved(resultWith("S1", 10*time.Second, true))
	if _, err := Merge(passed, passed); err == nil {
		t.Error("a drill was merged with itself")
	}
	merged, err := Merge(passed, failed)
	if err != nil || merged.Passed || merged.Results[0].Name != "S1" {
		t.Fatalf("merged into %+v, %v", merged, err)
	}

	var page strings.Builder
	if err := merged.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	// 100 ms is in the middle of the scale, and 10 s a sixth from its end.
	for _, want := range []string{`<circle cx="380"`, `<circle cx="617.3"`, "&lt;V1&gt;: 10 s", "required 2 s", "other hardware: median 13 ms, worst 140 ms", "(broken)", "1 of 2 drills passed"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, outside := range []string{"src=", "<link", "url(", "http"} {
		if strings.Contains(page.String(), outside) {
			t.Errorf("the page has %q", outside)
		}
	}
}
