// Package semicrf is the semi-Markov CRF of Sarawagi and Cohen, which cuts a
// sentence into segments and gives each one a label. A feature sees a whole
// segment, where a chain's sees one word. With segments of one word it is the chain of package crf.
//
// Positions count from 1 and labels from 0, as there. Neighbouring segments may share a label.
package semicrf

import (
	"errors"
	"slices"
	"strings"

	"crfx/crf"
)

// Limits on a lattice's size.
const (
	MaxCells = 10_000_000  // (positions × labels + features) × longest
	MaxSteps = 200_000_000 // positions × longest × labels²
)

// ErrTooLarge reports a lattice that would outgrow [MaxCells] or [MaxSteps].
var ErrTooLarge = errors.New("semicrf: too many segments")

// Segment is the positions First…Last under one label.
type Segment struct{ First, Last, Label int }

// Size returns the number of positions in the segment.
func (s Segment) Size() int { return s.Last - s.First + 1 }

// Feature is a chain's feature, read as one of a segment. To is the segment's
// label, From that of the segment before, and At lists where it may begin. A test
// with offset 0 reads the segment's words joined by spaces; a negative offset counts
// back from its first word, and a positive one on from its last.
type Feature struct {
	crf.Feature
	// Sizes lists the sizes of segment that it fires on; an empty list is all of them.
	Sizes []int
}

// Model is a semi-Markov CRF given by its features.
type Model struct {
	Labels   int
	Longest  int // the most positions in a segment
	Features []Feature
}

// Lattice is a model applied to one sentence: every segment of it, with its scores. It does not change once built.
type Lattice struct {
	Model Model
	X     []string

	n int
	// bySize[d−1] is the chain whose position i stands for the segment of d words that begins at i.
	bySize     []*crf.Instance
	sizedEdges bool   // whether a transition's score may depend on where its segment ends
	joined     string // the words with a space after each
	starts     []int  // where each word begins in joined, and where that ends
}

// Observe applies the model to the words x.
func (model Model) Observe(x []string) (*Lattice, error) { return model.apply(x, len(x)) }

// Unroll applies the model to n positions with no words.
func (model Model) Unroll(n int) (*Lattice, error) { return model.apply(nil, n) }

func (model Model) apply(x []string, n int) (*Lattice, error) {
	if n < 1 || model.Longest < 1 {
		return nil, &crf.ShapeError{Problem: "a semi-Markov model needs at least one position, and segments of at least one"}
	}
	longest := min(model.Longest, n)
	cells := float64(n) * float64(longest) * float64(model.Labels)
	if cells+float64(len(model.Features)*longest) > MaxCells || cells*float64(model.Labels) > MaxSteps {
		return nil, ErrTooLarge
	}
	l := &Lattice{Model: model, X: x, n: n, joined: strings.Join(x, " ") + " ", starts: make([]int, len(x)+1)}
	for k, word := range x {
		l.starts[k+1] = l.starts[k] + len(word) + 1
	}
	l.sizedEdges = slices.ContainsFunc(model.Features, func(f Feature) bool { return f.Transition && len(f.When)+len(f.Sizes) > 0 })
	for size := 1; size <= longest; size++ {
		chain, err := crf.Model{Labels: model.Labels, Features: l.featuresOf(size)}.Unroll(n)
		if err != nil {
			return nil, err
		}
		chain.Chain = chain.Chain.Precise()
		l.bySize = append(l.bySize, chain)
	}
	return l, nil
}

// Longest returns the size of the longest segment that fits the sentence.
func (l *Lattice) Longest() int { return len(l.bySize) }

// Text returns the words first…last joined by spaces.
func (l *Lattice) Text(first, last int) string { return l.joined[l.starts[first-1] : l.starts[last]-1] }

// Stop returns the empty segment that follows the last one.
func (l *Lattice) Stop() Segment { return Segment{l.n + 1, l.n + 1, crf.Stop} }

// W returns the score of segment s after one with label a. Before position 1, a
// is taken to be [crf.Start]. With [Lattice.Stop] it is the score of ending on a.
func (l *Lattice) W(a int, s Segment) float64 { return l.chain(s).W(s.First, a, s.Label) }

// M returns the weight exp W(a, s).
func (l *Lattice) M(a int, s Segment) crf.Wide { return l.chain(s).M(s.First, a, s.Label) }

func (l *Lattice) chain(s Segment) *crf.Chain { return l.bySize[s.Size()-1].Chain }

// Step is a segment with the label before it.
type Step struct {
	From int
	Segment
}

// PreciseW is [Lattice.W] to about 30 digits.
func (l *Lattice) PreciseW(a int, s Segment) crf.Wide {
	return l.chain(s).PreciseW(s.First, a, s.Label)
}

// LogOf is [crf.Chain.LogOf] for a weight that comes from this lattice.
func (l *Lattice) LogOf(weight crf.Wide) crf.Wide {
	rounded := slices.IndexFunc(l.bySize, func(size *crf.Instance) bool { return size.Chain.Rounded() })
	return l.bySize[max(0, rounded)].Chain.LogOf(weight)
}
