package crf

import (
	"iter"
	"slices"
)

// partition groups positions by the set of features active at them, so that
// positions alike share one factor. Sets form a tree: each adds one feature to its parent.
type partition struct {
	everywhere []int   // features active at every position, kept out of the tree
	setAt      []int32 // by position
	sets       []featureSet
}

type featureSet struct {
	parent, feature int32
	latestChild     int32
}

func newPartition(last int) *partition {
	return &partition{setAt: make([]int32, last+1), sets: []featureSet{{feature: -1}}}
}

// add makes feature k active at position i. Features must be added in order.
func (p *partition) add(i, k int) {
	set := p.setAt[i]
	if p.sets[set].feature == int32(k) {
		return
	}
	child := p.sets[set].latestChild
	if p.sets[child].feature != int32(k) {
		child = int32(len(p.sets))
		p.sets = append(p.sets, featureSet{parent: set, feature: int32(k)})
		p.sets[set].latestChild = child
	}
	p.setAt[i] = child
}

// active returns the features at position i, in a new slice.
func (p *partition) active(i int) []int {
	features := slices.Clone(p.everywhere)
	for set := p.setAt[i]; set != 0; set = p.sets[set].parent {
		features = append(features, int(p.sets[set].feature))
	}
	slices.Reverse(features[len(p.everywhere):])
	return features
}

// distinct counts the sets in use at positions first…last.
func (p *partition) distinct(first, last int) (count int) {
	seen := make([]bool, len(p.sets))
	for _, set := range p.setAt[first : last+1] {
		if !seen[set] {
			seen[set] = true
			count++
		}
	}
	return count
}

// holding tells for each set whether feature k is in it.
func (p *partition) holding(k int) []bool {
	holds := make([]bool, len(p.sets))
	_, holds[0] = slices.BinarySearch(p.everywhere, k)
	for set := 1; set < len(holds); set++ {
		holds[set] = holds[p.sets[set].parent] || p.sets[set].feature == int32(k)
	}
	return holds
}

// wordIndex lists where each word of x stands, so that a feature costs time
// only where it might fire, and a pattern is matched once for each distinct word.
type wordIndex struct {
	x      []string
	places map[string][]int
}

func indexWords(x []string) wordIndex {
	index := wordIndex{x: x, places: map[string][]int{}}
	for k, word := range x {
		index.places[word] = append(index.places[word], k+1)
	}
	return index
}

// positionsOf yields, in any order, the positions in 1…last where f's At and When allow it.
func (index wordIndex) positionsOf(f *Feature, last int) iter.Seq[int] {
	return func(yield func(int) bool) {
		candidates, passed := index.candidates(f, last)
		for _, i := range candidates {
			allowed := i >= 1 && i <= last
			for t := range f.When {
				allowed = allowed && (t == passed || f.When[t].Holds(index.x, i))
			}
			if allowed && !yield(i) {
				return
			}
		}
	}
}

// candidates returns the positions worth trying, and which test they have already passed, or −1.
func (index wordIndex) candidates(f *Feature, last int) (positions []int, passed int) {
	if len(f.At) > 0 {
		return f.At, -1
	}
	passed = slices.IndexFunc(f.When, func(t Test) bool { return t.Position == 0 })
	if passed < 0 {
		for i := range last {
			positions = append(positions, i+1)
		}
		return positions, -1
	}
	test := &f.When[passed]
	try := func(word string) {
		if test.passes(word) {
			positions = slices.Grow(positions, len(index.places[word]))
			for _, place := range index.places[word] {
				positions = append(positions, place-test.Offset)
			}
		}
	}
	for _, word := range test.Words {
		try(word)
	}
	if len(test.Words) == 0 {
		for word := range index.places {
			try(word)
		}
	}
	return positions, passed
}
