package flow

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
)

func TestALoneItemRunsAtOnceAndThoseBehindItShareSets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sets [][]int
		proceed := make(chan struct{})
		g := &Gatherer[int]{AtOnce: 1, Length: func(waiting []int) int { return min(len(waiting), 2) }}
		g.Run = func(_ context.Context, set []int) error {
			<-proceed
			if sets = append(sets, set); set[0] == 3 {
				panic("broken")
			}
			return nil
		}
		results := make([]error, 4)
		for i := range results {
			go func() { results[i] = g.Join(t.Context(), i) }()
			synctest.Wait()
		}
		close(proceed)
		synctest.Wait()
		if err := g.Join(t.Context(), 4); err != nil {
			t.Errorf("after a panic: %v", err)
		}
		if want := [][]int{{0}, {1, 2}, {3}, {4}}; !slices.EqualFunc(sets, want, slices.Equal) {
			t.Errorf("sets %v, want %v", sets, want)
		}
		if errors.Join(results[:3]...) != nil || results[3] == nil {
			t.Errorf("only the set that panicked should fail: %v", results)
		}
	})
}
