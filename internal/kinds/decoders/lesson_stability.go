package decoders

import (
	"cmp"
	"math"
	"strconv"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// The logarithms of the largest float64 and of the smallest that is not 0.
const (
	logLargest  = 709.782712893384
	logSmallest = -744.44007192138126
)

// lesson watches plain float64 at three positions, then shows the two cures there, and ends on ln Z by all three.
func (s *stability) lesson() lesson.Lesson {
	return lesson.Lesson{Name: "stability", Title: say.T("Stability", "数值稳定"), Runs: []lesson.Run{
		lesson.Run{First: s.firstStage(), Last: 2, Step: s.watch}.After(s.plain.Ready).Filling("floattotal"),
		lesson.Once(s.rescaling).After(s.plain.Ready, s.scaled.Ready).Filling("scaled"),
		lesson.Once(s.logSumExp).After(s.plain.Ready).Quoted(),
		lesson.Once(s.summary).After(s.plain.Ready, s.scaled.Ready).Filling("scaledlogZ", "floatZ"),
	}}
}

// tabled is how many positions a table here lists.
const tabled = 10

// firstStage skips the early look at a chain that one table shows whole.
func (s *stability) firstStage() int {
	if s.N > tabled {
		return 0
	}
	return max(1, 3-s.N)
}

// breaks returns the position at which plain float64 gives out, or else the last.
func (s *stability) breaks() int {
	pass := s.plain.Get()
	return min(cmp.Or(pass.Overflows, pass.Vanishes, s.N), s.N)
}

// rows returns a table with a row for position i and for each of the last few before it.
func (s *stability) rows(i int, head []say.Text, cells func(i int) []ws.ID) lesson.Table {
	before := max(0, i-tabled)
	return lesson.Table{
		Head: append([]say.Text{say.T("position", "位置")}, head...), Rows: i - before, Row: i - before - 1,
		At: func(row int) []lesson.Entry {
			entries := []lesson.Entry{lesson.Label(strconv.Itoa(before + row + 1))}
			for _, id := range cells(before + row + 1) {
				entries = append(entries, lesson.Value(id))
			}
			return entries
		},
	}
}

var trueSum, floatSum = say.T("Σα, true", "Σα 的真值"), say.T("Σα in float64", "float64 中的 Σα")

func (s *stability) watch(stage int, v lesson.View) lesson.Step {
	last := s.breaks()
	i := max(1, []int{min(last-2, 5), last - 1, last}[stage])
	cell := ws.At("floattotal", i)
	says := s.sayFloat(i, v)
	switch {
	case stage == s.firstStage() && i < last:
		says = say.T("Each position multiplies α by a matrix, so α grows or shrinks exponentially. crfx keeps a separate exponent, but the float64 of most programs holds only sizes from 1e-308 to 1e+308.",
			"每过一个位置，α 就乘一次矩阵，所以它按指数规律增大或减小。crfx 另外保存指数，而多数程序用的 float64 只能表示 1e-308 到 1e+308 之间的大小。")
	case i == s.N && s.holds():
		says = say.Sentences(says, s.sayForecast())
	}
	return lesson.Step{
		Title: say.T("plain float64 · {1}", "直接用 float64 · {1}", s.PositionTitle(i)), Cells: ws.Listed(cell, ws.At("total", i)), Says: says, Unasked: true,
		Figures: []lesson.Figure{s.rows(i, []say.Text{trueSum, floatSum}, func(i int) []ws.ID { return []ws.ID{ws.At("total", i), ws.At("floattotal", i)} })},
		More:    s.More(i, "αᵢᵀ = αᵢ₋₁ᵀ Mᵢ"),
	}
}

// holds reports whether plain float64 gets Z right.
func (s *stability) holds() bool { return crf.Float(s.plain.Get().Sums[s.N]).Near(s.Posterior.Z, 1e-9) }

// sayFloat says how plain float64 is faring at position i.
func (s *stability) sayFloat(i int, v lesson.View) say.Text {
	pass, truth := s.plain.Get(), ws.At("total", i)
	switch sum := pass.Sums[i-1]; {
	case math.IsInf(sum, 1):
		return say.T("At {1} float64 overflows: the sum should be {2}, but becomes inf. No later step can bring it back, and a probability, inf / inf, is not a number.",
			"到{1}，float64 上溢了：和本应是 {2}，却变成了 inf。此后再也无法恢复，而概率 inf / inf 不是一个数。", s.Position(i), v.Val(truth))
	case sum == 0:
		return say.T("At {1} float64 vanishes: the sum should be {2}, but becomes 0. It stays 0 from here on, with no warning, as if no path were possible.",
			"到{1}，float64 下溢了：和本应是 {2}，却变成了 0。此后它一直是 0，没有任何警告，就好像不存在可能的路径。", s.Position(i), v.Val(truth))
	case pass.Fades > 0 && pass.Fades <= i:
		return say.T("At {1} the sum fell below 2.2e-308, where float64 starts to drop digits. By now it has {2} for {3}.",
			"从{1} 起，和已小于 2.2e-308，float64 开始丢失有效数字。到这里，它把 {3} 算成了 {2}。", s.Position(pass.Fades), v.Val(ws.At("floattotal", i)), v.Val(truth))
	case !crf.Float(sum).Near(s.Sheet.Number(truth), 1e-9):
		return say.T("At {1} float64 has {2} for {3}: it has lost a path that was once too light for it.", "在{1}，float64 把 {3} 算成了 {2}：有一条路径曾经小得无法表示，被它丢掉了。",
			s.Position(i), v.Val(ws.At("floattotal", i)), v.Val(truth))
	case pass.Overflows == i+1:
		return say.T("At {1} the sum has reached {2}. float64 is still right, but its largest number is 1.8e+308.", "到{1}，和已达到 {2}。float64 仍然正确，但它能表示的最大的数是 1.8e+308。", s.Position(i), v.Val(truth))
	}
	return say.T("At {1} the sum is {2}, and float64 is still right.", "在{1}，和为 {2}，float64 仍然正确。", s.Position(i), v.Val(truth))
}

// sayForecast says where a longer chain of the same sort would break.
func (s *stability) sayForecast() say.Text {
	const farthest = 1e7
	pace := s.Posterior.Z.Log() / float64(s.N)
	switch {
	case pace > logLargest/farthest:
		return say.T("But at this pace it would overflow near position {1}. The built-in \"overflow\" is long enough to see that.",
			"但照这个速度，到位置 {1} 左右就会上溢。内置例子 overflow 足够长，可以亲眼看到。", say.N(int(math.Ceil(logLargest/pace))))
	case pace < logSmallest/farthest:
		return say.T("But at this pace it would vanish near position {1}. The built-in \"underflow\" is long enough to see that.",
			"但照这个速度，到位置 {1} 左右就会下溢为 0。内置例子 underflow 足够长，可以亲眼看到。", say.N(int(math.Ceil(logSmallest/pace))))
	}
	return say.T("These weights keep Z near 1. The built-ins \"overflow\" and \"underflow\" show chains that break.", "这些权重使 Z 保持在 1 附近。内置例子 overflow 和 underflow 展示了出问题的情形。")
}

// likeliestFirst returns a family's cells at position i, starting from the label with the largest α, and the one in focus.
func (s *stability) likeliestFirst(name string, i int, v lesson.View) (ws.Cells, int) {
	first := 0
	for y := range s.M {
		if s.Posterior.Alpha.At(i, y).Cmp(s.Posterior.Alpha.At(i, first)) > 0 {
			first = y
		}
	}
	return ws.Cells{N: s.M, At: func(k int) ws.ID { return s.Node(name, i, (first+k)%s.M) }}, (first + v.Among(s.M)) % s.M
}

func (s *stability) rescaling(v lesson.View) lesson.Step {
	i := s.breaks()
	cells, y := s.likeliestFirst("scaled", i, v)
	says := say.T("One cure is to rescale: after each step, divide the column by its sum, here {1}, and note that sum. The column always adds up to 1, and ln Z is the sum of the scales' logs.",
		"一种办法是缩放：每走一步，就把整列除以它的和（这里是 {1}），并记下这个和。这样每列之和总是 1，而 ln Z 就是各个和的对数之和。", v.Val(ws.At("scale", i)))
	if !s.divides(i) {
		says = say.T("One cure is to rescale: after each step, divide the column by its sum. But here even a single step leaves the range, so that fails too.",
			"一种办法是缩放：每走一步，就把整列除以它的和。但这里仅仅一步就超出了范围，所以缩放也无济于事。")
	}
	head := []say.Text{say.T("α({1}) in float64", "float64 中的 α({1})", s.Name(y)), say.T("grown({1})", "grown({1})", s.Name(y)), say.S("scale"), say.T("scaled({1})", "scaled({1})", s.Name(y))}
	return lesson.Step{
		Title: say.T("rescaling · {1}", "缩放 · {1}", s.PositionTitle(i)), Cells: cells, Says: says,
		Figures: []lesson.Figure{s.rows(i, head, func(i int) []ws.ID {
			return []ws.ID{s.Node("float", i, y), s.Node("grown", i, y), ws.At("scale", i), s.Node("scaled", i, y)}
		})},
		More: s.More(i, "grownᵢᵀ = scaledᵢ₋₁ᵀ Mᵢ", "scaledᵢ = grownᵢ / scaleᵢ", "ln Z = Σᵢ ln scaleᵢ"),
	}
}

func (s *stability) logSumExp(v lesson.View) lesson.Step {
	i := s.breaks()
	cells, b := s.likeliestFirst(chain.ScoresByName.Alpha, i, v)
	head := []say.Text{say.T("α({1}) in float64", "float64 中的 α({1})", s.Name(b)), say.T("ln α({1})", "ln α({1})", s.Name(b))}
	step := lesson.Step{
		Title: say.T("log-sum-exp · {1}", "log-sum-exp · {1}", s.PositionTitle(i)), Cells: cells, Unasked: true,
		Figures: []lesson.Figure{s.rows(i, head, func(i int) []ws.ID { return []ws.ID{s.Node("float", i, b), s.Node(chain.ScoresByName.Alpha, i, b)} })},
		More:    s.More(i, "ln Σ exp(tₐ) = max t + ln Σ exp(tₐ − max t)"),
		Says: say.T("The other cure keeps ln α, which grows only in step with the length. To add weights, take out the largest term first: every exp is then at most 1, and one of them is exactly 1.",
			"另一种办法是保存 ln α，它只随长度线性变化。求和时先提出最大的一项：这样每个 exp 都不超过 1，而且其中一个恰好是 1。"),
	}
	term := func(a int) ws.Expr {
		return ws.Apply(ws.OpSum, ws.Ref(s.Node(chain.ScoresByName.Alpha, i-1, a), ws.Previous), ws.Ref(s.Step("W", i, a, b), ws.Edge))
	}
	if i > 1 && !s.Posterior.Alpha.At(i, b).IsZero() {
		value := func(e ws.Expr) ws.Expr { return ws.Expr{Op: ws.OpConst, Value: ws.Eval(e, s.Sheet.Value)} }
		largest := value(ws.Over(ws.OpMax, s.M, term))
		step.Via = ws.Apply(ws.OpSum, largest, ws.Apply(ws.OpLn, ws.Over(ws.OpSum, s.M, func(a int) ws.Expr {
			return ws.Apply(ws.OpExp, ws.Apply(ws.OpDifference, value(term(a)), largest))
		})))
	}
	return step
}

func (s *stability) summary(lesson.View) lesson.Step {
	logZ := s.Posterior.Z.Log()
	methods := []struct {
		name  say.Text
		pass  *crf.Float64Pass
		entry lesson.Entry
	}{
		{say.T("plain float64", "直接用 float64"), s.plain.Get(), lesson.Entry{Expr: ws.Apply(ws.OpLn, ws.Ref(ws.Named("floatZ"), ws.NoRole))}},
		{say.T("rescaling", "缩放"), s.scaled.Get(), lesson.Value(ws.Named("scaledlogZ"))},
		{say.S("log-sum-exp"), &crf.Float64Pass{LogZ: logZ}, lesson.Value(ws.Named("logZ"))},
	}
	table := lesson.Table{
		Head: []say.Text{say.T("method", "方法"), say.S("ln Z"), {}}, Rows: len(methods),
		At: func(row int) []lesson.Entry {
			m, fate := methods[row], say.T("✗ loses digits", "✗ 丢失有效数字")
			switch {
			case math.Abs(m.pass.LogZ-logZ) <= 1e-9*max(1, math.Abs(logZ)):
				fate = say.T("✓ right", "✓ 正确")
			case m.pass.Overflows > 0:
				fate = say.T("✗ overflows at position {1}", "✗ 在位置 {1} 上溢", say.N(min(m.pass.Overflows, s.N)))
			case m.pass.Vanishes > 0:
				fate = say.T("✗ vanishes at position {1}", "✗ 在位置 {1} 下溢为 0", say.N(min(m.pass.Vanishes, s.N)))
			}
			return []lesson.Entry{{Text: m.name}, m.entry, {Text: fate}}
		},
	}
	return lesson.Step{
		Title: say.T("ln Z three ways", "三种方法求 ln Z"), Cells: ws.Listed(ws.Named("scaledlogZ"), ws.Named("floatZ")), Unasked: true,
		Figures: []lesson.Figure{table}, More: s.More(0, "ln Z = Σᵢ ln scaleᵢ"),
		Says: say.T("Rescaling is fast, but fails if a single step leaves the range. Log-sum-exp is safe for any scores, at the cost of an exp for every term; neural CRF layers use it.",
			"缩放很快，但只要有一步超出范围就会失败。log-sum-exp 对任何得分都安全，代价是每一项都要算一次 exp；神经网络的 CRF 层用的就是它。"),
	}
}
