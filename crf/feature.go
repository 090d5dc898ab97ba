package crf

import (
	"regexp"
	"slices"
)

// Feature is one of the book's feature functions with its weight. A state
// feature s(yᵢ, x, i) asks for a label; a transition feature t(yᵢ₋₁, yᵢ, x, i)
// asks for a pair. [State] and [Transition] make the usual ones.
type Feature struct {
	Name   string
	Weight float64
	Value  float64 // what the function returns where it fires

	Transition bool
	// From and To list the labels at i−1 and i that the feature asks for. An empty
	// list is any label, but not Start or Stop. A state feature has no From.
	From, To []int
	// At lists the positions where it may fire; an empty list is all of them.
	At []int
	// When lists tests of the observations, which must all hold.
	When []Test
}

// State returns a feature that fires on a label, at the given positions or at all.
func State(name string, weight float64, label int, at ...int) Feature {
	return Feature{Name: name, Weight: weight, Value: 1, To: []int{label}, At: at}
}

// Transition returns a feature that fires on a pair of labels, at the given positions or at all.
func Transition(name string, weight float64, from, to int, at ...int) Feature {
	return Feature{Name: name, Weight: weight, Value: 1, Transition: true, From: []int{from}, To: []int{to}, At: at}
}

// Score returns what the feature adds to a path's score each time it fires.
func (f *Feature) Score() float64 {
	if f.Value == 0 {
		return 0 // even if the weight is −∞
	}
	return f.Weight * f.Value
}

// Accepts reports whether a → b are labels that the feature asks for.
func (f *Feature) Accepts(a, b int) bool {
	return among(f.To, b) && (!f.Transition || among(f.From, a))
}

func among(labels []int, y int) bool {
	if len(labels) == 0 {
		return y >= 0
	}
	return slices.Contains(labels, y)
}

// Test is a condition on one word of the observations. Outside them it fails.
type Test struct {
	Offset   int // the word's distance from the feature's position
	Position int // the word's own position instead, if not 0
	Words    []string
	Match    *regexp.Regexp
}

// target returns the position of the word that the test reads for a feature at position i.
func (t *Test) target(i int) int {
	if t.Position != 0 {
		return t.Position
	}
	return i + t.Offset
}

// Holds reports whether the test passes for a feature at position i of x.
func (t *Test) Holds(x []string, i int) bool {
	at := t.target(i)
	return at >= 1 && at <= len(x) && t.passes(x[at-1])
}

func (t *Test) passes(word string) bool {
	return (len(t.Words) == 0 || slices.Contains(t.Words, word)) && (t.Match == nil || t.Match.MatchString(word))
}
