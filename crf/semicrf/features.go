package semicrf

import (
	"iter"
	"slices"

	"crfx/crf"
)

// featuresOf turns each feature's tests into the positions where a segment of one size passes them.
func (l *Lattice) featuresOf(size int) []crf.Feature {
	features, places := make([]crf.Feature, len(l.Model.Features)), l.placesOfWords(size)
	for k := range features {
		f := &l.Model.Features[k]
		features[k] = f.Feature
		if len(f.When) == 0 && len(f.Sizes) == 0 {
			continue
		}
		at := []int{0} // no position, where an empty list would be all of them
		if len(f.Sizes) == 0 || slices.Contains(f.Sizes, size) {
			for first := range l.candidates(f, size, places) {
				if l.Allows(k, first, first+size-1) {
					at = append(at, first)
				}
			}
		}
		features[k].At, features[k].When = at, nil
	}
	return features
}

// placesOfWords finds where the texts that features ask for begin, as single words and as segments of one size.
func (l *Lattice) placesOfWords(size int) map[string][]int {
	places := map[string][]int{}
	for _, f := range l.Model.Features {
		for _, test := range f.When {
			for _, word := range test.Words {
				places[word] = nil
			}
		}
	}
	for _, span := range slices.Compact([]int{1, size}) {
		for first := 1; len(places) > 0 && first+span-1 <= len(l.X); first++ {
			text := l.Text(first, first+span-1)
			if found, wanted := places[text]; wanted {
				places[text] = append(found, first)
			}
		}
	}
	return places
}

// candidates yields the first positions worth trying, so that a dictionary's entry costs time only where it occurs.
func (l *Lattice) candidates(f *Feature, size int, places map[string][]int) iter.Seq[int] {
	if len(f.At) > 0 {
		return slices.Values(f.At)
	}
	named := slices.IndexFunc(f.When, func(t crf.Test) bool { return len(t.Words) > 0 && t.Position == 0 })
	return func(yield func(int) bool) {
		if named < 0 {
			for first := 1; first <= l.n+1; first++ {
				if !yield(first) {
					return
				}
			}
			return
		}
		shift := f.When[named].Offset
		if shift > 0 {
			shift += size - 1
		}
		for _, word := range f.When[named].Words {
			for _, place := range places[word] {
				if !yield(place - shift) {
					return
				}
			}
		}
	}
}

// Allows reports whether feature k's positions, sizes and tests let it fire on
// first…last, given the right labels. The step to stop is n+1…n+1, and has no size.
func (l *Lattice) Allows(k, first, last int) bool {
	f := &l.Model.Features[k]
	stop := first == l.n+1 && last == first && len(f.Sizes) == 0
	if first < 1 || (last > l.n && !stop) || (len(f.At) > 0 && !slices.Contains(f.At, first)) ||
		(len(f.Sizes) > 0 && !slices.Contains(f.Sizes, last-first+1)) {
		return false
	}
	for t := range f.When {
		var holds bool
		switch test := &f.When[t]; {
		case test.Position != 0 || test.Offset < 0:
			holds = test.Holds(l.X, first)
		case test.Offset > 0:
			holds = test.Holds(l.X, last)
		default:
			holds = last <= len(l.X) && test.Holds([]string{l.Text(first, last)}, 1)
		}
		if !holds {
			return false
		}
	}
	return true
}

// Firing returns, in order, the features that fire on segment s after label a.
func (l *Lattice) Firing(a int, s Segment) []int {
	return l.bySize[s.Size()-1].Firing(s.First, a, s.Label)
}

// Sites returns the steps on which feature k fires. A state feature ignores From, which is then [crf.Start].
func (l *Lattice) Sites(k int) (sites []Step) {
	for d, chain := range l.bySize {
		for _, first := range chain.Sites(k) {
			if first+d > l.n && d > 0 {
				break
			}
			for _, pair := range chain.Pairs(k, first) {
				sites = append(sites, Step{pair[0], Segment{first, first + d, pair[1]}})
			}
		}
	}
	return sites
}
