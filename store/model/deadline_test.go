package model

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// simulatedStage learns as the monitor does: one run a second, each judged by the deadline before it.
type simulatedStage struct {
	random        *rand.Rand
	now           time.Time
	healthy, late []Run
	deadline      time.Duration
	runs          int
}

func newSimulatedStage(seed uint64) *simulatedStage {
	return &simulatedStage{random: rand.New(rand.NewPCG(seed, 7)), deadline: LearnDeadline(nil, nil)}
}

func (s *simulatedStage) lognormal(median, sigma float64) time.Duration {
	return time.Duration(median * math.Exp(sigma*s.random.NormFloat64()) * float64(time.Second))
}

func (s *simulatedStage) run(n int, took func() time.Duration) (alarms int) {
	for range n {
		s.now, s.runs = s.now.Add(time.Second), s.runs+1
		if run := (Run{s.now, took()}); run.Took > s.deadline {
			s.late, alarms = append(s.late, run), alarms+1
		} else {
			s.healthy, s.late = append(s.healthy[max(0, len(s.healthy)-DeadlineWindow+1):], run), nil
		}
		// Once the window has filled, one run moves the deadline too little to be worth the test's time.
		if s.runs < 200 || s.runs%50 == 0 {
			s.deadline = LearnDeadline(s.healthy, s.late)
		}
	}
	return alarms
}

func TestFalseAlarmsFromAColdStart(t *testing.T) {
	t.Parallel()
	const hours = 40
	for _, sigma := range []float64{0.35, 0.47} {
		alarms, deadlines := 0, time.Duration(0)
		for seed := range uint64(hours * len(Stages)) {
			stage := newSimulatedStage(seed)
			alarms += stage.run(3600, func() time.Duration { return stage.lognormal(1, sigma) })
			deadlines += stage.deadline
		}
		perHour, mean := float64(alarms)/hours, deadlines/time.Duration(hours*len(Stages))
		t.Logf("sigma %.2f: %.3f false alarms an hour over all three stages; mean deadline %v", sigma, perHour, mean)
		// A deadline that stayed at its maximum would raise no alarm either.
		if perHour >= 1 || mean > MaxDeadline/2 {
			t.Errorf("sigma %.2f: %.3f false alarms an hour, with deadline %v", sigma, perHour, mean)
		}
	}
}

func TestStallsTeachNothing(t *testing.T) {
	t.Parallel()
	stage := newSimulatedStage(1)
	healthy := func() time.Duration { return stage.lognormal(1, 0.35) }
	stage.run(3000, healthy)
	learned := stage.deadline

	if missed := 300 - stage.run(300, func() time.Duration { return 20 * time.Second }); missed > 0 || stage.deadline != learned {
		t.Errorf("an outage moved the deadline from %v to %v", learned, stage.deadline)
	}
	stage.run(3000, func() time.Duration {
		if stage.random.IntN(5) == 0 {
			return 15 * time.Second
		}
		return healthy()
	})
	if ratio := float64(stage.deadline) / float64(learned); ratio < 0.75 || ratio > 1.25 {
		t.Errorf("one stall in five moved the deadline from %v to %v", learned, stage.deadline)
	}
}

func TestALastingChangeOfPaceIsLearned(t *testing.T) {
	t.Parallel()
	stage := newSimulatedStage(2)
	stage.run(2000, func() time.Duration { return stage.lognormal(0.01, 0.35) })
	if stage.deadline != MinDeadline {
		t.Fatalf("a quick stage has deadline %v", stage.deadline)
	}
	slow := func() time.Duration { return stage.lognormal(8, 0.1) }
	stage.run(900, slow)
	if alarms := stage.run(3600, slow); alarms > 1 {
		t.Errorf("%d alarms an hour remain, with deadline %v", alarms, stage.deadline)
	}
}
