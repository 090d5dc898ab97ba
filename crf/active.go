package crf

import (
	"slices"
)

// activeSets groups positions by the set of features active at them, so that
// positions alike share one factor. Sets form a tree: each adds one feature to its parent.
type activeSets struct {
	everywhere []int   // features active at every position, kept out of the tree
	setAt      []int32 // by position
	sets       []featureSet
}

type featureSet struct {
	parent, feature int32
	latestChild     int32
}

func newActiveSets(last int) *activeSets {
	return &activeSets{setAt: make([]int32, last+1), sets: []featureSet{{feature: -1}}}
}

// add makes feature k active at position i. Features must be added in order.
func (p *activeSets) add(i, k int) {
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
func (p *activeSets) active(i int) []int {
	features := slices.Clone(p.everywhere)
	for set := p.setAt[i]; set != 0; set = p.sets[set].parent {
		features = append(features, int(p.sets[set].feature))
	}
	slices.Reverse(features[len(p.everywhere):])
	return features
}

// distinct counts the sets in use at positions first…last.
func (p *activeSets) distinct(first, last int) (count int) {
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
func (p *activeSets) holding(k int) []bool {
	holds := make([]bool, len(p.sets))
	_, holds[0] = slices.BinarySearch(p.everywhere, k)
	for set := 1; set < len(holds); set++ {
		holds[set] = holds[p.sets[set].parent] || p.sets[set].feature == int32(k)
	}
	return holds
}
