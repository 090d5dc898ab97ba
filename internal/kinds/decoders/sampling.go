package decoders

import (
	"cmp"
	"slices"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// sampler draws paths from P(y|x) and counts them.
type sampler struct {
	*chain.Chain
	seed  int
	first *task.Value[sample]
	tally *task.Value[tally]
}

// sample is a path with the roll that chose each of its labels.
type sample struct {
	path  []int
	value ws.Value
	rolls []float64
}

// tally is many draws, and the likeliest things that they can be. Where whole paths would
// hardly ever come twice, it counts only how they begin.
type tally struct {
	length    int
	draws     map[string][]int // for each outcome, the numbers of the draws that gave it, in order
	likeliest [][]int
}

const (
	mostDraws = 10_000
	// Whole paths are counted in a chain of at most wholeNodes nodes, whose best path has at least wholeChance.
	wholeNodes  = 1500
	wholeChance = 0.02
	tallyRows   = 8
)

var stages = []int{10, 100, 1000, mostDraws}

func newSampler(c *chain.Chain) *sampler {
	s := &sampler{Chain: c}
	var seed ws.Untyped
	s.seed, seed = c.File.Seed()
	if _, has := c.Sheet.Families["seed"]; !has {
		c.AddInput("seed", seed)
	}
	const perChance = 20 // a Wide's arithmetic, in multiplications
	s.first = task.NewValue(c.File.Work, perChance*c.N*c.M, func() sample {
		d, dice := sample{path: c.Posterior.Sample(s.dice()), rolls: make([]float64, c.N)}, s.dice()
		for k := range d.rolls {
			d.rolls[k] = dice.Roll()
		}
		d.value = ws.Path{Labels: c.Names(d.path)}
		return d
	})
	s.tally = task.NewValue(c.File.Work, perChance*mostDraws*c.N*c.M, s.count)
	s.addDraw()
	s.addShares()
	return s
}

func (s *sampler) dice() crf.Dice { return crf.NewDice(uint64(s.seed), 0) }

func (s *sampler) count() tally {
	t := tally{length: min(s.N, 2), draws: map[string][]int{}}
	if s.N <= 2 || (s.N*s.M <= wholeNodes && s.Posterior.Prob(s.Viterbi().Path).Float64() >= wholeChance) {
		t.length = s.N
		for _, r := range s.Numbers.KBest(tallyRows) {
			t.likeliest = append(t.likeliest, r.Path)
		}
	} else {
		chance := func(pair []int) float64 { return s.Posterior.Edge(2, pair[0], pair[1]).Float64() }
		pairs := slices.DeleteFunc(slices.Collect(crf.AllPaths(2, s.M)), func(pair []int) bool { return chance(pair) == 0 })
		slices.SortStableFunc(pairs, func(a, b []int) int { return cmp.Compare(chance(b), chance(a)) })
		t.likeliest = pairs[:min(len(pairs), tallyRows)]
	}
	dice := s.dice()
	for draw := range mostDraws {
		key := outcomeKey(s.Posterior.SampleFirst(t.length, dice))
		t.draws[key] = append(t.draws[key], draw)
	}
	return t
}

// exact returns the cell that the share of a path, or of a beginning, approaches.
func (s *sampler) exact(labels []int) ws.ID {
	if len(labels) == s.N {
		return s.OnPath("P", labels)
	}
	return s.Step("P", 2, labels[0], labels[1])
}

// next returns the ID of the chance of label b at position i, after the first draw's label before it.
func (s *sampler) next(i, b int) ws.ID { return s.Node("next", i, b) }

// drawAt returns the roll that chose the first draw's label at position i.
func (s *sampler) drawAt(i int) Draw {
	d := Draw{Roll: ws.At("dice", i), Names: s.Labels.All, Cell: func(b int) ws.ID { return s.next(i, b) }, Role: ws.Edge, Chosen: s.first.Get().path[i-1]}
	for b := range s.M {
		d.Chances = append(d.Chances, s.Sheet.Number(d.Cell(b)).Float64())
	}
	return d
}

// addDraw adds the first draw: its rolls, the chances at each position, and its labels.
func (s *sampler) addDraw() {
	before := func(i int) int { return crf.LabelAt(s.first.Get().path, i-1) }
	s.AddNodes(chain.NodesByName{
		Name: "next", First: 1, Last: s.N, Vector: say.T("the chances of the sample's label", "样本取各标记的概率"),
		Value: func(i, b int) ws.Value { return ws.Number{Wide: s.Posterior.Next(i, before(i), b)} },
		Derive: func(i, b int) ws.Expr {
			onward := ws.Apply(ws.OpProduct, ws.Ref(s.Step("M", i, before(i), b), ws.Edge), ws.Ref(s.Node("beta", i, b), ws.Following))
			return ws.Apply(ws.OpQuotient, onward, ws.Ref(s.Node("beta", i-1, before(i)), ws.Normaliser))
		},
		About: func(i, b int) say.Text {
			return say.T("the chance of label {1} at position {2}, given the sample so far", "给定已抽出的部分，位置 {2} 取标记 {1} 的概率", s.Name(b), say.N(i))
		},
	})
	s.Sheet.Families["dice"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) { return ws.At("dice", t.Pos), chain.CheckPosition(t, 1, s.N) },
		Value:   func(id ws.ID) ws.Value { return ws.Float(s.first.Get().rolls[id.Pos-1]) },
		About: func(id ws.ID) say.Text {
			return say.T("the random number, from 0 to 1, that chooses the sample's label at position {1}", "决定样本在位置 {1} 的标记的随机数，在 0 到 1 之间", say.N(id.Pos))
		},
	}
	value := func(id ws.ID) ws.Value {
		if id.Pos == ws.NoPos {
			return s.first.Get().value
		}
		return ws.Choice{Tied: s.Names(s.first.Get().path[id.Pos-1 : id.Pos])}
	}
	s.Sheet.Families["sample"] = ws.Untyped{
		Resolve: chain.WholeOrAt("sample", s.N),
		Value:   value,
		Derive: func(id ws.ID) ws.Expr {
			if id.Pos == ws.NoPos {
				return ws.Over(ws.OpList, s.N, func(k int) ws.Expr { return ws.Ref(ws.At("sample", k+1), ws.NoRole) })
			}
			return s.drawAt(id.Pos).Derivation()
		},
		About: AboutPath(s.Chain, say.T("the first path drawn", "抽出的第一条路径")),
	}
}

