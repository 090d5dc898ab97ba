package semicrf

import (
	"slices"

	"crfx/crf/semicrf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func (m *model) viterbiLesson() lesson.Lesson {
	return lesson.Lesson{Name: "viterbi", Title: say.T("Viterbi", "维特比"), Runs: []lesson.Run{
		{First: 1, Last: m.N, Step: m.viterbiStep},
		{First: 1, Last: len(m.viterbi.Path), Backwards: true, Step: m.backtrackStep, Locate: func(id ws.ID) int { return m.bestAt(id.Pos) + 1 }},
		lesson.Once(func(v lesson.View) lesson.Step {
			g, scale := m.AlgebraForByName(v, chain.ScoresByName)
			return lesson.Step{
				Title: say.T("the best segmentation", "最优切分"), Cells: ws.Listed(ws.Named(m.InAlgebra(g, "best")), ws.Named("path")), Scale: scale,
				Figures: []lesson.Figure{m.drawPath(m.viterbi.Path, 0), m.deltas(g, m.N, m.N, m.viterbi.Path[len(m.viterbi.Path)-1].Label)},
				Says: say.T("The best segmentation is {1}, each segment written as label:size. It scores {2}. The cuts and the labels were chosen together.",
					"最优切分是 {1}，每段写作 标记:长度，得分为 {2}。在哪里切和标什么，是一起决定的。", v.Val(ws.Named("path")), v.Val(ws.Named("best"))),
			}
		}),
	}}
}

// deltas is the table of δ as far as a position.
func (m *model) deltas(g chain.AlgebraByName, upTo, i, y int) lesson.Trellis {
	return m.TrellisByName(m.InAlgebra(g, "delta"), 1, upTo, i, y)
}

func (m *model) viterbiStep(j int, v lesson.View) lesson.Step {
	g, scale := m.AlgebraForByName(v, chain.ScoresByName)
	b := v.Among(m.M)
	winner, sizes := m.winner(j, b), m.viterbi.Sizes(j, b)
	step := lesson.Step{
		Title: m.PositionTitle(j), Cells: m.Column(m.InAlgebra(g, "delta"), j), Scale: scale, Beside: m.Node("size", j, b),
		Figures: []lesson.Figure{m.candidates(m.ending(j, b), inAlgebra(g, say.T("best weight", "最大权重"), say.T("best score", "最高得分")), func(s semicrf.Segment) ([]lesson.Span, lesson.Entry) {
			tone := lesson.Normal
			if slices.Contains(sizes, s.Size()) {
				tone = lesson.Lit
			}
			return append(m.summed("delta", s.First-1, 1, s.First-1), m.span(s, tone)), lesson.Entry{Expr: m.bestThrough(ws.OpMax, g, s), Tone: tone}
		}), m.deltas(g, j, j, b)},
		More: []lesson.Figure{lesson.Rule{"δⱼ(b) = maxᵢ maxₐ { δᵢ₋₁(a) " + g.Sign + " " + g.Edge + "ᵢ..ⱼ(a,b) }"}, m.allFeatures()},
		Says: say.T("δ keeps only the best way to end a segment with label {1} here: {2}, after {3}. Two things must be remembered, its size and the label before it (ψ).",
			"δ 只保留在这里结束、标为 {1} 的最优一段：{2}，前接 {3}。要记住两样东西：它的长度，以及它前面的标记（ψ）。", m.Name(b), m.stretch(winner.First, j), v.Val(m.Node("psi", j, b))),
	}
	if len(sizes) > 1 {
		step.Note = say.T("Several sizes tie; the shortest is taken.", "有几种长度并列最优，取最短的。")
	}
	return step
}

func (m *model) backtrackStep(k int, v lesson.View) lesson.Step {
	s, label := m.viterbi.Path[k-1], ws.At("path", m.viterbi.Path[k-1].Last)
	whence := say.T("The best of the last column has label {1}.", "最后一列中最优的标记是 {1}。", v.Val(label))
	if s.Last < m.N {
		whence = say.T("The back pointer of the segment after gives the label {1}.", "后一段的回溯指针给出标记 {1}。", v.Val(label))
	}
	return lesson.Step{
		Title: say.T("back to position {1}", "回溯到位置 {1}", say.N(s.Last)), Cells: ws.Listed(label), Beside: m.Node("size", s.Last, s.Label),
		Figures: []lesson.Figure{m.drawPath(m.viterbi.Path[k-1:], s.Last), m.deltas(chain.ScoresByName, m.N, s.Last, s.Label)},
		Says:    say.Sentences(whence, say.T("The size kept with it is {1}, so the segment is {2}.", "随它记下的长度是 {1}，所以这一段是{2}。", say.N(s.Size()), m.stretch(s.First, s.Last))),
	}
}
