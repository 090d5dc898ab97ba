package decoders

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"sync"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// sampler draws paths from P(y|x) and counts them.
type sampler struct {
	*chain.Chain
	seed  int
	first *lesson.Later[draw]
	tally *lesson.Later[tally]
}

// draw is a path with the roll that chose each of its labels.
type draw struct {
	path  []int
	value ws.Value
	rolls []float64
}

// tally is many draws, and the likeliest things that they can be. Where whole paths would
// hardly ever come twice, it counts only how they begin.
type tally struct {
	length    int
	draws     [][]int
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
	var seed ws.Family
	s.seed, seed = c.File.Seed()
	if _, has := c.Sheet.Families["seed"]; !has {
		c.AddInput("seed", seed)
	}
	const perChance = 20 // a Wide's arithmetic, in multiplications
	s.first = lesson.NewLater(perChance*c.N*c.M, func() draw {
		d, dice := draw{path: c.Posterior.Sample(s.dice()), rolls: make([]float64, c.N)}, s.dice()
		for k := range d.rolls {
			d.rolls[k] = dice.Roll()
		}
		d.value = ws.Path{Labels: c.Names(d.path)}
		return d
	})
	s.tally = lesson.NewLater(perChance*mostDraws*c.N*c.M/2, s.count)
	s.addDraw()
	s.addShares()
	return s
}

func (s *sampler) dice() crf.Dice { return crf.NewDice(uint64(s.seed), 0) }

