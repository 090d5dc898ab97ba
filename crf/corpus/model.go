package corpus

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
	"crfx/crf/internal/sparse"
)

// Type says how a model's weights make probabilities.
type Type string

// The types of model.
const (
	CRF  Type = "crf"
	MEMM Type = "memm" // each row of M is divided by its sum
	HMM  Type = "hmm"  // the weights are log-probabilities, and Z is P(O|λ)
)

// Header describes a model.
type Header struct {
	Type      Type
	Labels    []string
	Templates []Template
	Width     int      // the columns of observations in its corpus
	Reading            // of its corpus
	Splitting          // of its corpus
	Origin    Origin   `json:",omitzero"`
	Rule      crf.Rule `json:"Scheme,omitempty"` // which its corpus obeyed
	HashBits  int      `json:",omitempty"`
}

// Model is a trained model. It is immutable, and safe to share between goroutines.
// A sentence given to it must have at least [Model.Columns] columns.
type Model struct {
	Header
	scheme     *crf.Scheme
	extractor  *extractor
	dictionary *dictionary
	layout     sparse.Layout
	weights    []float64
	fromCRFPP  bool
}

// compile readies the scheme and the templates, and checks these against the corpus's columns.
func (m *Model) compile() (err error) {
	m.scheme = crf.NewScheme(m.Labels).Under(m.Rule)
	m.extractor, err = compile(m.Templates)
	if err != nil {
		return err
	}
	for _, v := range m.extractor.views {
		if v.of.Column >= m.Width {
			return &Error{Problem: MissingColumn, Line: v.of.Line, Got: v.of.Column, Want: m.Width}
		}
	}
	return nil
}

// Columns returns how many columns the templates read.
func (m *Model) Columns() int { return m.extractor.width }

// Size returns the numbers of attributes and of weights.
func (m *Model) Size() (attributes, weights int) { return len(m.dictionary.keys), len(m.weights) }

// WithWeights returns the model with weights from package train. It keeps the slice.
func (m *Model) WithWeights(weights []float64) *Model {
	other := *m
	other.weights = weights
	return &other
}

// Unconstrained returns the model with no step illegal.
func (m *Model) Unconstrained() *Model {
	other := *m
	other.Rule, other.scheme = crf.NoRule, m.scheme.Under(crf.NoRule)
	return &other
}

// Scheme returns how the labels spell spans, under the rule that tagging obeys.
func (m *Model) Scheme() *crf.Scheme { return m.scheme }

// cells returns how many labels, or pairs of them, an attribute could have weights for.
func (m *Model) cells(id int) int {
	if m.dictionary.edge[id] {
		return len(m.Labels) * len(m.Labels)
	}
	return len(m.Labels)
}

func (m *Model) find(name string, edge bool) (id int32, ok bool) {
	id, _ = m.dictionary.find(keyOf(spell(name).hash, edge, m.HashBits))
	return id, id >= 0
}

// Weight is one feature with its weight.
type Weight struct {
	Attribute string
	Edge      bool // whether it fires on the step From → To, or on the label To
	From, To  int
	Value     float64
}

// Weights yields all the weights, attribute by attribute.
func (m *Model) Weights() iter.Seq[Weight] {
	return func(yield func(Weight) bool) {
		for id := range m.dictionary.keys {
			for w := range m.weightsOf(id, m.dictionary.name(id)) {
				if !yield(w) {
					return
				}
			}
		}
	}
}

func (m *Model) weightsOf(id int, name string) iter.Seq[Weight] {
	return func(yield func(Weight) bool) {
		for slot := m.layout.First[id]; slot < m.layout.First[id+1]; slot++ {
			cell := int(m.layout.Cells[slot])
			if !yield(Weight{name, m.dictionary.edge[id], cell / len(m.Labels), cell % len(m.Labels), m.weights[slot]}) {
				return
			}
		}
	}
}

