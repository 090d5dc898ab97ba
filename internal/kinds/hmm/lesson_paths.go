package hmm

import (
	"math"
	"slices"
	"sync"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

const jointRule = "P(O,I|λ) = π(i₁) b(i₁,o₁) × a(i₁,i₂) b(i₂,o₂) × a(i₂,i₃) b(i₃,o₃) × …"

// pathsLesson is the book's direct computation: one path's probability, then the sum over all of them, and what that costs.
func (h *HMM) pathsLesson() lesson.Lesson {
	running := sync.OnceValue(h.RunningTotals)
	h.Model.Warm = append(h.Model.Warm, func() { running() }, func() { h.Sheet.Value(ws.Named("y")) })
	return lesson.Lesson{Name: "paths", Title: say.T("Paths", "路径"), Runs: []lesson.Run{
		{First: 1, Last: h.LastStep(), Step: func(t int, v lesson.View) lesson.Step { return h.pathStep(t, running()[t], v) }},
		lesson.Once(h.jointStep), lesson.Once(h.enumeration).Quoted(), lesson.Once(h.cost), lesson.Once(h.conditional),
	}}
}

func (h *HMM) pathStep(t int, score float64, v lesson.View) lesson.Step {
	path := h.Chosen()
	i, j := crf.LabelAt(path, t-1), crf.LabelAt(path, t)
	step := lesson.Step{
		Title: h.PositionTitle(t), Cells: ws.Listed(h.Step("M", t, i, j)), Knob: ws.At("y", min(t, h.N)),
		Figures: []lesson.Figure{h.PathTrellis(t)}, More: h.More(t, jointRule),
	}
	switch {
	case t > h.N:
		step.Says = say.T("Last, the sequence must end after state {1}.", "最后，序列还要在状态 {1} 之后结束。", h.Name(i))
	case t == 1:
		step.Says = say.T("Suppose the states were I = {1}. Then the chain had to start in state {2}, and that state had to show {3}.",
			"假设状态序列是 I = {1}。那么链必须从状态 {2} 开始，而且这个状态要产生观测 {3}。", v.Val(ws.Named("y")), h.Name(j), h.symbol(h.O[0]))
	default:
		step.Says = say.T("Next the chain had to move from state {1} to state {2}, which had to show {3}.",
			"接着，链必须从状态 {1} 转移到状态 {2}，而且状态 {2} 要产生观测 {3}。", h.Name(i), h.Name(j), h.symbol(h.O[t-1]))
	}
	if t <= h.N {
		step.Figures = append(step.Figures, h.ingredients(t, max(i, 0), j))
	}
	step.Says = say.Sentences(step.Says, say.T("Call this step's probability {2}; the product so far is {1}.", "这一步的概率记作 {2}，至此乘积为 {1}。",
		v.Show(ws.Number{Wide: crf.Exp(score)}), v.Name(ws.At("M", t))))
	return step
}

func (h *HMM) jointStep(v lesson.View) lesson.Step {
	joint := h.OnPath("unnorm", h.Chosen())
	return lesson.Step{
		Title: say.T("joint probability", "联合概率"), Cells: ws.Listed(joint), Knob: ws.Named("y"),
		Figures: []lesson.Figure{h.PathTrellis(h.N), h.Lambda(0, 0, h.O[0])}, More: []lesson.Figure{lesson.Rule{jointRule}},
		Says: say.T("The moves multiply to P(I|λ) and the observations to P(O|I,λ). Together they give {1}, the probability that the model takes this very path and shows O.",
			"各转移概率相乘得 P(I|λ)，各观测概率相乘得 P(O|I,λ)。两者之积 {1} 就是模型恰好走这条路径、并且产生 O 的概率。", v.Val(joint)),
	}
}

// ranking lists the paths, best first, under the book's headings.
func (h *HMM) ranking(conditional bool) lesson.Table {
	table := h.RankingTable(conditional)
	copy(table.Head[1:], []say.Text{say.S("I"), say.S("P(O,I|λ)"), say.S("P(I|O,λ)")})
	return table
}

func (h *HMM) enumeration(v lesson.View) lesson.Step {
	step := h.AllPaths(v)
	step.Title, step.Figures, step.More = say.T("direct computation", "直接计算法"), []lesson.Figure{h.ranking(false)}, h.More(0, "P(O|λ) = Σ P(O,I|λ)")
	step.Says = say.T("Any of the {1} paths might have shown O, so P(O|λ) is the sum over them all.", "全部 {1} 条路径都可能产生 O，所以 P(O|λ) 是它们的联合概率之和。", h.PathCount(h.N))
	if count, few := h.FewPaths(h.N, math.MaxInt32); step.Via.Op == ws.OpGiven {
		step.Says = say.Sentences(step.Says, say.T("They are too many to list; the forward algorithm finds the same sum.", "路径多得列不完，前向算法能求出同样的和。"))
	} else if few && step.Via.N < count {
		step.Says = say.Sentences(step.Says, say.T("The {1} not listed have probability 0.", "未列出的 {1} 条概率为 0。", say.N(count-step.Via.N)))
	}
	return step
}

// multiplications returns what the direct computation and the forward algorithm take for a length, not counting an end.
func (h *HMM) multiplications(length int) (direct, forward ws.Number) {
	t, n := float64(length), float64(h.M)
	paths := crf.Float(math.Pow(n, t))
	if !paths.IsFinite() {
		paths = crf.Exp(t * math.Log(n))
	}
	return ws.Number{Wide: paths.Mul(crf.Float(2*t - 1))}, ws.Float(n + (t-1)*n*(n+1))
}

func (h *HMM) cost(v lesson.View) lesson.Step {
	lengths := slices.Compact(slices.Sorted(slices.Values([]int{3, 10, 30, 100, 1000, h.N})))
	own := slices.Index(lengths, h.N)
	direct, forward := h.multiplications(h.N)
	return lesson.Step{
		Title: say.T("the cost", "计算量"), More: h.More(0),
		Figures: []lesson.Figure{lesson.Table{
			Title: say.T("Multiplications with N = {1} states", "N = {1} 个状态时的乘法次数", say.N(h.M)),
			Head:  []say.Text{say.S("T"), say.T("direct: (2T−1) Nᵀ", "直接计算：(2T−1) Nᵀ"), say.T("forward: N + (T−1) N (N+1)", "前向算法：N + (T−1) N (N+1)")},
			Rows:  len(lengths), Row: own,
			At: func(row int) []lesson.Entry {
				direct, forward := h.multiplications(lengths[row])
				entries := []lesson.Entry{{Text: say.N(lengths[row])}, {Text: v.Show(direct)}, {Text: v.Show(forward)}}
				for k := 0; k < len(entries) && row == own; k++ {
					entries[k].Tone = lesson.Lit
				}
				return entries
			},
		}},
		Says: say.T("Here the direct way takes {1} multiplications, and each further observation multiplies the paths by {2}: it is O(TNᵀ). Paths share their beginnings, so the forward algorithm works each out once, and takes {3}: it is O(N²T).",
			"在这里直接计算要做 {1} 次乘法，而且每多一个观测，路径数就乘以 {2}，计算量是 O(TNᵀ) 阶的。许多路径的开头相同，前向算法对每个开头只算一次，只要 {3} 次，是 O(N²T) 阶的。",
			v.Show(direct), say.N(h.M), v.Show(forward)),
	}
}

func (h *HMM) conditional(v lesson.View) lesson.Step {
	p := h.OnPath("P", h.Chosen())
	return lesson.Step{
		Title: say.T("given O", "条件概率"), Cells: ws.Listed(p), Knob: ws.Named("y"),
		Figures: []lesson.Figure{h.ranking(true)}, More: h.More(0, "P(I|O,λ) = P(O,I|λ) / P(O|λ)"),
		Says: say.T("O did happen, so each path's share of P(O|λ) is the probability that it was the one: {1} for {2}. All paths are divided alike, so their order stays the same.",
			"O 已经出现，所以一条路径在 P(O|λ) 中所占的比例，就是它正是真实路径的概率：{2} 的概率是 {1}。各路径除以同一个数，次序不变。", v.Val(p), v.Val(ws.Named("y"))),
	}
}
