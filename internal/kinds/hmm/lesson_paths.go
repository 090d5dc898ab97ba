package hmm

import (
	"math"
	"slices"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

var jointRule = lesson.Rule{"P(O,I|λ) = π(i₁) b(i₁,o₁) × a(i₁,i₂) b(i₂,o₂) × a(i₂,i₃) b(i₃,o₃) × …"}

// pathsLesson is the book's direct computation: one path's probability, then the sum over all of them, and what that costs.
func (h *HMM) pathsLesson() lesson.Lesson {
	h.Warm(func() { h.Sheet.Value(h.ChosenPath.Whole()) })
	return lesson.Lesson{Name: "paths", Title: say.T("Paths", "路径"), Runs: []lesson.Run{
		h.AlongChosen(h.glossPathStep),
		lesson.Once(h.jointStep),
		lesson.Once(h.enumerationStep).Quoted(),
		lesson.Once(h.costStep),
		lesson.Once(h.conditionalStep),
	}}
}

func (h *HMM) glossPathStep(s chain.Step, score float64, v lesson.View) chain.Gloss {
	soFar := say.T("Call this step's probability {2}; the product so far is {1}.",
		"这一步的概率记作 {2}，至此乘积为 {1}。", v.Show(ws.Number{Wide: crf.Exp(score)}), v.Name(h.StepWeight.Whole(s.I)))
	gloss := chain.Gloss{Says: say.Sentences(h.sayWhatHappened(s, v), soFar), Rule: jointRule}
	if s.I <= h.N {
		gloss.Figures = []lesson.Figure{h.ingredients(s.I, s.A, s.B)}
	}
	return gloss
}

func (h *HMM) sayWhatHappened(s chain.Step, v lesson.View) say.Text {
	switch {
	case s.I > h.N:
		return say.T("Last, the sequence must end after state {1}.", "最后，序列还要在状态 {1} 之后结束。", h.Name(s.A))
	case s.I == 1:
		return say.T(
			"Suppose the states were I = {1}. Then the chain had to start in state {2}, and that state had to show {3}.",
			"假设状态序列是 I = {1}。那么链必须从状态 {2} 开始，而且这个状态要产生观测 {3}。",
			v.Val(h.ChosenPath.Whole()), h.Name(s.B), h.seen(1))
	}
	return say.T("Next the chain had to move from state {1} to state {2}, which had to show {3}.",
		"接着，链必须从状态 {1} 转移到状态 {2}，而且状态 {2} 要产生观测 {3}。", h.Name(s.A), h.Name(s.B), h.seen(s.I))
}

func (h *HMM) jointStep(v lesson.View) lesson.Step {
	joint := h.PathWeight.At(h.Chosen())
	return lesson.Step{
		Title: say.T("joint probability", "联合概率"), Cells: ws.Listed(joint), Knob: h.ChosenPath.Whole(),
		Figures: []lesson.Figure{h.PathTrellis(h.N), h.Lambda(0, 0, h.O[0])}, More: []lesson.Figure{jointRule},
		Says: say.T(
			"The moves multiply to P(I|λ) and the observations to P(O|I,λ). "+
				"Together they give {1}, the probability that the model takes this very path and shows O.",
			"各转移概率相乘得 P(I|λ)，各观测概率相乘得 P(O|I,λ)。两者之积 {1} 就是模型恰好走这条路径、并且产生 O 的概率。",
			v.Val(joint)),
	}
}

func (h *HMM) enumerationStep(lesson.View) lesson.Step {
	sum, impossible := h.SumOfPaths()
	return lesson.Step{
		Title: say.T("direct computation", "直接计算法"), Cells: ws.Listed(h.Z), Via: sum, Knob: h.ChosenPath.Whole(),
		Figures: []lesson.Figure{h.RankingTable(false)}, More: h.More(0, "P(O|λ) = Σ P(O,I|λ)"),
		Says: h.sayEnumeration(sum.Op != ws.OpGiven, impossible),
	}
}

func (h *HMM) sayEnumeration(listed bool, impossible int) say.Text {
	var unlisted say.Text
	switch {
	case !listed:
		unlisted = say.T("They are too many to list; the forward algorithm finds the same sum.", "路径多得列不完，前向算法能求出同样的和。")
	case impossible > 0:
		unlisted = say.T("The {1} not listed have probability 0.", "未列出的 {1} 条概率为 0。", say.N(impossible))
	}
	sum := say.T("Any of the {1} paths might have shown O, so P(O|λ) is the sum over them all.",
		"全部 {1} 条路径都可能产生 O，所以 P(O|λ) 是它们的联合概率之和。", h.PathCount(h.N))
	return say.Sentences(sum, unlisted)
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

func (h *HMM) costStep(v lesson.View) lesson.Step {
	direct, forward := h.multiplications(h.N)
	return lesson.Step{
		Title: say.T("the cost", "计算量"), Figures: []lesson.Figure{h.costTable(v)}, More: h.More(0),
		Says: say.T(
			"Here the direct way takes {1} multiplications, and each further observation multiplies the paths by {2}: it is O(TNᵀ). "+
				"Paths share their beginnings, so the forward algorithm works each out once, and takes {3}: it is O(N²T).",
			"在这里直接计算要做 {1} 次乘法，而且每多一个观测，路径数就乘以 {2}，计算量是 O(TNᵀ) 阶的。"+
				"许多路径的开头相同，前向算法对每个开头只算一次，只要 {3} 次，是 O(N²T) 阶的。",
			v.Show(direct), say.N(h.M), v.Show(forward)),
	}
}

// costTable sets the two ways' multiplications side by side for some lengths, with the model's own lit.
func (h *HMM) costTable(v lesson.View) lesson.Table {
	lengths := slices.Compact(slices.Sorted(slices.Values([]int{3, 10, 30, 100, 1000, h.N})))
	return lesson.Table{
		Title: say.T("Multiplications with N = {1} states", "N = {1} 个状态时的乘法次数", say.N(h.M)),
		Head: []say.Text{
			say.S("T"),
			say.T("direct: (2T−1) Nᵀ", "直接计算：(2T−1) Nᵀ"),
			say.T("forward: N + (T−1) N (N+1)", "前向算法：N + (T−1) N (N+1)"),
		},
		Rows: len(lengths), Row: slices.Index(lengths, h.N),
		At: func(row int) []lesson.Entry {
			direct, forward := h.multiplications(lengths[row])
			tone := lesson.Normal
			if lengths[row] == h.N {
				tone = lesson.Lit
			}
			return []lesson.Entry{
				{Text: say.N(lengths[row]), Tone: tone}, {Text: v.Show(direct), Tone: tone}, {Text: v.Show(forward), Tone: tone},
			}
		},
	}
}

func (h *HMM) conditionalStep(v lesson.View) lesson.Step {
	p := h.PathP.At(h.Chosen())
	return lesson.Step{
		Title: say.T("given O", "条件概率"), Cells: ws.Listed(p), Twins: h.PathP, Knob: h.ChosenPath.Whole(),
		Figures: []lesson.Figure{h.RankingTable(true)}, More: h.More(0, "P(I|O,λ) = P(O,I|λ) / P(O|λ)"),
		Says: say.T(
			"O did happen, so each path's share of P(O|λ) is the probability that it was the one: {1} for {2}. "+
				"All paths are divided alike, so their order stays the same.",
			"O 已经出现，所以一条路径在 P(O|λ) 中所占的比例，就是它正是真实路径的概率：{2} 的概率是 {1}。各路径除以同一个数，次序不变。",
			v.Val(p), v.Val(h.ChosenPath.Whole())),
	}
}
