package corpora

import (
	"fmt"
	"slices"
	"strconv"

	"crfx/crf/corpus"
	"crfx/crf/train"
	"crfx/internal/say"
)

// grouped writes a count with commas between thousands.
func grouped(n int) say.Text {
	digits := strconv.Itoa(n)
	for k := len(digits) - 3; k > 0; k -= 3 {
		digits = digits[:k] + "," + digits[k:]
	}
	return say.S(digits)
}

// counted is say.Count for numbers that may be large.
func counted(n int, one, many, zh string) say.Text {
	if n == 1 {
		many = one
	}
	return say.T("{1} "+many, "{1} "+zh, grouped(n))
}

func percent(share float64) say.Text { return say.S(fmt.Sprintf("%.2f%%", 100*share)) }

func lossText(loss float64) say.Text {
	if loss < 1 || loss > 1e12 {
		return say.S(strconv.FormatFloat(loss, 'g', 5, 64))
	}
	return say.S(strconv.FormatFloat(loss, 'f', 4, 64))
}

// describe says how a corpus was read and what will be learned from it.
func describe(path string, sentences []corpus.Sentence, model *corpus.Model) []say.Text {
	format := map[corpus.Format]say.Text{
		corpus.Columns: say.T("columns", "按列书写"), corpus.CoNLLU: say.S("CoNLL-U"),
		corpus.Segmented: say.T("segmented text", "分好词的文本"), corpus.Slashed: say.T("word/LABEL", "词/标记"),
	}[model.Format]
	attributes, weights := model.Size()
	notes := []say.Text{
		say.T("{1} ({2}): {3}, {4}, {5}.", "{1}（{2}）：{3}，{4}，{5}。", say.S(path), format, counted(len(sentences), "sentence", "sentences", "个句子"),
			counted(corpus.Tokens(sentences), "token", "tokens", "个词元"), counted(len(model.Labels), "label", "labels", "种标记")),
		say.T("Templates: {1}. Attributes: {2}. Weights: {3}.", "模板 {1} 个，属性 {2} 个，权值 {3} 个。", grouped(len(model.Templates)), grouped(attributes), grouped(weights)),
	}
	scheme := say.S(string(model.Scheme))
	if slip := slices.IndexFunc(sentences, model.Scheme.BrokenBy); slip >= 0 {
		notes = append(notes, say.T("The labels obey {1} bar a few slips (near line {2}); every tagging will.",
			"除少数句子外（见第 {2} 行开始的句子），语料的标记符合 {1} 规则。标注结果都会遵守。", scheme, say.N(sentences[slip].Line)))
	} else if model.Scheme != corpus.NoScheme {
		notes = append(notes, say.T("The labels obey {1}, and so will every tagging.", "语料的标记符合 {1} 规则，标注结果也会遵守。", scheme))
	}
	return notes
}

// Line returns the update as a line of a log.
func (p Progress) Line() say.Text {
	parts := []say.Text{say.S(fmt.Sprintf("%s %d", p.Method, p.Update)), say.T("loss {1}", "损失 {1}", lossText(p.Loss))}
	if p.Warming {
		parts[0] = say.T("warm-up {1}", "预热 {1}", say.N(p.Update))
	}
	if p.Method.IsPerceptron() {
		if parts = parts[:1]; p.Update > 0 {
			parts = append(parts, say.T("wrong sentences {1}", "错句 {1}", say.N(p.Wrong)))
		}
	}
	if p.HasDev {
		parts = append(parts, say.T("training {1}  held-out {2}", "训练集 {1}  验证集 {2}", percent(p.Training), percent(p.HeldOut)))
	}
	return say.Join(say.S("  "), append(parts, say.S(fmt.Sprintf("%.1f s", p.Elapsed.Seconds())))...)
}

// ending says why a run ended, and which update's weights were kept.
func (s *session) ending(result train.Result, kept Progress, patience int) []say.Text {
	updates := counted(result.Iteration, "update", "updates", "次更新")
	why := say.T("Stopped at the limit of {1}.", "已达到 {1}的上限。", updates)
	switch result.Outcome {
	case train.Converged:
		why = say.T("Converged after {1}.", "经过 {1}后收敛。", updates)
	case train.Stopped:
		if why = say.T("Interrupted after {1}.", "经过 {1}后被中断。", updates); result.Iteration == 0 {
			why = say.T("Interrupted during the warm-up.", "在预热阶段被中断。")
		}
		if s.ctx.Err() == nil {
			why = say.T("Stopped early after {1}: the last {2} brought no better held-out accuracy.", "经过 {1}后提前停止：最近 {2} 次都没有提高验证集的准确率。", updates, say.N(patience))
		}
	case train.Diverged:
		why = say.T("Diverged after {1}: the step is too large. Give a smaller --step, or none.", "经过 {1}后发散：步长太大。请调小 --step，或者不写。", updates)
	case train.Stalled, train.SingularHessian:
		why = say.T("Stopped after {1}: no step lowers the loss any further.", "经过 {1}后停止：已找不到能降低损失的步长。", updates)
	case train.Separable:
		why = say.T("Stopped after {1}. Without a penalty these weights have no best value and would grow for ever; give --l2.",
			"经过 {1}后停止。没有正则化时，这些权值没有最优值，会无限增大；请加上 --l2。", updates)
	}
	state := say.T("The loss is {1}.", "损失为 {1}。", lossText(kept.Loss))
	if kept.Method.IsPerceptron() {
		state = say.T("That pass got {1} wrong.", "那一遍标错了 {1}。", counted(kept.Wrong, "sentence", "sentences", "个句子"))
	}
	if kept.Update == result.Iteration {
		return []say.Text{say.Sentences(why, state)}
	}
	return []say.Text{why, say.Sentences(say.T("Kept the best, update {1}.", "保留了最好的第 {1} 次更新。", say.N(kept.Update)), state)}
}

func (s *session) heldOutScore() say.Text {
	score := s.model.Evaluate(s.dev)
	if !score.OfSpans() {
		return say.T("Held-out accuracy {1}.", "验证集准确率 {1}。", percent(score.Accuracy()))
	}
	return say.T("Held-out accuracy {1}, F1 {2}.", "验证集准确率 {1}，F1 {2}。", percent(score.Accuracy()), percent(score.Total().F1()))
}

func (s *session) saved() say.Text {
	all, kept := 0, 0
	for w := range s.model.Weights() {
		if all++; w.Value != 0 {
			kept++
		}
	}
	if kept < all && (s.L1 > 0 || s.Settings.Method.IsPerceptron()) {
		return say.T("Saved {1}: {2} of the {3} weights are not 0.", "已保存 {1}：{3} 个权值中有 {2} 个不为 0。", say.S(s.Out), grouped(kept), grouped(all))
	}
	return say.T("Saved {1}, with {2}.", "已保存 {1}，共 {2}。", say.S(s.Out), counted(all, "weight", "weights", "个权值"))
}
