package hmm

import (
	"strings"
	"sync"

	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// crfScope is where the equivalent CRF's cells are: Z@crf.
const crfScope = "crf"

// mostFeatures is the most entries that a model may have and still be written out as a CRF.
const mostFeatures = 100_000

// rewriting is the HMM beside the CRF whose weights are the logarithms of its entries.
type rewriting struct {
	*HMM
	crf func() *chain.Chain
}

// featureName names the feature that stands for an entry of the HMM: a:1:2.
func featureName(entry ws.ID) string {
	return strings.ToLower(entry.Name) + ":" + strings.ReplaceAll(entry.Args, ",", ":")
}

// asCRF builds the CRF. It has the paths of the HMM, which has been built, so it cannot fail.
func (h *HMM) asCRF() *chain.Chain {
	model, _ := h.Params.CRF(h.Alphabet.All)
	for k := range model.Features {
		model.Features[k].Name = featureName(h.Entries.At(k))
	}
	c, _ := chain.FromFeatures(h.File, h.Labels, h.Words, h.N, model.Features)
	c.Amend("w", func(w *ws.Untyped) {
		w.Derive = func(id ws.ID) ws.Expr {
			return factor(chain.Scores, h.Entries.At(c.Features.Of(id)).In(ws.Outer), ws.Feature)
		}
	})
	c.Sheet.Condition = say.T("in the equivalent CRF", "在等价的 CRF 中")
	return c
}

// crfLesson rewrites the HMM as a CRF and shows that P(y|x) is unchanged. A model too large for that has no such lesson.
func (h *HMM) crfLesson() []lesson.Lesson {
	if h.Entries.N > mostFeatures {
		return nil
	}
	r := rewriting{h, sync.OnceValue(h.asCRF)}
	h.Sheet.AddScope(crfScope, func() *ws.Sheet { return r.crf().Sheet })
	h.Model.Warm = append(h.Model.Warm, func() {
		for _, path := range h.Ranking() {
			h.Sheet.Value(r.onPath("P", path))
			h.Sheet.Value(r.onPath("score", path))
		}
	})
	var runs []lesson.Run
	for _, step := range []func(lesson.View) lesson.Step{r.weights, r.score, r.normaliser, r.comparison} {
		runs = append(runs, lesson.Once(step).Within(crfScope))
	}
	return []lesson.Lesson{{Name: "crf", Title: say.T("As a CRF", "化为 CRF"), Runs: runs}}
}

func (r rewriting) onPath(name string, path []int) ws.ID {
	return r.crf().OnPath(name, path).In(crfScope)
}

func (r rewriting) weights(v lesson.View) lesson.Step {
	features := r.crf().Features
	weight := func(k int) ws.ID { return features.Cell("w", k).In(crfScope) }
	return lesson.Step{
		Title: say.T("probabilities become weights", "概率变成权值"), Cells: ws.Cells{N: r.Entries.N, At: weight}, More: r.More(0),
		Figures: []lesson.Figure{lesson.Table{
			Head: []say.Text{say.S("HMM"), say.T("probability", "概率"), say.T("a feature that fires on", "特征取 1 的条件"), say.T("weight = ln", "权值 = ln")},
			Rows: r.Entries.N, Row: v.Among(r.Entries.N),
			At: func(k int) []lesson.Entry {
				return []lesson.Entry{{Text: v.Name(r.Entries.At(k))}, lesson.Value(r.Entries.At(k)), {Text: features.Describe(k)}, lesson.Value(weight(k))}
			},
		}},
		Says: say.T("Give each of the {1} probabilities a feature that fires where the HMM would use it, and its logarithm for a weight. π and A become transition features, B state features, and a 0 becomes -inf.",
			"为这 {1} 个概率各设一个特征：HMM 用到这个概率的地方，特征就取 1，权值取它的对数。π 和 A 变成转移特征，B 变成状态特征，概率 0 变成 -inf。", say.N(r.Entries.N)),
	}
}

// sideBySide sets cells of the HMM against those of the CRF.
func sideBySide(v lesson.View, pairs ...[2]ws.ID) lesson.Table {
	return lesson.Table{Head: []say.Text{say.S("HMM"), {}, say.S("CRF"), {}}, Rows: len(pairs), Row: len(pairs) - 1, At: func(k int) []lesson.Entry {
		return abreast(v, pairs[k][0], pairs[k][1])
	}}
}

func abreast(v lesson.View, own, other ws.ID) []lesson.Entry {
	return []lesson.Entry{{Text: v.Name(own)}, lesson.Value(own), {Text: v.Name(other)}, lesson.Value(other)}
}

func (r rewriting) weightsOfChosen() [2]ws.ID {
	return [2]ws.ID{r.OnPath("unnorm", r.Chosen()), r.onPath("unnorm", r.Chosen())}
}

// weightOf returns the CRF's weight for one of the factors of P(O,I|λ).
func (r rewriting) weightOf(factor ws.Expr) ws.Expr {
	entry := factor.Ref
	if entry.Name == "emit" {
		entry = r.Sheet.Derive(entry).Ref
	}
	return ws.Ref(ws.Named("w", featureName(entry)).In(crfScope), ws.Feature)
}

func (r rewriting) score(v lesson.View) lesson.Step {
	score, weights, product := r.onPath("score", r.Chosen()), r.weightsOfChosen(), r.joint(r.Chosen())
	sum := product.Rewrite(r.weightOf)
	sum.Op = ws.OpSum
	return lesson.Step{
		Title: say.T("a path's score", "路径的得分"), Cells: ws.Listed(score), Via: sum, Knob: ws.Named("y"), More: r.More(0, "exp( w·F(y,x) ) = P(O,I|λ)"),
		Figures: []lesson.Figure{lesson.Table{
			Head: []say.Text{say.T("the HMM multiplies", "HMM 相乘"), {}, say.T("the CRF adds", "CRF 相加"), {}}, Rows: product.N,
			At: func(k int) []lesson.Entry { return abreast(v, product.Arg(k).Ref, sum.Arg(k).Ref) }, Foot: abreast(v, weights[0], score),
		}},
		Says: say.T("Adding logarithms is multiplying. So this path scores {1}, and its unnormalised probability, exp({1}) = {2}, is P(O,I|λ).",
			"对数相加就是概率相乘。所以这条路径得分 {1}，它的非规范化概率 exp({1}) = {2} 正是 P(O,I|λ)。", v.Val(score), v.Val(weights[1])),
	}
}

func (r rewriting) normaliser(v lesson.View) lesson.Step {
	z := ws.Named("Z")
	return lesson.Step{
		Title: say.T("the normaliser", "规范化因子"), Cells: ws.Listed(z.In(crfScope)),
		Figures: []lesson.Figure{sideBySide(v, r.weightsOfChosen(), [2]ws.ID{z, z.In(crfScope)})}, More: r.More(0, "Z(x) = Σ exp( w·F(y,x) ) = P(O|λ)"),
		Says: say.T("Every path weighs the same in both, so the sums agree too: the CRF's normaliser Z(x) is P(O|λ), {1}. Its forward algorithm is the HMM's, with aᵢⱼ bⱼ(oₜ) gathered into one matrix Mₜ.",
			"每条路径在两个模型中的权重都相同，总和自然也相同：CRF 的规范化因子 Z(x) 就是 P(O|λ) = {1}。它的前向算法也就是 HMM 的前向算法，只是把 aᵢⱼ bⱼ(oₜ) 合成了一个矩阵 Mₜ。", v.Val(z.In(crfScope))),
	}
}

func (r rewriting) comparison(lesson.View) lesson.Step {
	table, paths := r.ranking(true), r.Ranking()
	row := table.At
	table.Head = []say.Text{{}, say.T("path", "路径"), say.S("HMM: P(I|O,λ)"), say.S("CRF: P(y|x)")}
	table.At = func(k int) []lesson.Entry {
		entries := row(k)
		return []lesson.Entry{entries[0], entries[1], entries[3], lesson.Value(r.onPath("P", paths[k])), entries[4]}
	}
	return lesson.Step{
		Title: say.T("the same P(y|x)", "同一个 P(y|x)"), Cells: ws.Listed(r.onPath("P", r.Chosen())), Knob: ws.Named("y"),
		Figures: []lesson.Figure{table}, More: r.More(0),
		Says: say.T("Given the observations, the two models agree on every path: an HMM is a CRF with special weights. A CRF is free to take any weights, and features that read all of x. In return it no longer says how likely x is.",
			"给定观测后，两个模型对每条路径给出的概率都相同：HMM 就是权值特殊的 CRF。CRF 的权值可以任意取，特征可以看整个 x；代价是它不再给出 x 本身的概率。"),
	}
}