func (s *sampler) share(draws int, labels []int) ws.ID {
	return ws.At("share", draws, s.Names(labels)...)
}

// times returns how many of the first draws came out as the labels.
func (s *sampler) times(draws int, labels []int) int {
	times, _ := slices.BinarySearch(s.tally.Get().draws[outcomeKey(labels)], draws)
	return times
}

// outcomeKey spells labels as a map's key.
func outcomeKey(labels []int) string {
	key := make([]rune, len(labels))
	for k, y := range labels {
		key[k] = rune(y)
	}
	return string(key)
}

// addShares adds share₁₀₀(1,2,1): the share of the first 100 draws that came out so.
func (s *sampler) addShares() {
	s.Sheet.Families["share"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			example := s.tally.Get().likeliest[0]
			if t.Pos < 1 || t.Pos > mostDraws || len(t.Args) != len(example) {
				return ws.ID{}, say.Fail("it takes a number of draws up to {1} and {2}, as in {3}", "它要带抽样次数（至多 {1}）和 {2}，如 {3}",
					say.N(mostDraws), say.Count(len(example), "label", "labels", "个标记"), say.S(s.share(100, example).String()))
			}
			labels := make([]int, len(t.Args))
			for k, arg := range t.Args {
				var err error
				if labels[k], err = s.Labels.Find(arg.Value); err != nil {
					return ws.ID{}, err
				}
			}
			return s.share(t.Pos, labels), nil
		},
		Derive: func(id ws.ID) ws.Expr {
			return ws.Apply(ws.OpQuotient, ws.Const(float64(s.times(id.Pos, s.LabelsOf(id)))), ws.Const(float64(id.Pos)))
		},
		About: func(id ws.ID) say.Text {
			return say.T("the share of the first {1} draws that have these labels", "前 {1} 次抽样中得到这些标记的频率", say.N(id.Pos))
		},
	}
}
