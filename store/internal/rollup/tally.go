// Package rollup folds the history of sales into sums by day and by month, away from the path of orders.
//
// A year of 20,000 products is about a million sums for one country. As rows they would take PostgreSQL
// most of a second to add up, so many are packed in each row, and added up here.
package rollup

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

// Measure is a thing that is summed. Its value is stored.
type Measure uint8

// The measures, each with what its cells are by, and what they count.
const (
	Placed    Measure = iota // vendor: orders
	Cancelled                // vendor: orders
	Returned                 // vendor: returns
	Hourly                   // hour of the day: orders placed; the amount is net of cancellations and returns
	Waited                   // bucket of time from placed to ready: orders
	Lost                     // product: units that a shop went without
	Sold                     // product: units, net of cancellations and returns
)

// Cell is one measure of one vendor, hour, bucket or product.
type Cell uint64

const idBits = 56

func cellOf(measure Measure, id int64) Cell { return Cell(measure)<<idBits | Cell(id) }

// Measure is what the cell sums.
func (c Cell) Measure() Measure { return Measure(c >> idBits) }

// ID is the vendor, hour, bucket or product.
func (c Cell) ID() int64 { return int64(c & (1<<idBits - 1)) }

// Sum is a count and its amount, in minor units before tax.
type Sum struct{ Count, Amount int64 }

// Add adds another sum to s.
func (s *Sum) Add(other Sum) { s.Count, s.Amount = s.Count+other.Count, s.Amount+other.Amount }

// tally is the cells of one row.
type tally map[Cell]Sum

func (t tally) add(cell Cell, sum Sum) {
	sum.Add(t[cell])
	t[cell] = sum
}

// pack writes each cell as three varints: its distance from the one before, its count and its amount.
func (t tally) pack() []byte {
	packed := make([]byte, 0, 8*len(t))
	var last Cell
	for _, cell := range slices.Sorted(maps.Keys(t)) {
		packed = binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(packed, int64(cell-last)), t[cell].Count), t[cell].Amount)
		last = cell
	}
	return packed
}

var errDamaged = errors.New("a row of rollups is damaged: run surtido rebuild")

func unpack(packed []byte, take func(Cell, Sum)) error {
	var cell Cell
	for len(packed) > 0 {
		var numbers [3]int64
		for i := range numbers {
			number, size := binary.Varint(packed)
			if size <= 0 {
				return errDamaged
			}
			numbers[i], packed = number, packed[size:]
		}
		cell += Cell(numbers[0])
		take(cell, Sum{numbers[1], numbers[2]})
	}
	return nil
}
