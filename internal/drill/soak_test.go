package drill

import (
	"slices"
	"strings"
	"testing"
)

func TestASlowLeakInOneRoleFailsTheSoakAndBurstsDoNot(t *testing.T) {
	t.Parallel()
	goroutines := gauges[slices.IndexFunc(gauges, func(g gauge) bool { return g.metric == "go_goroutines" })]
	taken, trial := samples{}, newTrial(nil, drill{})
	for i := range 300 {
		taken.add(goroutines, "web", float64(40+i%7/6*5*i))
		taken.add(goroutines, "stock", float64(40+i/10))
	}
	taken.judge(trial)
	if grew := trial.result.Counts[0]; grew.Of != 2 || grew.Wrong != 1 || !strings.HasPrefix(grew.IDs[0], "stock") {
		t.Errorf("%d of %d grew: %v", grew.Wrong, grew.Of, grew.IDs)
	}
}
