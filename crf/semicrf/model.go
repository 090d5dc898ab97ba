// Package semicrf is the semi-Markov CRF of Sarawagi and Cohen, which cuts a
// sentence into segments and gives each one a label. A feature sees a whole
// segment, where a chain's sees one word. With segments of one word it is the chain of package crf.
//
// Positions count from 1 and labels from 0, as there. Neighbouring segments may share a label.
package semicrf

import (
	"errors"
	"iter"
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
			for first := 1; first <= l.n+1 && yield(first); first++ {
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

// Firing returns, in order, the features that fire on segment s after label a.
func (l *Lattice) Firing(a int, s Segment) []int {
	return l.bySize[s.Size()-1].Firing(s.First, a, s.Label)
}

// Step is a segment with the label before it.
type Step struct {
	From int
	Segment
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

// PreciseW is [Lattice.W] to about 30 digits.
func (l *Lattice) PreciseW(a int, s Segment) crf.Wide {
	return l.chain(s).PreciseW(s.First, a, s.Label)
}

// LogOf is [crf.Chain.LogOf] for a weight that comes from this lattice.
func (l *Lattice) LogOf(weight crf.Wide) crf.Wide {
	rounded := slices.IndexFunc(l.bySize, func(size *crf.Instance) bool { return size.Chain.Rounded() })
	return l.bySize[max(0, rounded)].Chain.LogOf(weight)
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
