package crf_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
	"crfx/crf/internal/decode"
	"crfx/crf/semicrf"
)

// decoders are all the ways to a best path.
var decoders = map[string]func(c *crf.Chain) []int{
	"Viterbi":     func(c *crf.Chain) []int { return must(c.Viterbi()).Path },
	"k best":      func(c *crf.Chain) []int { return c.KBest(2)[0].Path },
	"a full beam": func(c *crf.Chain) []int { return c.Beam(c.Labels()).Path },
	"the tagger's": func(c *crf.Chain) (path []int) {
		n, m := c.Len(), c.Labels()
		nodes, edges := make([]float64, n*m), make([]float64, m*m)
		for k := range nodes {
			nodes[k] = c.Node(1+k/m).Score(0, k%m)
		}
		for k := range edges {
			edges[k] = max(-1e12, c.Edge(2).Score(k/m, k%m))
		}
		table := decode.NewEdges(edges)
		for _, y := range new(decode.Decoder).Best(m, nodes, func(int) *decode.Edges { return &table }) {
			path = append(path, int(y))
		}
		return path
	},
	"semi-Markov": func(c *crf.Chain) (path []int) {
		n, m := c.Len(), c.Labels()
		model := semicrf.Model{Labels: m, Longest: 1}
		for b := range m {
			at := map[float64][]int{}
			for i := 1; i <= n; i++ {
				at[c.Node(i).Score(0, b)] = append(at[c.Node(i).Score(0, b)], i)
			}
			for score, positions := range at {
				model.Features = append(model.Features, semicrf.Feature{Feature: crf.State("", score, b, positions...)})
			}
			for a := range m {
				model.Features = append(model.Features, semicrf.Feature{Feature: crf.Transition("", c.Edge(2).Score(a, b), a, b)})
			}
		}
		for _, s := range must(must(model.Unroll(n)).Viterbi()).Path {
			path = append(path, s.Label)
		}
		return path
	},
}

// tenths draws a chain whose scores are sums such as 0.1 + 0.2, and returns a path's exact score in tenths.
func tenths(r *rand.Rand) (c *crf.Chain, exact func(prefix []int) int) {
	n, m := 2+r.IntN(3), 2+r.IntN(3)
	table := func(rows int) (*mat.Dense, []int) {
		scores, whole := mat.NewDense(rows, m, nil), make([]int, rows*m)
		for k := range whole {
			one, other := r.IntN(4), r.IntN(4)
			scores.Set(k/m, k%m, float64(one)/10+float64(other)/10)
			whole[k] = one + other
		}
		return scores, whole
	}
	emissions, nodes := table(n)
	transitions, edges := table(m)
	return must(crf.FromScores(emissions, transitions, nil, nil)), func(prefix []int) int {
		sum := nodes[prefix[0]]
		for k := 1; k < len(prefix); k++ {
			sum += edges[prefix[k-1]*m+prefix[k]] + nodes[k*m+prefix[k]]
		}
		return sum
	}
}

// inOrder sorts paths by their exact scores, and those that tie by their labels from the last backwards.
func inOrder(paths [][]int, exact func([]int) int) [][]int {
	slices.SortFunc(paths, func(p, q []int) int {
		order := exact(q) - exact(p)
		for k := len(p) - 1; k >= 0 && order == 0; k-- {
			order = p[k] - q[k]
		}
		return order
	})
	return paths
}

func TestEveryDecoderTakesTheFirstOfThePathsThatTie(t *testing.T) {
	tied := 0
	for seed := range uint64(1000) {
		c, exact := tenths(rand.New(rand.NewPCG(seed, 5)))
		want := inOrder(slices.Collect(c.Paths()), exact)
		if exact(want[0]) == exact(want[1]) {
			tied++
		}
		for name, best := range decoders {
			if got := best(c); !slices.Equal(got, want[0]) {
				t.Fatalf("seed %d: %s gives %v, want %v", seed, name, got, want[0])
			}
		}
		for rank, got := range c.KBest(len(want)) {
			if !slices.Equal(got.Path, want[rank]) {
				t.Fatalf("seed %d: path %d of the k best is %v, want %v", seed, rank, got.Path, want[rank])
			}
		}
	}
	if tied < 200 {
		t.Errorf("only %d of the chains have a tie for the best path", tied)
	}
}

