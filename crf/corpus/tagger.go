package corpus

import (
	"slices"

	"crfx/crf"
	"crfx/crf/internal/decode"

	"github.com/tphakala/simd/f64"
	"gonum.org/v1/gonum/floats"
)

// Tagger finds best paths quickly. It is for one goroutine at a time.
type Tagger struct {
	encoder   *encoder
	decoder   decode.Decoder
	penalties penalties
	tables    []edgeTables // by set of edge attributes
	nodes     []float64
	delta     []float64
}

type edgeTables struct {
	free, legal *decode.Edges
	uses        int
}

// outweighing is the score of an illegal step in the tagger, which needs finite ones.
const outweighing = -1e12

// mostTableCells bounds the memory that edge templates with macros would fill.
const mostTableCells = 1 << 22

func (t *Tagger) tablesTooLarge() bool {
	return len(t.encoder.EdgeSets)*len(t.penalties.edges) > mostTableCells
}

// NewTagger returns a tagger of the model.
func (m *Model) NewTagger() *Tagger {
	return &Tagger{encoder: m.newEncoder(), penalties: m.newPenalties()}
}

// Tag returns the labels of the best legal path, as indices into the model's.
// They are good until the next call. The sentence must not be empty.
func (t *Tagger) Tag(s *Sentence) []int32 {
	if t.tablesTooLarge() {
		t.tables, t.encoder.EdgeSets = nil, nil
		clear(t.encoder.sets)
	}
	t.encoder.reset()
	t.encoder.add(s)
	return t.decode(0)
}

// decode returns the best legal path of sequence s. Mostly the best of all is legal, and that is quicker to find.
func (t *Tagger) decode(s int) []int32 {
	m := len(t.encoder.Labels)
	first, n := t.encoder.Span(s)
	t.tables = append(t.tables, make([]edgeTables, len(t.encoder.EdgeSets)-len(t.tables))...)
	t.nodes = slices.Grow(t.nodes[:0], n*m)[:n*m]
	clear(t.nodes)
	for i := range n {
		t.encoder.layout.Add(t.nodes[i*m:(i+1)*m], t.encoder.NodesAt(first+i), t.encoder.weights)
	}
	free := func(i int) *decode.Edges { return t.freeEdges(t.encoder.EdgeSet[first+i]) }
	if t.encoder.Type == MEMM {
		normalise(m, t.nodes, free)
	}
	t.delta = append(t.delta[:0], t.nodes...)
	if path := t.decoder.Best(m, t.delta, free); t.isLegal(path) {
		return path
	}
	floats.Add(t.nodes[:m], t.penalties.start)
	floats.Add(t.nodes[(n-1)*m:], t.penalties.stop)
	return t.decoder.Best(m, t.nodes, func(i int) *decode.Edges { return t.legalEdges(t.encoder.EdgeSet[first+i]) })
}

// normalise charges the logarithm of each row's sum to the label that the row leaves.
func normalise(m int, nodes []float64, edge func(i int) *decode.Edges) {
	row := make([]float64, m)
	for i := 1; i*m < len(nodes); i++ {
		scores := edge(i).Scores
		for a := range m {
			f64.Add(row, scores[a*m:(a+1)*m], nodes[i*m:(i+1)*m])
			nodes[(i-1)*m+a] -= floats.LogSumExp(row)
		}
	}
}

func (t *Tagger) freeEdges(set int32) *decode.Edges {
	tables, m := &t.tables[set], len(t.encoder.Labels)
	if tables.free == nil {
		scores := make([]float64, m*m)
		t.encoder.layout.Add(scores, t.encoder.EdgeSets[set], t.encoder.weights)
		tables.free = new(decode.NewEdges(scores))
	}
	tables.uses++
	if tables.uses == 2*m {
		tables.free.Tighten(m)
	}
	return tables.free
}

func (t *Tagger) legalEdges(set int32) *decode.Edges {
	tables := &t.tables[set]
	if tables.legal == nil {
		tables.legal = new(decode.NewEdges(floats.AddTo(slices.Clone(t.penalties.edges), t.penalties.edges, tables.free.Scores)))
		if m := len(t.encoder.Labels); tables.uses >= 2*m {
			tables.legal.Tighten(m)
		}
	}
	return tables.legal
}

func (t *Tagger) isLegal(path []int32) bool {
	p, m := &t.penalties, int32(len(t.encoder.Labels))
	total := p.start[path[0]] + p.stop[path[len(path)-1]]
	for i, y := range path[1:] {
		total += p.edges[path[i]*m+y]
	}
	return total == 0
}

// Accuracy returns a function that gives the share of the sentences' tokens that
// the model tags rightly under other weights. It finds their attributes only once.
func (m *Model) Accuracy(sentences []Sentence) func(weights []float64) float64 {
	t := m.NewTagger()
	t.encoder.addAll(sentences)
	return func(weights []float64) float64 {
		t.encoder.Model, t.tables = m.WithWeights(weights), nil
		right := 0
		for s := range t.encoder.Len() {
			for i, y := range t.decode(s) {
				if y == t.encoder.Gold[int(t.encoder.Bounds[s])+i] {
					right++
				}
			}
			if t.tablesTooLarge() {
				first, n := t.encoder.Span(s)
				for _, set := range t.encoder.EdgeSet[first : first+n] {
					t.tables[set] = edgeTables{}
				}
			}
		}
		return float64(right) / float64(max(1, len(t.encoder.Gold)))
	}
}

// Names returns the labels that a path's indices stand for.
func Names[Index int | int32](labels []string, path []Index) []string {
	names := make([]string, len(path))
	for i, y := range path {
		names[i] = labels[y]
	}
	return names
}

// penalties hold a score for each illegal step, and 0 for each legal one.
type penalties struct{ start, stop, edges []float64 }

func (m *Model) newPenalties() (p penalties) {
	cost := func(a, b int) float64 {
		if m.scheme.Legal(a, b) {
			return 0
		}
		return outweighing
	}
	for a := range m.Labels {
		p.start, p.stop = append(p.start, cost(crf.Start, a)), append(p.stop, cost(a, crf.Stop))
		for b := range m.Labels {
			p.edges = append(p.edges, cost(a, b))
		}
	}
	return p
}
