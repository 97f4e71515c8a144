package reports

import "surtido/store/internal/rollup"

const productPage = 256

// productSums adds up by product. A long period brings a million sums in runs of rising ids, so it
// keeps them in pages, and seldom has to look one up.
type productSums struct {
	pages      map[int64]*[productPage]rollup.Sum
	last       *[productPage]rollup.Sum
	lastNumber int64
}

func (p *productSums) of(id int64) *rollup.Sum {
	if number := id / productPage; p.last == nil || number != p.lastNumber {
		if p.pages == nil {
			p.pages = map[int64]*[productPage]rollup.Sum{}
		}
		if p.last, p.lastNumber = p.pages[number], number; p.last == nil {
			p.last = new([productPage]rollup.Sum)
			p.pages[number] = p.last
		}
	}
	return &p.last[id%productPage]
}

// all gives the products whose sums aren't zero.
func (p *productSums) all(yield func(int64, rollup.Sum) bool) {
	for number, page := range p.pages {
		for i, sum := range page {
			if sum != (rollup.Sum{}) && !yield(number*productPage+int64(i), sum) {
				return
			}
		}
	}
}