func (s *sampler) count() tally {
	t := tally{length: min(s.N, 2)}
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
	for range mostDraws {
		t.draws = append(t.draws, s.Posterior.SampleFirst(t.length, dice))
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

// addDraw adds the first draw: its rolls, the chances at each position, and its labels.
func (s *sampler) addDraw() {
	before := func(i int) int { return crf.LabelAt(s.first.Get().path, i-1) }
	s.AddNodes(chain.Nodes{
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
	s.Sheet.Families["dice"] = ws.Family{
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
	s.Sheet.Families["sample"] = ws.Family{
		Resolve: chain.WholeOrAt("sample", s.N),
		Value:   value,
		Derive: func(id ws.ID) ws.Expr {
			if id.Pos == ws.NoPos {
				return ws.Over(ws.OpList, s.N, func(k int) ws.Expr { return ws.Ref(ws.At("sample", k+1), ws.NoRole) })
			}
			e := ws.Over(ws.OpDrawn, 1+s.M, func(k int) ws.Expr {
				if k == 0 {
					return ws.Ref(ws.At("dice", id.Pos), ws.Previous)
				}
				return ws.Ref(s.next(id.Pos, k-1), ws.Edge)
			})
			e.Value = value(id)
			return e
		},
		About: aboutPath(say.T("the first path drawn", "抽出的第一条路径")),
	}
}

func (s *sampler) share(draws int, labels []int) ws.ID {
	return ws.At("share", draws, s.Names(labels)...)
}

// times returns how many of the first draws came out as the labels.
func (s *sampler) times(draws int, labels []int) (times int) {
	for _, drawn := range s.tally.Get().draws[:draws] {
		if slices.Equal(drawn, labels) {
			times++
		}
	}
	return times
}

// addShares adds share₁₀₀(1,2,1): the share of the first 100 draws that came out so.
func (s *sampler) addShares() {
	var counted sync.Map
	s.Sheet.Families["share"] = ws.Family{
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
			times, ok := counted.Load(id)
			if !ok {
				times, _ = counted.LoadOrStore(id, s.times(id.Pos, s.LabelsOf(id)))
			}
			return ws.Apply(ws.OpQuotient, ws.Const(float64(times.(int))), ws.Const(float64(id.Pos)))
		},
		About: func(id ws.ID) say.Text {
			return say.T("the share of the first {1} draws that have these labels", "前 {1} 次抽样中得到这些标记的频率", say.N(id.Pos))
		},
	}
}

func (s *sampler) runs() []lesson.Run {
	return []lesson.Run{
		lesson.Run{First: 1, Last: min(s.N, 3), Step: s.drawStep, Locate: lesson.PositionIn("next")}.After(s.first.Ready),
		lesson.Run{Last: len(stages) - 1, Step: s.tallyStep, Locate: func(id ws.ID) int { return slices.Index(stages, lesson.PositionIn("share")(id)) }}.After(s.tally.Ready),
	}
}

func (s *sampler) drawStep(i int, v lesson.View) lesson.Step {
	drawn := s.first.Get().path[i-1]
	ends := make([]float64, s.M+1)
	for b := range s.M {
		ends[b+1] = ends[b] + s.Sheet.Number(s.next(i, b)).Float64()
	}
	label := func(k int) int { return (drawn + k) % s.M }
	table := lesson.Table{
		Head: []say.Text{say.S("y" + say.Sub(i)), say.S("M × β / β"), say.T("from", "从"), say.T("to", "到"), {}}, Rows: s.M, Row: label(v.Among(s.M)),
		At: func(b int) []lesson.Entry {
			mark := lesson.Label(" ")
			if b == drawn {
				mark = lesson.Entry{Cell: ws.At("dice", i), Text: say.T("◂ {1}", "◂ {1}", v.Val(ws.At("dice", i))), Tone: lesson.Lit}
			}
			return []lesson.Entry{lesson.Label(s.Label(b)), lesson.Value(s.next(i, b)), {Expr: ws.Const(ends[b])}, {Expr: ws.Const(ends[b+1])}, mark}
		},
	}
	says := say.T("Sampling draws a path at random, from left to right. β lets each choice allow for all that can follow it.", "抽样从左到右随机地抽出一条路径。有了 β，每一次选择都把后面的全部可能考虑在内。")
	if i > 1 {
		says = say.T("The chances now depend on the label just drawn, {1}.", "现在各标记的概率取决于刚抽到的标记 {1}。", s.Name(s.first.Get().path[i-2]))
	}
	says = say.Sentences(says, say.T("The random number {1} falls in the stretch of label {2}.", "随机数 {1} 落在标记 {2} 的区间里。", v.Val(ws.At("dice", i)), s.Name(drawn)))
	if i == min(s.N, 3) {
		says = say.Sentences(says, say.T("In this way the first sample comes out as {1}.", "这样抽下去，第一个样本就是 {1}。", v.Val(ws.Named("sample"))))
	}
	return lesson.Step{
		Title: say.T("one sample · {1}", "抽一个样本 · {1}", s.PositionTitle(i)), Knob: ws.Named("seed"), Says: says,
		Cells:   ws.Cells{N: s.M, At: func(k int) ws.ID { return s.next(i, label(k)) }},
		Figures: []lesson.Figure{table}, More: s.More(i, "P(yᵢ=b|yᵢ₋₁=a,x) = Mᵢ(a,b) βᵢ(b) / βᵢ₋₁(a)"),
	}
}

func (s *sampler) tallyStep(stage int, v lesson.View) lesson.Step {
	t, draws := s.tally.Get(), stages[stage]
	share := func(row int) ws.ID { return s.share(draws, t.likeliest[row]) }
	var gap, full float64
	for row, labels := range t.likeliest {
		seen, exact := s.Sheet.Number(share(row)).Float64(), s.Sheet.Number(s.exact(labels)).Float64()
		gap, full = max(gap, math.Abs(seen-exact)), max(full, seen, exact)
	}
	table := lesson.Table{
		Head: []say.Text{say.T("path", "路径"), say.T("probability", "概率"), say.T("share of draws", "频率")}, Rows: len(t.likeliest), Row: v.Among(len(t.likeliest)),
		At: func(row int) []lesson.Entry {
			labels := t.likeliest[row]
			return []lesson.Entry{
				{Text: v.Sheet.Show(ws.Path{Labels: s.Names(labels)}, v.Digits, pathRoom)},
				lesson.Value(s.exact(labels)), lesson.Value(share(row)), {Cell: share(row), Bar: full},
			}
		},
	}
	says := say.T("The more paths are drawn, the closer each one's share comes to its probability.", "抽的次数越多，每条路径出现的频率就越接近它的概率。")
	if t.length < s.N {
		table.Head[0] = say.S("(y₁, y₂)")
		says = say.T("Whole paths are too many here to turn up twice, so the table counts how they begin.", "这里路径太多，整条路径几乎不会重复出现，所以表中只统计开头两个标记。")
	}
	says = say.Sentences(says, say.T("After {1} draws the largest gap in the table is {2}.", "抽 {1} 次后，表中频率与概率最多相差 {2}。", say.N(draws), say.S(strconv.FormatFloat(gap, 'g', 2, 64))))
	if draws == mostDraws {
		says = say.Sentences(says, say.T("A hundred times the draws leave about a tenth of the gap.", "抽样次数增加到 100 倍，差距大约缩小到十分之一。"))
	}
	return lesson.Step{
		Title: say.T("{1} samples · seed {2}", "{1} 个样本 · 种子 {2}", say.N(draws), say.N(s.seed)), Knob: ws.Named("seed"), Says: says,
		Cells: ws.Cells{N: len(t.likeliest), At: share}, Figures: []lesson.Figure{table}, More: s.More(0),
	}
}
