package decoders

import (
	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// decoders holds what each way of choosing a path finds on one chain.
type decoders struct {
	*chain.Chain
	width, k       int
	best, marginal *task.Value[outcome]
	greedy, beam   *task.Value[search]
	ranked         *task.Value[[]outcome]
}

// search is a beam search with its outcome.
type search struct {
	*crf.Beam
	outcome
	// loses is the position at which it prunes the best path, or 0.
	loses int
}

// The k best paths keep k entries at every node, so a long chain allows fewer.
const (
	mostRanked        = 100
	mostRankedEntries = 5_000_000
)

func newDecoders(c *chain.Chain) *decoders {
	d := &decoders{Chain: c}
	var width, k ws.Untyped
	d.width, width = c.File.Whole("width", min(2, c.M), 1, c.M, say.T("how many labels beam search keeps at each position", "束宽：束搜索在每个位置保留的标记个数"))
	most := min(max(mostRankedEntries/(c.N*c.M), 1), mostRanked)
	d.k, k = c.File.Whole("kbest", min(5, most), 1, most, say.T("k, the number of best paths to list", "k：列出多少条最优路径"))
	c.AddInput("width", width)
	c.AddInput("kbest", k)
	c.Sheet.Aliases = append(c.Sheet.Aliases, func(t ws.Typed) (ws.ID, bool) { return ws.Named("kbest"), t.Text == "k" })

	_, marginal := c.DefineMarginalPath("marginal", say.T("the path of the likeliest labels", "由各位置概率最大的标记连成的路径"))
	d.best = task.NewValue(c.File.Work, sweep(c), func() outcome { return judge(c, c.Viterbi().Path) })
	d.marginal = task.NewValue(c.File.Work, sweep(c), func() outcome { return judge(c, marginal()) })
	d.greedy = task.NewValue(c.File.Work, sweep(c), func() search { return d.search(1) })
	d.beam = task.NewValue(c.File.Work, sweep(c), func() search { return d.search(d.width) })
	d.ranked = task.NewValue(c.File.Work, 2*d.k*sweep(c), func() (ranked []outcome) {
		for _, r := range c.Numbers.KBest(d.k) {
			ranked = append(ranked, judge(c, r.Path))
		}
		return ranked
	})
	d.addGreedy()
	d.addBeam()
	d.addRanks()
	return d
}

func (d *decoders) search(width int) search {
	s := search{Beam: d.Numbers.Beam(width)}
	s.DeltaWeight(1, 0) // multiplies them out here, in the background
	path := s.Path
	if path == nil {
		path = s.Prefix(s.Stuck-1, survivors(s.Beam, d.M, s.Stuck-1)[0])
	}
	s.outcome = judge(d.Chain, path)
	for k, y := range d.Viterbi().Path {
		if !s.Kept(k+1, y) {
			s.loses = k + 1
			break
		}
	}
	return s
}

// survivors returns the labels that a beam keeps at position i.
func survivors(beam *crf.Beam, m, i int) (kept []int) {
	for y := range m {
		if beam.Kept(i, y) {
			kept = append(kept, y)
		}
	}
	return kept
}

// addGreedy adds greedyᵢ = argmax_b Wᵢ(greedyᵢ₋₁, b), and the path of them.
func (d *decoders) addGreedy() {
	derive := func(id ws.ID) ws.Expr {
		s := d.greedy.Get()
		if id.Pos != ws.NoPos {
			a := crf.LabelAt(s.path, id.Pos-1)
			return ws.OverLabels(ws.OpArgmax, d.Labels.All, func(b int) ws.Expr { return step(d.Chain, id.Pos, a, b) })
		}
		labels := ws.Over(ws.OpList, len(s.path), func(k int) ws.Expr { return ws.Ref(ws.At("greedy", k+1), ws.NoRole) })
		if len(s.path) < d.N {
			labels.Op, labels.Value = ws.OpSolved, s.value
		}
		return labels
	}
	d.Sheet.Families["greedy"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			id, err := chain.WholeOrAt("greedy", d.N)(t)
			if err == nil && id.Pos != ws.NoPos && id.Pos > len(d.greedy.Get().path) {
				err = say.Fail("the greedy decoder gets stuck at {1}", "贪心解码在{1} 走不下去了", d.Position(d.greedy.Get().fails))
			}
			return id, err
		},
		Value: func(id ws.ID) ws.Value {
			if id.Pos == ws.NoPos {
				return d.greedy.Get().value
			}
			return ws.Eval(derive(id), d.Sheet.Value)
		},
		Derive: derive,
		About:  AboutPath(d.Chain, say.T("the greedy path", "贪心路径")),
	}
}

