package crf

import (
	"iter"
	"slices"
)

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
