package corpus

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"crfx/crf/internal/sparse"
	"crfx/crf/train"
)

// Design says which features a model is to have.
type Design struct {
	Templates []Template // nil takes DefaultTemplates
	Local     bool       // a MEMM rather than a CRF
	AllPairs  bool       // pair each attribute with all labels, not only with those it was seen with
	MinCount  int        // leave out attributes seen fewer times
	HashBits  int        // if not 0, fold the attributes into 2^HashBits, at most 32
	Reading   Reading    // of the corpus
	Origin    Origin
}

// Build returns a model whose weights are 0, and the data from which package
// train learns them; [Model.WithWeights] puts them in. The error is an [*Error].
func Build(sentences []Sentence, design Design) (*Model, *train.Data, error) {
	m, q, err := build(sentences, design, func(string) bool { return design.AllPairs })
	if err != nil {
		return nil, nil, err
	}
	data, err := train.NewData(m.layout, *q)
	return m, data, err
}

func build(sentences []Sentence, design Design, allPairs func(attribute string) bool) (*Model, *sparse.Sequences, error) {
	labels, err := labelsOf(sentences)
	if err != nil {
		return nil, nil, err
	}
	m := &Model{dictionary: newDictionary(), Header: Header{
		Type: CRF, Labels: labels, Templates: design.Templates, Width: sentences[0].Width,
		Reading: design.Reading, Origin: design.Origin,
		Splitting: splittingOf(sentences), Rule: obeyedRule(labels, sentences), HashBits: min(max(design.HashBits, 0), 32),
	}}
	if design.Local {
		m.Type = MEMM
	}
	if m.Templates == nil {
		m.Templates = DefaultTemplates(m.Width, m.Characters)
	}
	if err := m.compile(); err != nil {
		return nil, nil, err
	}
	if Tokens(sentences)*len(m.Templates) > math.MaxInt32 {
		return nil, nil, &Error{Problem: TooLarge}
	}
	e := m.newEncoder()
	e.learning = true
	e.addAll(sentences)
	if len(m.dictionary.names) > math.MaxInt32 {
		return nil, nil, &Error{Problem: TooLarge}
	}
	q := e.Sequences
	if design.MinCount > 1 {
		m.dictionary = dropRare(m.dictionary, &q, design.MinCount)
	}
	if len(m.dictionary.keys) == 0 {
		return nil, nil, &Error{Problem: NoFeatures}
	}
	return m, &q, m.layOut(&q, allPairs)
}

// labelsOf checks that the sentences are alike, and returns their labels in order.
func labelsOf(sentences []Sentence) ([]string, error) {
	if len(sentences) == 0 {
		return nil, &Error{Problem: Empty}
	}
	seen := map[string]bool{}
	for _, s := range sentences {
		if s.Width != sentences[0].Width {
			return nil, &Error{Problem: Ragged, Line: s.Line, Got: s.Width + 1, Want: sentences[0].Width + 1}
		}
		if s.Len() == 0 || len(s.Labels) != s.Len() {
			return nil, &Error{Problem: Unlabelled, Line: s.Line}
		}
		for _, label := range s.Labels {
			seen[label] = true
			if len(seen) > MaxLabels {
				return nil, &Error{Problem: ManyLabels, Line: s.Line, Text: label}
			}
		}
	}
	return slices.Sorted(maps.Keys(seen)), nil
}

// eachOccurrence visits every attribute of every token, with the cell of its true labels.
func eachOccurrence(q *sparse.Sequences, m int32, visit func(id, cell int32)) {
	for t, y := range q.Gold {
		for _, id := range q.NodesAt(t) {
			visit(id, y)
		}
		for _, id := range q.EdgeSets[q.EdgeSet[t]] { // a first token has none
			visit(id, q.Gold[t-1]*m+y)
		}
	}
}

func dropRare(d *dictionary, q *sparse.Sequences, least int) *dictionary {
	counts := make([]int, len(d.keys))
	eachOccurrence(q, 0, func(id, _ int32) { counts[id]++ })
	kept, numbers := d.subset(func(id int) bool { return counts[id] >= least })
	renumber := func(into, ids []int32) []int32 {
		for _, id := range ids {
			if numbers[id] >= 0 {
				into = append(into, numbers[id])
			}
		}
		return into
	}
	nodes, first := q.Nodes[:0], make([]int32, len(q.NodeFirst))
	for t := range q.Gold {
		nodes = renumber(nodes, q.NodesAt(t))
		first[t+1] = int32(len(nodes))
	}
	q.Nodes, q.NodeFirst = nodes, first
	for k, set := range q.EdgeSets {
		q.EdgeSets[k] = renumber(set[:0], set)
	}
	return kept
}

// MaxWeights is the most weights that a model may have.
const MaxWeights = 1 << 28

// layOut gives each attribute a weight for each cell that it was seen with, or for all.
func (m *Model) layOut(q *sparse.Sequences, allPairs func(attribute string) bool) error {
	d := m.dictionary
	starts := make([]int, len(d.keys)+1) // of each attribute's words in seen, a bit a cell
	for id := range d.keys {
		starts[id+1] = starts[id] + (m.cells(id)+63)/64
	}
	if starts[len(d.keys)] > MaxWeights {
		return &Error{Problem: TooLarge}
	}
	seen := make([]uint64, starts[len(d.keys)])
	mark := func(id, cell int32) { seen[starts[id]+int(cell/64)] |= 1 << (cell % 64) }
	eachOccurrence(q, int32(len(m.Labels)), mark)
	for id := range d.keys {
		if allPairs(d.name(id)) {
			for cell := range m.cells(id) {
				mark(int32(id), int32(cell))
			}
		}
	}
	size := 0
	for _, word := range seen {
		size += bits.OnesCount64(word)
	}
	if size > MaxWeights {
		return &Error{Problem: TooLarge}
	}
	l := sparse.Layout{Labels: len(m.Labels), First: make([]int32, 1, len(starts)), Cells: make([]int32, 0, size)}
	for id := range d.keys {
		for k, word := range seen[starts[id]:starts[id+1]] {
			for ; word != 0; word &= word - 1 {
				l.Cells = append(l.Cells, int32(64*k+bits.TrailingZeros64(word)))
			}
		}
		l.First = append(l.First, int32(len(l.Cells)))
	}
	m.layout, m.weights = l, make([]float64, size)
	return nil
}

// Adopt returns starting weights for the model: an earlier model's wherever that
// has the same attribute and labels, and 0 elsewhere. It also says how many it took.
func (m *Model) Adopt(earlier *Model) (weights []float64, taken int) {
	weights = make([]float64, len(m.weights))
	theirs := make([]int32, len(m.Labels))
	for y, label := range m.Labels {
		theirs[y] = int32(slices.Index(earlier.Labels, label))
	}
	size := int32(len(m.Labels))
	for id, key := range m.dictionary.keys {
		other, _ := earlier.dictionary.find(key)
		for slot := m.layout.First[id]; slot < m.layout.First[id+1] && other >= 0; slot++ {
			a, b := int32(0), theirs[m.layout.Cells[slot]%size]
			if m.dictionary.edge[id] {
				a = theirs[m.layout.Cells[slot]/size]
			}
			if k, ok := earlier.layout.Slot(other, a*int32(len(earlier.Labels))+b); ok && min(a, b) >= 0 {
				weights[slot] = earlier.weights[k]
				taken++
			}
		}
	}
	return weights, taken
}
