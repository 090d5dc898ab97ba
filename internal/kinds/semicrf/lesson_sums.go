package semicrf

import (
	"slices"

	"crfx/crf"
	"crfx/crf/semicrf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// summed is a stretch whose every way of being cut is in a table's cells at one position. An empty one is no span.
func (m *model) summed(table string, at, first, last int) []lesson.Span {
	if first > last {
		return nil
	}
	return []lesson.Span{{First: first, Last: last, Open: true, Entry: lesson.Label(m.Sheet.Shown(ws.At(table, at)))}}
}

// candidates has a row for each segment: the spans around it, and what it contributes.
func (m *model) candidates(segments []semicrf.Segment, head say.Text, row func(s semicrf.Segment) ([]lesson.Span, lesson.Entry)) lesson.Spans {
	longest := segments[len(segments)-1]
	figure := m.spans(longest.First, longest.Last, len(segments), func(k, _, _ int) ([]lesson.Span, []lesson.Entry) {
		spans, entry := row(segments[k])
		return spans, []lesson.Entry{entry}
	})
	figure.Head = []say.Text{head}
	return figure
}

// probability shows a cell as a number and as a bar.
func probability(id ws.ID) []lesson.Entry {
	return []lesson.Entry{lesson.Value(id), {Cell: id, Bar: 1}}
}

// inAlgebra chooses between what is written of weights and of their logarithms.
func inAlgebra[T any](g chain.AlgebraByName, plain, log T) T {
	if g.Log {
		return log
	}
	return plain
}

func weightHead(g chain.AlgebraByName) say.Text {
	return inAlgebra(g, say.T("weight", "权重"), say.T("ln weight", "权重的对数"))
}

func inLogs(g chain.AlgebraByName) say.Text {
	return inAlgebra(g, say.Text{}, say.T("In logs, × becomes + and + becomes ln Σ exp.", "取对数后，乘法变成加法，加法变成 ln Σ exp。"))
}

func (m *model) forwardLesson() lesson.Lesson {
	return lesson.Lesson{Name: "forward", Title: say.T("Forward", "前向"), Runs: []lesson.Run{
		{First: 1, Last: m.N, Step: m.forwardStep},
		lesson.Once(func(v lesson.View) lesson.Step {
			g, scale := m.AlgebraForByName(v, chain.WeightsByName)
			return lesson.Step{
				Title: say.T("Z from α", "由 α 求 Z"), Cells: ws.Listed(ws.Named(g.Z)), Via: m.arriving(g, m.lattice.Stop()), Scale: scale,
				Figures: []lesson.Figure{m.TrellisByName(g.Alpha, 1, m.N, m.N, 0)}, More: []lesson.Figure{m.allFeatures()},
				Says: say.T("Every segmentation ends a segment at the last position, so the last column gives Z. That covers all {1} of them, in at most {2} times the work of a chain.",
					"每种切分都恰好在最后一个位置结束一段，所以由最后一列就得到规范化因子 Z。这算遍了全部 {1} 种切分，计算量至多是线性链的 {2} 倍。", m.showCount(v), say.N(m.lattice.Longest())),
			}
		}),
	}}
}

func (m *model) forwardStep(j int, v lesson.View) lesson.Step {
	g, scale := m.AlgebraForByName(v, chain.WeightsByName)
	b := v.Among(m.M)
	segments := m.ending(j, b)
	says := say.T("αⱼ(b) is the total weight of the ways to cut the first j words so that a segment with label b ends at j. At position 1 that is one segment of one word.",
		"αⱼ(b) 表示把前 j 个字切开、且最后一段标为 b 的所有切法的权重之和。在位置 1 只有一种：单字成段。")
	if j > 1 {
		says = say.T("Each row is one size of the last segment; all before it is in an earlier α. A chain looks back one position, and this looks back {1}.",
			"每行是最后一段的一种长度，它前面的部分已汇总在更早的 α 里。线性链只回看一个位置，这里回看 {1} 个。", say.N(len(segments)))
	}
	if j > 1 && len(segments) == 1 {
		says = say.T("The last segment is this one word, and whatever comes before it is already summed in the α before, just as in a chain.", "最后一段就是这一个字，它前面的部分已经汇总在前一个 α 里，与线性链完全一样。")
	}
	return lesson.Step{
		Title: m.PositionTitle(j), Cells: m.Column(g.Alpha, j), Scale: scale, Says: say.Sentences(says, inLogs(g)),
		Figures: []lesson.Figure{m.candidates(segments, weightHead(g), func(s semicrf.Segment) ([]lesson.Span, lesson.Entry) {
			return append(m.summed("alpha", s.First-1, 1, s.First-1), m.span(s, lesson.Normal)), lesson.Entry{Expr: m.arriving(g, s)}
		}), m.TrellisByName(g.Alpha, 1, j, j, b)},
		More: []lesson.Figure{lesson.Rule{inAlgebra(g, "αⱼ(b) = Σᵢ Σₐ αᵢ₋₁(a) Mᵢ..ⱼ(a,b)", "ln αⱼ(b) = ln Σᵢ Σₐ exp( ln αᵢ₋₁(a) + Wᵢ..ⱼ(a,b) )")}, m.allFeatures()},
	}
}

// onward shows the segments that can follow label a at position i.
func (m *model) onward(g chain.AlgebraByName, i, a int) lesson.Spans {
	return m.candidates(m.beginning(i+1, 0), weightHead(g), func(s semicrf.Segment) ([]lesson.Span, lesson.Entry) {
		next := lesson.Span{First: s.First, Last: s.Last, Entry: lesson.Label("b")}
		return append([]lesson.Span{next}, m.summed("beta", s.Last, s.Last+1, m.N)...), lesson.Entry{Expr: m.leaving(g, a, s)}
	})
}

func (m *model) backwardLesson() lesson.Lesson {
	return lesson.Lesson{Name: "backward", Title: say.T("Backward", "后向"), Runs: []lesson.Run{
		{First: 1, Last: m.N, Backwards: true, Step: m.backwardStep},
		lesson.Once(func(v lesson.View) lesson.Step {
			g, scale := m.AlgebraForByName(v, chain.WeightsByName)
			return lesson.Step{
				Title: say.T("Z from β", "由 β 求 Z"), Cells: ws.Listed(ws.Named(g.Z)), Via: m.finishing(g, 0, crf.Start), Scale: scale,
				Figures: []lesson.Figure{m.onward(g, 0, crf.Start), m.TrellisByName(g.Beta, 1, m.N, 1, 0)},
				Says:    say.T("From start, the ways to finish are all the segmentations, so one more step back gives Z again.", "从 start 出发的所有切法就是全部切分，所以再往回一步又得到 Z。"),
			}
		}),
	}}
}

func (m *model) backwardStep(i int, v lesson.View) lesson.Step {
	g, scale := m.AlgebraForByName(v, chain.WeightsByName)
	a := v.Among(m.M)
	step := lesson.Step{
		Title: m.PositionTitle(i), Cells: m.Column(g.Beta, i), Scale: scale, Figures: []lesson.Figure{m.TrellisByName(g.Beta, i, m.N, i, a)},
		More: []lesson.Figure{lesson.Rule{inAlgebra(g, "βᵢ(a) = Σⱼ Σ Mᵢ₊₁..ⱼ(a,b) βⱼ(b)", "ln βᵢ(a) = ln Σⱼ Σ exp( Wᵢ₊₁..ⱼ(a,b) + ln βⱼ(b) )")}, m.allFeatures()},
		Says: say.T("βᵢ(a) is the total weight of the ways to cut what is left, after a segment with label a ends at i. After the last position only the step to stop is left.",
			"βᵢ(a) 表示标为 a 的片段在位置 i 结束之后，其余部分所有切法的权重之和。最后一个位置之后只剩下走向 stop 这一步。"),
	}
	if i < m.N {
		step.Figures = slices.Insert(step.Figures, 0, lesson.Figure(m.onward(g, i, a)))
		step.Says = say.T("After label {1}, the next segment begins at {2}, with any label b and any size, a row each. Whatever follows it is already summed in a later β.",
			"在标记 {1} 之后，下一段从{2} 开始，标记 b 任意，每种长度占一行；它后面的部分已经汇总在更靠后的 β 里。", m.Name(a), m.Position(i+1))
	}
	step.Says = say.Sentences(step.Says, inLogs(g))
	return step
}

func (m *model) marginalsLesson() lesson.Lesson {
	return lesson.Lesson{Name: "marginals", Title: say.T("Marginals", "边缘概率"), Runs: []lesson.Run{
		{First: 1, Last: m.N, Step: m.marginalStep},
		lesson.Once(m.positionStep).Filling("P").After(m.byPosition.Ready),
	}}
}

// marginalStep gives the probability of each segment that begins at a position.
func (m *model) marginalStep(i int, v lesson.View) lesson.Step {
	count := len(m.beginning(i, 0)) * m.M
	segment := func(k int) semicrf.Segment { return semicrf.Segment{First: i, Last: i + k/m.M, Label: k % m.M} }
	focus := segment(v.Among(count))
	figure := m.spans(i, focus.Last, count, func(k, _, _ int) ([]lesson.Span, []lesson.Entry) {
		s := segment(k)
		return slices.Concat(m.summed("alpha", i-1, 1, i-1), []lesson.Span{m.span(s, lesson.Normal)}, m.summed("beta", s.Last, s.Last+1, m.N)),
			probability(m.on("P", s))
	})
	figure.Row, figure.Head = v.Among(count), []say.Text{say.S("P")}
	return lesson.Step{
		Title: say.T("segments from position {1}", "从位置 {1} 开始的片段", say.N(i)), Cells: ws.Cells{N: count, At: func(k int) ws.ID { return m.on("P", segment(k)) }},
		Figures: []lesson.Figure{figure}, More: []lesson.Figure{lesson.Rule{"Pᵢ..ⱼ(b) = Σₐ αᵢ₋₁(a) Mᵢ..ⱼ(a,b) βⱼ(b) / Z"}, m.allFeatures()},
		Says: say.T("For {1} to be one segment with label {2}, take every way to reach it (α), its own weight (M) and every way on (β), as a share of Z.",
			"要使{1}恰好成为标为 {2} 的一段：取到达它的所有切法（α）、它自己的权重（M）和其后的所有切法（β），再除以 Z。", m.stretch(focus.First, focus.Last), m.Name(focus.Label)),
	}
}

func (m *model) positionStep(v lesson.View) lesson.Step {
	i, y := (m.N+1)/2, v.Among(m.M)
	segments := m.covering(i, i, y)
	figure := m.spans(i, i, len(segments), func(k, _, _ int) ([]lesson.Span, []lesson.Entry) {
		return []lesson.Span{m.span(segments[k], lesson.Normal)}, probability(m.on("P", segments[k]))
	})
	figure.Head = []say.Text{say.S("P")}
	return lesson.Step{
		Title: say.T("the label of one word", "单个字的标记"), Cells: m.Column("P", i), Figures: []lesson.Figure{figure, m.TrellisByName("P", 1, m.N, i, y)},
		Says: say.T("Exactly one segment covers {1}. So those with label {2} add up to the probability that the word has that label, and over all labels to 1: a good check on a hand calculation.",
			"覆盖{1} 的片段恰好有一个。所以标为 {2} 的那些相加，就是这个字取该标记的概率；对所有标记求和等于 1，手算时可以用来验算。", m.Position(i), m.Name(y)),
	}
}
