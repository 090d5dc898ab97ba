package semicrf

import (
	"iter"
	"slices"

	"crfx/crf"
)

// Steps returns a segmentation's steps, from start to stop.
func (l *Lattice) Steps(path []Segment) []Step {
	steps, from := make([]Step, 0, len(path)+1), crf.Start
	for _, s := range path {
		steps, from = append(steps, Step{from, s}), s.Label
	}
	return append(steps, Step{from, l.Stop()})
}

// Score returns the sum of W along a segmentation.
func (l *Lattice) Score(path []Segment) float64 { return l.PreciseScore(path).Float64() }

// PreciseScore is [Lattice.Score] to about 30 digits.
func (l *Lattice) PreciseScore(path []Segment) crf.Wide {
	var score crf.Tally
	for _, step := range l.Steps(path) {
		l.chain(step.Segment).TallyStep(&score, step.First, step.From, step.Label)
	}
	return score.Sum()
}

// Paths yields every labelled segmentation, forbidden ones too, each in a slice of its own.
func (l *Lattice) Paths() iter.Seq[[]Segment] {
	return func(yield func([]Segment) bool) {
		var extend func(path []Segment, first int) bool
		extend = func(path []Segment, first int) bool {
			if first > l.n {
				return yield(slices.Clone(path))
			}
			for last := first; last <= min(l.n, first+l.Longest()-1); last++ {
				for y := range l.Model.Labels {
					if !extend(append(path, Segment{first, last, y}), last+1) {
						return false
					}
				}
			}
			return true
		}
		extend(nil, 1)
	}
}

// Count returns how many labelled segmentations there are.
func (l *Lattice) Count() crf.Wide {
	ways, labels := make([]crf.Wide, l.n+1), crf.Float(float64(l.Model.Labels))
	ways[0] = crf.Float(1)
	for i := 1; i <= l.n; i++ {
		for _, before := range ways[max(0, i-l.Longest()):i] {
			ways[i] = ways[i].Add(before)
		}
		ways[i] = ways[i].Mul(labels)
	}
	return ways[l.n]
}
