package corpus

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"crfx/crf/hmm"
)

// CountHMM estimates a hidden Markov model of the first column by counting, and
// returns it as weights that are its log-probabilities. Starts, moves and ends get
// a tenth of a count more than they have. Emissions are smoothed after Witten and
// Bell, so that a label seen with many different words is the likelier for a new one:
//
//	b(w|y) = (count(y,w) + kinds(y) / (V+1)) / (count(y) + kinds(y))
//
// The attribute bias has ln b for an unseen word, and word=w what w adds to that.
func CountHMM(sentences []Sentence, reading Reading, origin Origin) (*Model, error) {
	const wordPrefix = string(Word) + "="
	design := Design{Reading: reading, Origin: origin}
	design.Templates = []Template{{Kind: Word}, {Kind: Bias}, {Kind: Start}, {Kind: Stop}, {Kind: Transitions}}
	m, q, err := build(sentences, design, func(attribute string) bool { return !strings.HasPrefix(attribute, wordPrefix) })
	if err != nil {
		return nil, err
	}
	m.Type = HMM
	states, symbols := len(m.Labels), len(m.dictionary.keys) // a word's symbol is its attribute
	data := make([]hmm.Sequence, q.Len())
	for s := range data {
		first, n := q.Span(s)
		for t := first; t < first+n; t++ {
			data[s].O, data[s].States = append(data[s].O, int(q.NodesAt(t)[0])), append(data[s].States, int(q.Gold[t]))
		}
	}
	table := func(columns int) mat.Matrix { return mat.NewDense(states, columns, nil) }
	blank := hmm.Model{Pi: make([]float64, states), A: table(states), B: table(symbols), End: make([]float64, states)}
	counts, err := blank.Count(data)
	if err != nil {
		return nil, err
	}
	estimate := counts.Estimate(blank, 0.1)

	vocabulary, kinds, total := 0.0, make([]float64, states), make([]float64, states)
	for id := range symbols {
		if strings.HasPrefix(m.dictionary.name(id), wordPrefix) {
			vocabulary++
		}
		for y := range states {
			kinds[y], total[y] = kinds[y]+min(1, counts.B.At(y, id)), total[y]+counts.B.At(y, id)
		}
	}
	for id := range symbols {
		for slot := m.layout.First[id]; slot < m.layout.First[id+1]; slot++ {
			a, y := int(m.layout.Cells[slot])/states, int(m.layout.Cells[slot])%states
			unseen := kinds[y] / (vocabulary + 1)
			factor := 1 + counts.B.At(y, id)/unseen
			switch Kind(m.dictionary.name(id)) {
			case Bias:
				factor = unseen / (total[y] + kinds[y])
			case Start:
				factor = estimate.Pi[y]
			case Stop:
				factor = estimate.End[y]
			case Transitions:
				factor = estimate.A.At(a, y)
			}
			m.weights[slot] = math.Log(factor)
		}
	}
	return m, nil
}
