package learn

import (
	"slices"

	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// experimentRuns draw the data, and set a CRF against a MEMM on it.
func (l *learner) experimentRuns() []lesson.Run {
	return []lesson.Run{
		l.once(say.T("the experiment", "实验"), nil, l.drawStep, modelfile.SeedSetting.ID()),
		l.once(say.T("CRF against MEMM", "CRF 对 MEMM"), l.contest.Ready, l.contestStep),
		l.once(say.T("where they disagree", "两者的分歧"), l.contest.Ready, l.disagreementStep),
	}
}

func (l *learner) drawStep(lesson.View) lesson.Step {
	e := l.experiment
	return lesson.Step{
		Cells: ws.Listed(modelfile.SeedSetting.ID()), Figures: []lesson.Figure{l.dataTable(0)},
		Says: say.T(
			"Pick one of the file's {1} at random, and let each word give way to another with the probability {2}. "+
				"The table has {3} such draws to learn from; {4} more are kept for the test.",
			"从文件的 {1}中随机取一个，其中每个词以 {2} 的概率换成别的词。表中是这样抽出的 {3} 个训练样本；另抽 {4} 个留作测试。",
			sequences(len(e.patterns)), lesson.Percent(e.noise), say.N(e.train), say.N(e.test)),
	}
}

func (l *learner) contestStep(lesson.View) lesson.Step {
	both, tested, labels := l.contest.Get(), total(l.test), 0.0
	for _, it := range l.test {
		labels += it.count * float64(len(it.y))
	}
	return lesson.Step{
		Cells: ws.Listed(modelfile.SeedSetting.ID()),
		Figures: []lesson.Figure{lesson.Table{
			Head: heads(say.Text{}, say.T("labels wrong", "标记错误率"), say.T("sequences wrong", "序列错误率")), Rows: 2,
			At: func(row int) []lesson.Entry {
				share := both[row].wrong / tested
				return []lesson.Entry{
					lesson.Label([]string{"CRF", "MEMM"}[row]), {Text: lesson.Percent(both[row].wrongLabels / labels)},
					{Text: lesson.Percent(share)}, {Expr: ws.Const(share), Bar: 1},
				}
			},
		}, lesson.Rule{"CRF   P(y|x) = Πᵢ Mᵢ(yᵢ₋₁,yᵢ) / Z(x)", "MEMM  P(y|x) = Πᵢ ( Mᵢ(yᵢ₋₁,yᵢ) / Σ Mᵢ(yᵢ₋₁,·) )"}},
		Says: sayContest(tested, both),
	}
}

func sayContest(tested float64, both [2]contestant) say.Text {
	return say.T(
		"The same features, the same data and the same method, lbfgs; only the normalising differs. "+
			"Of {1} test sequences the CRF gets {2} wrong and the MEMM {3}. Another seed runs it all again.",
		"特征、数据和学习方法（lbfgs）都相同，只有规范化的方式不同。在 {1} 个测试序列中，CRF 标错 {2} 个，MEMM 标错 {3} 个。"+
			"换一个种子，整个实验就重做一遍。",
		figure(tested), figure(both[0].wrong), figure(both[1].wrong))
}

func (l *learner) disagreementStep(lesson.View) lesson.Step {
	both := l.contest.Get()
	disputed := slices.DeleteFunc(slices.Clone(l.test[:min(len(both[0].paths), len(both[1].paths))]), func(it *item) bool {
		return slices.Equal(both[0].paths[it.number-1], both[1].paths[it.number-1])
	})
	if len(disputed) == 0 {
		return lesson.Step{Says: say.T("The two label every test sequence alike.", "两者对每个测试序列的标注都相同。")}
	}
	table := l.itemTable(disputed, 0, heads(countHead, say.S("CRF"), say.Text{}, say.S("MEMM")), func(it *item) []lesson.Entry {
		entries := []lesson.Entry{number(it.count)}
		for _, c := range both {
			entries = append(entries, l.labelled(c.paths[it.number-1]), verdict(slices.Equal(c.paths[it.number-1], it.y)))
		}
		return entries
	})
	return lesson.Step{Figures: []lesson.Figure{table}, Says: say.T(
		"A MEMM's step with only one way on has the probability 1 whatever the word, "+
			"so no amount of data teaches it to use that word against an earlier choice: label bias. A CRF weighs whole paths, and can.",
		"在 MEMM 中，只有一个去向的那一步不管看到什么词，概率都是 1，所以再多的数据也无法让它用这个词推翻先前的选择，这就是标注偏置。"+
			"CRF 比较的是整条路径，没有这个问题。")}
}
