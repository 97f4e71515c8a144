package security_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"surtido/store/model"
)

// A culprit places, amends and cancels, honest orders too, while the chain and the detector run in fits and starts.
func TestAnyRunOfImproperWritesLeavesOnlyTheHonestOnes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := open(t), rand.New(rand.NewPCG(seed, 0))
			f.SetStock("LIM", "A", 1000)
			honest, culprit := f.As("vendor"), f.demoted("admin")
			var standing []*model.Order
			var sold, invoiced, improper int64
			for range 30 {
				line, pick := units("A", 1+random.Int64N(9)), random.IntN(max(1, len(standing)))
				switch move := random.IntN(7); {
				case move == 0 || len(standing) == 0:
					order := f.Place(honest, "T1", line)
					standing, sold, invoiced = append(standing, order), sold+line.Units, invoiced+order.Total()
					continue
				case move == 1:
					f.RunStages(model.Stages[random.IntN(len(model.Stages))])
					continue
				case move == 2:
					f.Drain()
					continue
				case move == 3:
					standing = append(standing, f.Place(culprit, "T1", line))
				case move == 4:
					standing[pick] = f.amend(culprit, standing[pick], line)
				case move == 5:
					f.cancel(culprit, standing[pick])
					standing = append(standing[:pick], standing[pick+1:]...)
				default:
					f.adjust(culprit, "A", line.Units*(1-2*random.Int64N(2)))
				}
				improper++
			}
			f.react()
			f.Drain()

			f.wantLevel("A", 1000-sold, 0)
			f.want(invoiced, netInvoiced)
			f.want(improper, toldOf, "admin", "done")
			f.want(0, everReady+` AND order_id IN (SELECT id FROM orders WHERE session_id = $1)`, culprit.SessionID)
			f.want(0, `SELECT count(*) FROM order_states WHERE status NOT IN ('ready', 'cancelled')`)
		})
	}
}
