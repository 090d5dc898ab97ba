package crf

import (
	"fmt"
	"slices"
)

// MaxEntries bounds the entries of a model's distinct matrices for one observation sequence.
const MaxEntries = 20_000_000

// Model is a CRF given by its features: P(y|x) = exp(w·F(y,x)) / Z(x).
type Model struct {
	Labels   int
	Features []Feature
}

// Instance is a model applied to one observation sequence.
type Instance struct {
	Model Model
	X     []string
	Chain *Chain

	edges, nodes *activeSets // positions, by their active transition and state features
}

// Observe applies the model to the words x.
func (model Model) Observe(x []string) (*Instance, error) { return model.apply(x, len(x)) }

// Unroll applies the model to n positions with no words, as in the book's examples.
func (model Model) Unroll(n int) (*Instance, error) { return model.apply(nil, n) }

func (model Model) apply(x []string, n int) (*Instance, error) {
	if err := model.validate(n); err != nil {
		return nil, err
	}
	in := &Instance{Model: model, X: x, edges: newActiveSets(n + 1), nodes: newActiveSets(n + 1)}
	words := indexWords(x)
	for k := range model.Features {
		f := &model.Features[k]
		positions := in.nodes
		if f.Transition {
			positions = in.edges
		}
		if len(f.At) == 0 && len(f.When) == 0 {
			positions.everywhere = append(positions.everywhere, k)
			continue
		}
		for i := range words.positionsOf(f, n+1) {
			positions.add(i, k)
		}
	}
	p, err := in.potentials(n)
	if err != nil {
		return nil, err
	}
	in.Chain, err = NewChain(n, model.Labels, p)
	if err != nil {
		return nil, err
	}
	return in, nil
}

func (model Model) validate(n int) error {
	if n < 1 || model.Labels < 1 {
		return shapeError("a model needs at least one position and one label")
	}
	for _, f := range model.Features {
		stray := func(padding int) func(int) bool {
			return func(y int) bool { return y >= model.Labels || (y < 0 && (y != padding || !f.Transition)) }
		}
		if slices.ContainsFunc(f.From, stray(Start)) || slices.ContainsFunc(f.To, stray(Stop)) {
			return shapeError(fmt.Sprintf("feature %q asks for a label that the model lacks", f.Name))
		}
	}
	return nil
}

func (in *Instance) potentials(n int) (p Potentials, err error) {
	labels := make([]int, in.Model.Labels)
	for y := range labels {
		labels[y] = y
	}
	start, stop := []int{Start}, []int{Stop}
	p.Start, err = in.factor(in.edges.active(1), start, labels)
	if err != nil {
		return p, err
	}
	p.Stop, err = in.factor(in.edges.active(n+1), labels, stop)
	if err != nil {
		return p, err
	}
	p.Edges, err = in.series(in.edges, 2, n, labels, labels)
	if err != nil {
		return p, err
	}
	p.Nodes, err = in.series(in.nodes, 1, n, start, labels)
	return p, err
}

// series builds one factor for each set of features that is active somewhere in first…last.
func (in *Instance) series(positions *activeSets, first, last int, from, to []int) (Series, error) {
	s := Series{Index: make([]int, 0, last-first+1)}
	built := make([]int, len(positions.sets)) // 1 + the index of each set's factor
	if positions.distinct(first, last)*len(from)*len(to) > MaxEntries {
		return s, ErrTooLarge
	}
	for i := first; i <= last; i++ {
		set := positions.setAt[i]
		if built[set] == 0 {
			f, err := in.factor(positions.active(i), from, to)
			if err != nil {
				return s, fmt.Errorf("position %d: %w", i, err)
			}
			s.Factors = append(s.Factors, f)
			built[set] = len(s.Factors)
		}
		s.Index = append(s.Index, built[set]-1)
	}
	return s, nil
}

// factor adds up the scores of the given features for each step from × to.
func (in *Instance) factor(features, from, to []int) (*Factor, error) {
	terms := func(visit func(k int, f *Feature)) {
		var rows, cols []int
		for _, k := range features {
			f := &in.Model.Features[k]
			if f.Value == 0 {
				continue
			}
			rows, cols = append(rows[:0], 0), appendPlaces(cols[:0], to, f.To)
			if f.Transition {
				rows = appendPlaces(rows[:0], from, f.From)
			}
			for _, row := range rows {
				for _, col := range cols {
					visit(row*len(to)+col, f)
				}
			}
		}
	}
	sums := &Factor{rows: len(from), cols: len(to), scores: make([]float64, len(from)*len(to)), terms: terms}
	if to[0] == Stop {
		sums.rows, sums.cols = 1, len(from)
	}
	terms(func(k int, f *Feature) { sums.scores[k] += f.Score() })
	return sums.prepare()
}

// appendPlaces appends the indices of those of labels that are wanted.
func appendPlaces(places, labels, wanted []int) []int {
	if len(wanted) == 1 && wanted[0] >= 0 && labels[0] == 0 {
		return append(places, wanted[0])
	}
	for place, y := range labels {
		if among(wanted, y) {
			places = append(places, place)
		}
	}
	return places
}
