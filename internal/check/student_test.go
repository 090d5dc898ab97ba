package check

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// A simulated student works in plain float64s, sharing nothing with the worksheet, so that the two can be held against each other.

// problem is a random chain: Wᵢ(a,b) = edge[i][a][b] + node[i][b], with row 0 of edge[1] for start.
type problem struct {
	kind, file string
	n, m       int
	edge       [][][]float64
	node       [][]float64
	stop       []float64
	features   []feature
	// printing is the weight that another printing gives the first feature.
	printing float64
}

type feature struct {
	from, to int // from is −1 in a state feature
	at       []int
	weight   float64
}

func (f feature) fires(i, a, b int) bool {
	return slices.Contains(f.at, i) && f.to == b && (f.from < 0 || (f.from == a && i > 1))
}

func table(rows, cols int, entry func(r, c int) float64) [][]float64 {
	t := make([][]float64, rows)
	for r := range t {
		for c := range cols {
			t[r] = append(t[r], entry(r, c))
		}
	}
	return t
}

func zero(int, int) float64 { return 0 }

func yaml(v any) string { return strings.ReplaceAll(fmt.Sprint(v), " ", ", ") }

var problemKinds = []string{"features", "matrices", "hmm", "scores"}

func randomProblem(r *rand.Rand, kind string) *problem {
	p := &problem{kind: kind, n: 3 + r.IntN(3), m: 2 + r.IntN(2)}
	p.node, p.stop, p.edge = table(p.n+1, p.m, zero), make([]float64, p.m), make([][][]float64, p.n+1)
	p.file = "labels: " + yaml([]int{1, 2, 3}[:p.m]) + "\n"
	score := func(int, int) float64 { return float64(r.IntN(250)-80) / 100 }
	weight := func(int, int) float64 { return float64(5+r.IntN(90)) / 100 }
	logs := func(t [][]float64) [][]float64 {
		return table(len(t), len(t[0]), func(a, b int) float64 { return math.Log(t[a][b]) })
	}
	switch kind {
	case "features":
		p.file += fmt.Sprintf("length: %d\nfeatures:\n", p.n)
		for k := range 4 * p.m {
			f := feature{from: -1, to: r.IntN(p.m), weight: score(0, 0), at: []int{2 + r.IntN(p.n-1)}}
			asks := fmt.Sprint("label: ", f.to+1)
			if k%2 == 0 {
				f.from = r.IntN(p.m)
				asks = fmt.Sprintf("from: %d, to: %d", f.from+1, f.to+1)
			}
			if first := f.at[0] - 1; r.IntN(2) == 0 && (first > 1 || f.from < 0) {
				f.at = []int{first, first + 1}
			}
			p.features = append(p.features, f)
			p.file += fmt.Sprintf("  - {name: f%d, %s, at: %s, weight: %v}\n", k, asks, yaml(f.at), f.weight)
		}
		p.printing = p.features[0].weight + 0.25
		p.file += fmt.Sprintf("printings: [{f0: %v}]\n", p.printing)
		return p.with(p.features)
	case "matrices":
		p.file += "stop: 1\nmatrices:\n"
		for i := 1; i <= p.n+1; i++ {
			matrix := table(p.m, p.m, weight)
			if p.file += "  - " + yaml(matrix) + "\n"; i <= p.n {
				p.edge[i] = logs(matrix)
			}
			for a := 0; a < p.m && i > p.n; a++ {
				p.stop[a] = math.Log(matrix[a][0])
			}
		}
	case "hmm":
		pi, a, b, x := table(1, p.m, weight), table(p.m, p.m, weight), table(p.m, 3, weight), make([]int, p.n)
		for i := 1; i <= p.n; i++ {
			x[i-1], p.edge[i] = r.IntN(3), logs(a)
			for y := range p.m {
				p.node[i][y] = math.Log(b[y][x[i-1]])
			}
		}
		p.edge[1] = logs(slices.Repeat(pi, p.m))
		p.file += fmt.Sprintf("kind: hmm\nsymbols: [0, 1, 2]\npi: %s\nA: %s\nB: %s\nx: %s\n", yaml(pi[0]), yaml(a), yaml(b), yaml(x))
	case "scores":
		start, transitions := table(1, p.m, score), table(p.m, p.m, score)
		p.node, p.stop = table(p.n+1, p.m, score), table(1, p.m, score)[0]
		for i := range p.edge {
			p.edge[i] = transitions
		}
		p.edge[1] = slices.Repeat(start, p.m)
		p.file += fmt.Sprintf("emissions: %s\ntransitions: %s\nstart_transitions: %s\nend_transitions: %s\n", yaml(p.node[1:]), yaml(transitions), yaml(start[0]), yaml(p.stop))
	}
	return p
}

