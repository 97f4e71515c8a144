package drill

import (
	"cmp"
	"slices"
)

// place is when and where a drill runs. Acts take turns. Within one, the installations work side by
// side, each through its waves. The drills of a wave run side by side, except that those of one lane take turns.
type place struct {
	act        int
	layout     layout
	wave, lane int
}

// act holds the waves of each installation.
type act map[layout][]wave

// wave holds the drills of each lane.
type wave map[int][]drill

// schedule has installations take turns in the full form, so that none disturbs another's times.
func schedule(chosen []drill, full bool) (acts []act) {
	slices.SortStableFunc(chosen, func(a, b drill) int {
		if full {
			return cmp.Or(int(a.layout-b.layout), a.act-b.act, a.wave-b.wave)
		}
		return cmp.Or(a.act-b.act, int(a.layout-b.layout), a.wave-b.wave)
	})
	var last place
	for _, d := range chosen {
		if d.act != last.act || full && d.layout != last.layout {
			acts = append(acts, act{})
		}
		a := acts[len(acts)-1]
		if len(a[d.layout]) == 0 || d.wave != last.wave {
			a[d.layout] = append(a[d.layout], wave{})
		}
		w := a[d.layout][len(a[d.layout])-1]
		w[d.lane], last = append(w[d.lane], d), d.place
	}
	return acts
}
