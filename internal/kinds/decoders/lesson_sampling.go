package decoders

import (
	"math"
	"slices"
	"strconv"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

func (s *sampler) runs() []lesson.Run {
	return []lesson.Run{
		lesson.Run{First: 1, Last: min(s.N, 3), Step: s.drawStep, Locate: lesson.PositionIn("next")}.After(s.first.Ready),
		lesson.Run{Last: len(stages) - 1, Step: s.tallyStep, Locate: func(id ws.ID) int { return slices.Index(stages, lesson.PositionIn("share")(id)) }}.After(s.tally.Ready),
	}
}

func (s *sampler) drawStep(i int, v lesson.View) lesson.Step {
	drawn := s.first.Get().path[i-1]
	label := func(k int) int { return (drawn + k) % s.M }
	table := s.drawAt(i).Table(say.T("label", "标记"), v)
	table.Row = label(v.Among(s.M))
	sofar := func(last int) lesson.Trellis {
		return pathTrellis(s.Chain, outcome{path: s.first.Get().path[:last]}, i)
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
		Figures: []lesson.Figure{table, sofar(i)}, Asking: []lesson.Figure{sofar(i - 1)},
		More: s.More(i, "P(yᵢ=b|yᵢ₋₁=a,x) = Mᵢ(a,b) βᵢ(b) / βᵢ₋₁(a)"),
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
		Head: []say.Text{say.T("path", "路径"), say.T("probability", "概率"), say.T("times drawn", "次数"), say.T("share", "频率")}, Rows: len(t.likeliest), Row: v.Among(len(t.likeliest)),
		At: func(row int) []lesson.Entry {
			labels := t.likeliest[row]
			return []lesson.Entry{
				{Text: v.Sheet.Show(ws.Path{Labels: s.Names(labels)}, v.Digits, pathRoom)},
				lesson.Value(s.exact(labels)), {Text: say.N(s.times(draws, labels))}, lesson.Value(share(row)), {Cell: share(row), Bar: full},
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
		Title: say.T("{1} samples · seed {2}", "{1} 个样本 · 种子 {2}", say.N(draws), say.N(s.seed)), Knob: ws.Named("seed"), Says: says, Unasked: true,
		Cells: ws.Cells{N: len(t.likeliest), At: share}, Figures: []lesson.Figure{table}, More: s.More(0),
	}
}