// WeightsOf returns the weights of an attribute of labels, or of steps. There are none if training never saw it.
func (m *Model) WeightsOf(attribute string, edge bool) []Weight {
	id, known := m.find(attribute, edge)
	if !known {
		return nil
	}
	return slices.Collect(m.weightsOf(int(id), attribute))
}

// Reweighted returns the model with new values for some of its weights. Those that it lacks are ignored.
func (m *Model) Reweighted(changes []Weight) *Model {
	weights := slices.Clone(m.weights)
	for _, w := range changes {
		if id, known := m.find(w.Attribute, w.Edge); known {
			first := int(m.layout.First[id])
			if k := slices.Index(m.layout.Cells[first:m.layout.First[id+1]], int32(w.From*len(m.Labels)+w.To)); k >= 0 {
				weights[first+k] = w.Value
			}
		}
	}
	return m.WithWeights(weights)
}

// Attribute is what a template gives at one position.
type Attribute struct {
	Name     string
	Template int
	Edge     bool
	Weights  []Weight // none if training never saw it
}

// Attributes returns the attributes at position i, in the order of their
// templates. Their weights add up to Wᵢ, before a MEMM's normalisation.
func (m *Model) Attributes(s Sentence, i int) []Attribute {
	var attributes []Attribute
	for k := range m.extractor.rules {
		r := &m.extractor.rules[k]
		if name, ok := r.name(m.extractor, &s, i-1); ok {
			attributes = append(attributes, Attribute{Name: name, Template: k, Edge: r.edge, Weights: m.WeightsOf(name, r.edge)})
		}
	}
	return attributes
}

// Transitions returns the scores of the steps a → b that hold whatever the words. The row is a.
func (m *Model) Transitions() *mat.Dense {
	size := len(m.Labels)
	scores := make([]float64, size*size)
	for _, r := range m.extractor.rules {
		if id, known := m.find(r.tail, true); known && r.edge && len(r.pieces) == 0 {
			m.layout.Add(scores, []int32{id}, m.weights)
		}
	}
	return mat.NewDense(size, size, scores)
}

// Chain returns the model applied to a sentence. A MEMM's is locally normalised.
// Illegal steps are then forbidden, unless that would leave no path.
func (m *Model) Chain(s Sentence) (*crf.Chain, error) {
	if s.Len() == 0 {
		return nil, &Error{Problem: Empty, Line: s.Line}
	}
	if s.Width < m.Columns() {
		return nil, &Error{Problem: WrongWidth, Line: s.Line, Got: s.Width, Want: m.Width}
	}
	e := m.newEncoder()
	e.add(&s)
	p, err := m.layout.Potentials(&e.Sequences, 0, m.weights)
	if err != nil {
		return nil, err
	}
	c, err := crf.NewChain(s.Len(), len(m.Labels), p)
	if err == nil && m.Type == MEMM {
		c, err = c.Local()
	}
	if err != nil || m.Rule == crf.NoRule {
		return c, err
	}
	legal := c.Allow(m.scheme.Legal)
	if _, deadEnd := legal.Viterbi(); deadEnd == nil {
		c = legal
	}
	return c, nil
}

// compact returns the model without its weights of 0, which L1 and the perceptron leave many of.
func (m *Model) compact() *Model {
	if !slices.Contains(m.weights, 0) {
		return m
	}
	small := *m
	small.layout, small.weights = sparse.Layout{Labels: len(m.Labels), First: []int32{0}}, nil
	small.dictionary, _ = m.dictionary.subset(func(id int) bool {
		before := len(small.weights)
		for slot := m.layout.First[id]; slot < m.layout.First[id+1]; slot++ {
			if m.weights[slot] != 0 {
				small.layout.Cells, small.weights = append(small.layout.Cells, m.layout.Cells[slot]), append(small.weights, m.weights[slot])
			}
		}
		if len(small.weights) > before {
			small.layout.First = append(small.layout.First, int32(len(small.weights)))
		}
		return len(small.weights) > before
	})
	return &small
}