// extension is a survivor's value joined to its step into label b at position i.
func (d *decoders) extension(i, a, b int) ws.Expr {
	return ws.Apply(d.Native().Join, ws.Ref(d.Node("beam", i-1, a), ws.Previous), step(d.Chain, i, a, b))
}

// overSurvivors applies op to one operand for each label kept at position i.
func (d *decoders) overSurvivors(op ws.Op, i int, arg func(a int) ws.Expr) ws.Expr {
	kept := survivors(d.beam.Get().Beam, d.M, i)
	return ws.OverLabels(op, d.Names(kept), func(k int) ws.Expr { return arg(kept[k]) })
}

// addBeam adds beamᵢ(b), which is δᵢ(b) over the survivors alone, and the path that the search ends with.
func (d *decoders) addBeam() {
	d.AddNodes(chain.NodesByName{
		Name: "beam", First: 1, Last: d.N, Vector: say.T("the values of a beam of width {1}", "束宽为 {1} 的束搜索的值", say.N(d.width)),
		Value: func(i, y int) ws.Value {
			weight := d.beam.Get().DeltaWeight(i, y)
			if d.Multiplies {
				return ws.Number{Wide: weight}
			}
			return ws.Number{Wide: d.Numbers.LogOf(weight)}
		},
		Derive: func(i, b int) ws.Expr {
			switch stuck := d.beam.Get().Stuck; {
			case i == 1:
				return step(d.Chain, 1, crf.Start, b)
			case stuck > 0 && i > stuck:
				return ws.Expr{}
			}
			return d.overSurvivors(ws.OpMax, i-1, func(a int) ws.Expr { return d.extension(i, a, b) })
		},
		About: func(i, y int) say.Text {
			return say.T("δ of label {1} at position {2}, over the paths that a beam of width {3} has kept", "位置 {2} 标记 {1} 的 δ，只考虑束宽为 {3} 时保留的路径", d.Name(y), say.N(i), say.N(d.width))
		},
	})
	d.Sheet.Families["beampath"] = ws.Untyped{
		Resolve: ws.Plainly("beampath"),
		Value:   func(ws.ID) ws.Value { return d.beam.Get().value },
		Derive: func(ws.ID) ws.Expr {
			last := len(d.beam.Get().path)
			e := d.overSurvivors(ws.OpSolved, last, func(a int) ws.Expr { return ws.Ref(d.Node("beam", last, a), ws.Previous) })
			e.Method, e.Value = "backtrack", d.beam.Get().value
			return e
		},
		About: about(say.T("the path that beam search of width {1} finds", "束宽为 {1} 的束搜索找到的路径", say.N(d.width))),
	}
}

// addRanks adds rank₁…rankₖ, the k best paths.
func (d *decoders) addRanks() {
	d.Sheet.Families["rank"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			switch {
			case t.Pos < 1 || t.Pos > d.k || len(t.Args) > 0:
				return ws.ID{}, say.Fail("write rank1 to rank{1}; set k for more", "请写 rank1 到 rank{1}；需要更多时请设定 k", say.N(d.k))
			case t.Pos > len(d.ranked.Get()):
				return ws.ID{}, say.Fail("only {1} can occur", "可能的路径只有 {1}", say.Count(len(d.ranked.Get()), "path", "paths", "条"))
			}
			return ws.At("rank", t.Pos), nil
		},
		Value: func(id ws.ID) ws.Value { return d.ranked.Get()[id.Pos-1].value },
		Derive: func(id ws.ID) ws.Expr {
			o := d.ranked.Get()[id.Pos-1]
			return found("backtrack", o.value, d.Native().Along(o.path, d.LastStep()))
		},
		About: func(id ws.ID) say.Text {
			return say.T("the path in place {1} by probability", "按概率排在第 {1} 位的路径", say.N(id.Pos))
		},
	}
}