func TestABeamKeepsTheFirstOfTheLabelsThatTie(t *testing.T) {
	for seed := range uint64(1000) {
		c, exact := tenths(rand.New(rand.NewPCG(seed, 6)))
		width := 1 + int(seed%2)
		beam, kept := c.Beam(width), [][]int{nil}
		for i := 1; i <= c.Len(); i++ {
			var reached [][]int
			for b := range c.Labels() {
				var ways [][]int
				for _, prefix := range kept {
					ways = append(ways, append(slices.Clone(prefix), b))
				}
				reached = append(reached, inOrder(ways, exact)[0])
			}
			kept = inOrder(reached, exact)[:width]
			for _, want := range kept {
				if y := want[i-1]; !beam.Kept(i, y) || !slices.Equal(beam.Prefix(i, y), want) {
					t.Fatalf("seed %d: the beam lacks %v", seed, want)
				}
			}
		}
	}
}

func TestSegmentationsThatTieGoToTheShortestLastSegment(t *testing.T) {
	sized := func(weight float64, size int) semicrf.Feature {
		return semicrf.Feature{Feature: crf.State("", weight, 0), Sizes: []int{size}}
	}
	// As written, two segments of one word score the same as one of two. In float64 they score less.
	model := semicrf.Model{Labels: 1, Longest: 2, Features: []semicrf.Feature{sized(0.15, 1), sized(0.1, 2), sized(0.2, 2)}}
	for _, n := range []int{2, 50_000} {
		if v := must(must(model.Unroll(n)).Viterbi()); len(v.Path) != n || !slices.Equal(v.Sizes(n, 0), []int{1, 2}) {
			t.Errorf("%d words are cut into %d segments, and the last may have the sizes %v", n, len(v.Path), v.Sizes(n, 0))
		}
	}
}

// Two paths never meet. Over each two positions one scores 0.3 + 0.3 and the other 0.1 + 0.5, and label 1 ends with a lead.
func TestATieIsTheSameAtTheEndOfALongChain(t *testing.T) {
	apart := mat.NewDense(2, 2, []float64{0, math.Inf(-1), math.Inf(-1), 0})
	for _, n := range []int{2, 200, 100_000} {
		for steady := range 2 {
			for lead, want := range map[float64][]int{0: {0, 1}, 3e-10: {0, 1}, 3e-9: {1}} {
				emissions := mat.NewDense(n, 2, nil)
				for k := range n {
					emissions.Set(k, steady, 0.3)
					emissions.Set(k, 1-steady, []float64{0.1, 0.5}[k%2])
				}
				emissions.Set(n-1, 1, emissions.At(n-1, 1)+lead)
				c := must(crf.FromScores(emissions, apart, nil, nil))
				p := must(c.Precise().Infer())
				if psi, likeliest := must(c.Viterbi()).Psi(n+1, crf.Stop), p.Likeliest(n); !slices.Equal(psi, want) || !slices.Equal(likeliest, want) {
					t.Errorf("%d positions, lead %g: ψ = %v and the likeliest are %v, want %v", n, lead, psi, likeliest, want)
				}
				paths := map[string][]int{"the marginals": p.MarginalPath()}
				for name, best := range decoders {
					paths[name] = best(c)
				}
				for name, path := range paths {
					if !slices.Equal(path, slices.Repeat(want[:1], n)) {
						t.Errorf("%d positions, lead %g: %s ends in %d, want %d throughout", n, lead, name, path[n-1], want[0])
					}
				}
			}
		}
	}
}

func TestHugeScoresTieWithinTheirRounding(t *testing.T) {
	for lead, want := range map[float64]int{0: 0, 1e-4: 1} {
		// In float64, 100000000.4 + 0.2 is 1.5e-8 more than 100000000.6.
		emissions := mat.NewDense(2, 2, []float64{100000000.6, 100000000.4, 0, 0.2 + lead})
		c := must(crf.FromScores(emissions, mat.NewDense(2, 2, []float64{0, -9, -9, 0}), nil, nil))
		for name, best := range decoders {
			if got := best(c); got[1] != want {
				t.Errorf("lead %g: %s gives %v, want label %d", lead, name, got, want)
			}
		}
	}
}