// with returns the problem with its scores made from other features.
func (p problem) with(features []feature) *problem {
	total := func(transition bool, i, a, b int) (sum float64) {
		for _, f := range features {
			if f.fires(i, a, b) && (f.from >= 0) == transition {
				sum += f.weight
			}
		}
		return sum
	}
	p.edge = make([][][]float64, p.n+1)
	for i := range p.edge {
		p.edge[i] = table(p.m, p.m, func(a, b int) float64 { return total(true, i, a, b) })
	}
	p.node = table(p.n+1, p.m, func(i, b int) float64 { return total(false, i, 0, b) })
	return &p
}

// student works a problem with the given habits, which a test may spoil.
type student struct {
	*problem
	weight func(i, a, b int) float64
	total  func(name string, i, y int, terms []float64) float64
	ending func(a int) float64
}

func (p *problem) student() *student {
	return &student{
		problem: p,
		weight:  func(i, a, b int) float64 { return math.Exp(p.edge[i][a][b] + p.node[i][b]) },
		ending:  func(a int) float64 { return math.Exp(p.stop[a]) },
		total: func(name string, _, _ int, terms []float64) float64 {
			if name == "delta" {
				return slices.Max(terms)
			}
			return sum(terms)
		},
	}
}

func sum(terms []float64) (total float64) {
	for _, term := range terms {
		total += term
	}
	return total
}

func (s *student) each(term func(y int) float64) []float64 {
	return table(1, s.m, func(_, y int) float64 { return term(y) })[0]
}

// forward returns α, or δ as a product.
func (s *student) forward(name string) [][]float64 {
	t := table(s.n+1, s.m, zero)
	t[1] = s.each(func(b int) float64 { return s.weight(1, 0, b) })
	for i := 2; i <= s.n; i++ {
		t[i] = s.each(func(b int) float64 {
			return s.total(name, i, b, s.each(func(a int) float64 { return t[i-1][a] * s.weight(i, a, b) }))
		})
	}
	return t
}

func (s *student) backward() [][]float64 {
	t := table(s.n+1, s.m, zero)
	t[s.n] = s.each(s.ending)
	for i := s.n - 1; i >= 1; i-- {
		t[i] = s.each(func(a int) float64 {
			return s.total("beta", i, a, s.each(func(b int) float64 { return s.weight(i+1, a, b) * t[i+1][b] }))
		})
	}
	return t
}

func (s *student) z() float64 {
	last := s.forward("alpha")[s.n]
	return sum(s.each(func(a int) float64 { return last[a] * s.ending(a) }))
}

// value returns a cell of the family alpha, beta, delta, P, Z or logZ.
func (s *student) value(name string, i, y int) float64 {
	switch name {
	case "beta":
		return s.backward()[i][y]
	case "P":
		return s.forward("alpha")[i][y] * s.backward()[i][y] / s.z()
	case "Z":
		return s.z()
	case "logZ":
		return math.Log(s.z())
	}
	value := s.forward(name)[i][y]
	if name == "delta" && (s.kind == "features" || s.kind == "scores") {
		return math.Round(math.Log(value)*1e11) / 1e11
	}
	return value
}

func cellName(name string, i, y int) string {
	if strings.HasSuffix(name, "Z") {
		return name
	}
	return fmt.Sprintf("%s%d(%d)", name, i, y+1)
}

func largest(values []float64) int { return slices.Index(values, slices.Max(values)) }

// backtrack returns the path that follows ψ back, reading at each position the ψ of one that is shift further on.
func (s *student) backtrack(shift int) []int {
	delta, path := s.forward("delta"), make([]int, s.n)
	path[s.n-1] = largest(s.each(func(a int) float64 { return delta[s.n][a] * s.ending(a) }))
	for k := s.n - 1; k >= 1; k-- {
		i := min(k+1+shift, s.n)
		path[k-1] = largest(s.each(func(a int) float64 { return delta[i-1][a] * s.weight(i, a, path[k]) }))
	}
	return path
}
