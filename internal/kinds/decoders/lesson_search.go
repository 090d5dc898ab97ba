package decoders

import (
	"slices"
	"strconv"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// lesson runs each decoder in turn, sets them side by side, and goes on to the k best paths and to sampling.
func (d *decoders) lesson() lesson.Lesson {
	runs := []lesson.Run{
		lesson.Once(d.viterbiStep).After(d.best.Ready).Quoted(),
		lesson.Once(d.marginalStep).After(d.best.Ready, d.marginal.Ready).Filling("marginal"),
		lesson.Once(d.greedyStep).After(d.best.Ready, d.greedy.Ready).Filling("greedy"),
		lesson.Run{First: 1, Last: min(d.N, walked), Step: d.beamStep, Locate: lesson.PositionIn("beam")}.After(d.beam.Ready),
		lesson.Once(d.beamResult).After(d.best.Ready, d.beam.Ready).Filling("beampath"),
		lesson.Once(d.comparison).After(d.best.Ready, d.marginal.Ready, d.greedy.Ready, d.beam.Ready).Quoted(),
		lesson.Once(d.rankStep).After(d.ranked.Ready).Filling("rank"),
	}
	return lesson.Lesson{Name: "decoders", Title: say.T("Decoders", "解码"), Runs: append(runs, newSampler(d.Chain).runs()...)}
}

// pathTrellis lights a path and labels its steps.
func pathTrellis(c *chain.Chain, o outcome, at int) lesson.Trellis {
	return lesson.Trellis{
		First: 1, Last: c.N, Column: at, Row: max(o.row(at), 0), Labels: c.Labels.All, Head: c.Head, FromStart: len(o.path) > 0, Bare: c.Timed, Path: o.row,
		Node: func(i, y int) lesson.Entry {
			if y == o.row(i) {
				return lesson.Entry{Text: say.S("●"), Tone: lesson.Lit}
			}
			return lesson.Remark(say.S("○"))
		},
		Link: func(i int) lesson.Entry {
			if i > len(o.path) {
				return lesson.Entry{}
			}
			return lesson.Value(step(c, i, crf.LabelAt(o.path, i-1), o.path[i-1]).Ref)
		},
	}
}

// star is what the model calls its best path: y*, or in an HMM I*.
func (d *decoders) star() say.Text { return say.S(d.Sheet.Shown(ws.Named("path"))) }

// verdict says how a decoder's path stands against the best.
func (d *decoders) verdict(o outcome, v lesson.View) say.Text {
	best := d.best.Get()
	switch {
	case len(o.path) < d.N:
		return say.T("At {1} every step is forbidden: it is stuck, with no path at all.", "到了{1}，每一步都被禁止：它走不下去，一条路径也没找到。", d.Position(o.fails))
	case o.fails > 0:
		arrow := d.Arrow(crf.LabelAt(o.path, o.fails-1), crf.LabelAt(o.path, o.fails))
		return say.T("Here that takes the forbidden step {1}, so the path is illegal: its probability is 0.", "这里它走了被禁止的 {1}，所以整条路径不合法，概率为 0。", say.S(arrow))
	case o.differs == 0:
		return say.T("Here that happens to give the best path.", "这里它恰好得到了最优路径。")
	case o.p.Near(best.p, crf.TieTolerance):
		return say.T("Here that gives another path as good as {1}.", "这里它得到了另一条与 {1} 同样好的路径。", d.star())
	}
	return say.T("Here that gives a path of probability {1}, against {2} for {3}.", "这里它得到的路径概率为 {1}，而 {3} 的是 {2}。", number(v, o.p), number(v, best.p), d.star())
}

func (d *decoders) viterbiStep(v lesson.View) lesson.Step {
	best := d.best.Get()
	return lesson.Step{
		Title: say.T("Viterbi", "维特比"), Cells: ws.Listed(ws.Named("path")), Unasked: true,
		Figures: []lesson.Figure{pathTrellis(d.Chain, best, 1)}, More: d.More(0, d.star().EN+" = argmax P(y|x)"),
		Says: say.T("Decoding is choosing a path. Viterbi finds the likeliest whole path {2}, here with probability {1}. The next steps try the other decoders on the same trellis.",
			"解码就是选出一条路径。维特比算法找到的是整体概率最大的路径 {2}，这里概率为 {1}。下面在同一张网格图上试试其他解码方法。", number(v, best.p), d.star()),
	}
}

func (d *decoders) marginalStep(v lesson.View) lesson.Step {
	o := d.marginal.Get()
	at := o.notable()
	trellis := d.TrellisByName("P", 1, d.N, at, o.row(at))
	unmarked := trellis
	trellis.Path = o.row
	return lesson.Step{
		Title: say.T("marginal decoding", "边缘解码"), Cells: ws.Listed(ws.At("marginal", at), ws.Named("marginal")),
		Figures: []lesson.Figure{trellis}, Asking: []lesson.Figure{unmarked}, More: d.More(at, "yᵢ = argmax P(yᵢ|x)"),
		Says: say.Sentences(say.T("Marginal decoding takes the likeliest label of each column, and never checks that neighbours fit together.",
			"边缘解码在每一列取概率最大的标记，却不检查相邻标记能否连在一起。"), d.verdict(o, v)),
	}
}

func (d *decoders) greedyStep(v lesson.View) lesson.Step {
	o := d.greedy.Get().outcome
	at := min(max(o.parts, 1), len(o.path))
	weighed := d.TrellisByName(d.Native().Edge.Name(), 1, 0, at, o.row(at)) // the steps that it chose among
	weighed.Node = func(i, y int) lesson.Entry {
		if i > len(o.path) {
			return lesson.Entry{}
		}
		return lesson.Value(step(d.Chain, i, crf.LabelAt(o.path, i-1), y).Ref)
	}
	unmarked := weighed
	weighed.Path = o.row
	return lesson.Step{
		Title: say.T("greedy", "贪心"), Asking: []lesson.Figure{unmarked}, Cells: ws.Listed(ws.At("greedy", at), ws.Named("greedy")),
		Figures: []lesson.Figure{weighed}, More: d.More(at, "yᵢ = argmax "+d.Native().Edge.Name()+"ᵢ(yᵢ₋₁,yᵢ)"),
		Says: say.Sentences(say.T("Each column shows the steps from the label just chosen. The greedy decoder takes the best, blind to what comes later, and never goes back.",
			"每一列是从刚选定的标记出发的各步。贪心解码只挑眼前最好的一步，不看后面，也不回头。"), d.verdict(o, v)),
	}
}

// beamTrellis shows the search up to position last, with what it pruned struck out.
func (d *decoders) beamTrellis(last, i, y int) lesson.Trellis {
	beam, trellis := d.beam.Get(), d.TrellisByName("beam", 1, last, i, y)
	filled := trellis.Node
	trellis.Node = func(i, y int) lesson.Entry {
		entry := filled(i, y)
		if i <= last && beam.Pruned(i, y) {
			entry.Tone = lesson.Dropped
		}
		return entry
	}
	return trellis
}

// beamOrder lists the labels at position i from the best to the worst.
func (d *decoders) beamOrder(i int) []int {
	beam, order := d.beam.Get(), make([]int, d.M)
	for y := range order {
		order[y] = y
	}
	slices.SortStableFunc(order, func(a, b int) int { return crf.Float(beam.Delta(i, b)).Cmp(crf.Float(beam.Delta(i, a))) })
	return order
}

func (d *decoders) beamTable(i, y int) lesson.Table {
	beam, order := d.beam.Get(), d.beamOrder(i)
	return lesson.Table{
		Head: []say.Text{say.T("label", "标记"), say.T("from", "来自"), say.S("beam" + say.Sub(i)), {}}, Rows: d.M, Row: slices.Index(order, y),
		At: func(row int) []lesson.Entry {
			y := order[row]
			from, fate := lesson.Label(d.Label(beam.From(i, y))), lesson.Entry{Text: say.T("✓ kept", "✓ 保留"), Tone: lesson.Lit}
			if beam.Pruned(i, y) {
				fate = lesson.Remark(say.T("✗ pruned", "✗ 剪掉"))
			} else if !beam.Kept(i, y) {
				from, fate = lesson.Label(" "), lesson.Remark(say.T("not reached", "到不了"))
			}
			return []lesson.Entry{lesson.Label(d.Label(y)), from, lesson.Value(d.Node("beam", i, y)), fate}
		},
	}
}

func (d *decoders) beamStep(i int, v lesson.View) lesson.Step {
	beam, y := d.beam.Get(), v.Among(d.M)
	kept := say.List(d.Names(survivors(beam.Beam, d.M, i)))
	says := say.T("Only the survivors of the column before are extended. Of the results, the best {1} stay: {2}.", "只有前一列保留下来的标记才往后延伸。所得结果中，最好的 {1} 个留下：{2}。", say.N(d.width), kept)
	switch {
	case kept.IsZero():
		says = say.T("No survivor can go on, so the search has died.", "保留下来的路径都走不下去，搜索失败了。")
	case d.width == d.M:
		says = say.T("A beam of width {1} keeps all the labels, so it is Viterbi. Lower the width to prune.", "束宽为 {1} 时所有标记都被保留，这就是维特比算法。调小束宽才会剪枝。", say.N(d.width))
	case i == 1:
		says = say.T("Beam search is Viterbi on a budget: each column keeps only its best {1} (the width) and prunes the rest. Here it keeps {2}.",
			"束搜索是节省计算的维特比算法：每一列只保留最好的 {1} 个（束宽），其余剪掉。这里保留 {2}。", say.N(d.width), kept)
	}
	if i == beam.loses && !kept.IsZero() {
		says = say.Sentences(says, say.T("But {2} goes through {1} here, so it is lost for good.", "可是 {2} 在这里经过 {1}，从此再也找不回来了。", d.Name(d.Viterbi().Path[i-1]), d.star()))
	}
	return lesson.Step{
		Title: say.T("beam of width {1} · {2}", "束宽 {1} · {2}", say.N(d.width), d.PositionTitle(i)), Cells: d.Column("beam", i), Knob: ws.Named("width"),
		Figures: []lesson.Figure{d.beamTrellis(i, i, y), d.beamTable(i, y)}, More: d.More(i), Says: says,
		Asking: []lesson.Figure{d.beamTrellis(i, i, y)},
	}
}

func (d *decoders) beamResult(v lesson.View) lesson.Step {
	beam := d.beam.Get()
	at, row := beam.notable(), beam.row(beam.notable())
	says := say.T("The search ends with the best survivor of the last column, traced back.", "搜索结束时，取最后一列中最好的保留者，再回溯。")
	if beam.loses > 0 {
		at, row = beam.loses, d.Viterbi().Path[beam.loses-1]
		says = say.T("The beam pruned {2} at {1}, and makes do with its best survivor.", "束搜索在{1} 剪掉了 {2}，只能在保留下来的路径中取最好的。", d.Position(at), d.star())
	}
	trellis := d.beamTrellis(d.N, at, row)
	trellis.Path = beam.row
	return lesson.Step{
		Title: say.T("beam of width {1} · the result", "束宽 {1} · 结果", say.N(d.width)), Cells: ws.Listed(ws.Named("beampath")), Knob: ws.Named("width"),
		Figures: []lesson.Figure{trellis}, More: d.More(0),
		Says: say.Sentences(says, d.verdict(beam.outcome, v), say.T("Change the width (+ and -): 1 is greedy, and {1} is Viterbi.", "可以用 + 和 - 改变束宽：为 1 就是贪心，为 {1} 就是维特比。", say.N(d.M))),
	}
}

func (d *decoders) comparison(v lesson.View) lesson.Step {
	outcomes := []outcome{d.best.Get(), d.marginal.Get(), d.greedy.Get().outcome, d.beam.Get().outcome}
	titles := []say.Text{say.T("Viterbi", "维特比"), say.T("marginal", "边缘解码"), say.T("greedy", "贪心"), say.T("beam of width {1}", "束搜索，束宽 {1}", say.N(d.width))}
	var paths [][]int
	at := 0
	for _, o := range outcomes {
		if paths = append(paths, o.path); at == 0 {
			at = o.parts
		}
	}
	table := lesson.Table{
		Head: []say.Text{say.T("decoder", "解码方法"), say.S("P(y|x)"), say.T("labels right, on average", "平均标对的个数")}, Rows: len(outcomes),
		At: func(row int) []lesson.Entry {
			o := outcomes[row]
			if len(o.path) < d.N {
				return []lesson.Entry{{Text: titles[row]}, lesson.Remark(say.T("stuck", "走不通"))}
			}
			return []lesson.Entry{{Text: titles[row]}, o.probability(d.Chain), {Expr: ws.Const(o.right)}}
		},
	}
	return lesson.Step{
		Title: say.T("side by side", "放在一起比较"), Knob: ws.Named("width"),
		Figures: []lesson.Figure{Strip(d.Frame, max(at, 1), []string{d.star().EN, "marginal", "greedy", "beam"}, paths...), table},
		Says: say.T("No decoder beats Viterbi on the whole path's probability, and none beats marginal decoding on labels right, which is the sum of a path's marginals. Greedy and beam search promise neither; they only save work.",
			"论整条路径的概率，谁也超不过维特比；论平均标对的个数（路径上各边缘概率之和），谁也超不过边缘解码。贪心和束搜索两样都不保证，只是省计算。"),
	}
}

func (d *decoders) rankStep(v lesson.View) lesson.Step {
	ranked := d.ranked.Get()
	pick, total := v.Among(len(ranked)), crf.Wide{}
	for _, o := range ranked {
		total = total.Add(o.p)
	}
	table := lesson.Table{
		Head: []say.Text{{}, say.T("path", "路径"), say.T("leaves {1} at", "偏离 {1} 的位置", d.star()), say.S("P(y|x)")}, Rows: len(ranked), Row: pick,
		At: func(row int) []lesson.Entry {
			o, parts := ranked[row], lesson.Label(" ")
			if o.parts > 0 {
				parts = lesson.Label(strconv.Itoa(o.parts))
			}
			name := lesson.Entry{Cell: ws.At("rank", row+1), Text: v.Sheet.Show(o.value, v.Digits, pathRoom)}
			share := lesson.Entry{Expr: ws.Const(o.p.Div(ranked[0].p).Float64()), Bar: 1}
			return []lesson.Entry{lesson.Label(strconv.Itoa(row + 1)), name, parts, o.probability(d.Chain), share}
		},
	}
	holds := say.T("These {1} hold {2} of the probability.", "这 {1} 条路径的概率合计为 {2}。", say.N(len(ranked)), number(v, total))
	if len(ranked) < d.k {
		holds = say.T("No other path is possible.", "此外没有别的可能路径了。")
	}
	return lesson.Step{
		Title: say.T("the k best · k = {1}", "k 条最优路径 · k = {1}", say.N(d.k)), Knob: ws.Named("kbest"),
		Cells:   ws.Cells{N: len(ranked), At: func(k int) ws.ID { return ws.At("rank", k+1) }},
		Figures: []lesson.Figure{table, pathTrellis(d.Chain, ranked[pick], ranked[pick].notable())}, More: d.More(0),
		Says: say.Sentences(say.T("If every node keeps its k best ways in, and not just one, Viterbi returns exactly the k best paths.",
			"让每个结点保留最好的 k 种走法而不只是一种，维特比算法就能精确地给出最好的 k 条路径。"), holds),
	}
}

// pathRoom is about how many characters a path takes in a table.
const pathRoom = 28
