package trained

import (
	"slices"

	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/decoders"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// tagsLesson shows the labels that the model gives, and then what decided each.
func (s *sentence) tagsLesson() lesson.Lesson {
	return lesson.Lesson{Name: "tags", Title: say.T("Tags", "标注"), Runs: []lesson.Run{
		lesson.Once(s.labelled).Quoted(), {First: 1, Last: s.N, Step: s.decision, Locate: lesson.PositionAmong(s.margin)},
	}}
}

// counted is the key of the k-th of some things that are numbered from 1.
func counted(k int) int { return k + 1 }

func (s *sentence) labelled(v lesson.View) lesson.Step {
	path, row := s.Viterbi().Path, v.Among(s.N)
	chance := func(i int) ws.ID { return s.NodeP.At(i, path[i-1]) }
	table := chain.TabulateRows(s.N, counted, row,
		chain.Column[int]{Head: say.S("i"), At: func(i int) lesson.Entry { return lesson.Remark(say.N(i)) }},
		chain.TextColumn(s.t.tokenNoun(), func(i int) say.Text { return say.S(s.Words[i-1]) }),
		chain.Column[int]{Head: say.T("label", "标记"), At: func(i int) lesson.Entry {
			return lesson.Entry{Cell: s.margin.At(i), Text: s.bestLabel(i)}
		}},
		chain.Column[int]{
			Head: say.T("probability", "概率"),
			At:   func(i int) lesson.Entry { return lesson.Value(chance(i)) },
			Bar:  func(i int) lesson.Entry { return lesson.Entry{Cell: chance(i), Bar: 1} },
		})
	if s.t.segments() {
		table.Title = say.T("The words: {1}", "分词结果：{1}", s.t.cut(s.Words, path, stretch{1, s.N}))
	}
	return lesson.Step{
		Title: say.T("the sentence", "整个句子"), Unasked: true, Cells: s.margin.List(s.N, counted), Knob: s.t.x,
		Figures: []lesson.Figure{table}, More: s.More(row + 1), Says: s.sayLeastSure(),
	}
}

func (s *sentence) sayLeastSure() say.Text {
	path, least := s.Viterbi().Path, 1
	for i := 2; i <= s.N; i++ {
		if s.Posterior.Node(i, path[i-1]).Cmp(s.Posterior.Node(least, path[least-1])) < 0 {
			least = i
		}
	}
	return say.T(
		"The model is least sure of {1} at {2}. Ask why of any label for the attributes that decided it, largest first; "+
			"the next steps take them in turn.",
		"模型最没把握的是{2} 的 {1}。对任何一个标记问“为什么”，就能看到决定它的属性，从大到小排列；后面几步会逐个讲解。",
		s.bestLabel(least), s.Position(least))
}

// decision sets the best path against its rival at position i.
func (s *sentence) decision(i int, v lesson.View) lesson.Step {
	if !s.rivals[i-1].Ready() {
		return lesson.Computing()
	}
	c := s.rivals[i-1].Get()
	step := lesson.Step{Title: s.PositionTitle(i), Cells: ws.Listed(s.margin.At(i)), Unasked: true}
	if c == nil {
		step.Says = say.T("No legal path has any label but {1} at {2}.", "在{2}，合法的路径只能取 {1}。", s.bestLabel(i), s.Position(i))
		return step
	}
	step.Cells = c.cells(s.margin.At(i))
	step.Subject = decoders.Strip(s.Frame, i, []string{"y*", "y′"}, c.ours, c.theirs)
	step.Figures = []lesson.Figure{step.Subject, c.table(v.Among(step.Cells.N), say.S("y′"))}
	step.Says = s.sayDecision(i, c, v)
	return step
}

func (s *sentence) sayDecision(i int, c *contrast, v lesson.View) say.Text {
	all := stretches(c.ours, c.theirs)
	around := all[slices.IndexFunc(all, func(s stretch) bool { return i <= s.last })]
	rival := say.T("{1} gets {2}. Its rival y′, the best path with another label there ({3}), scores {4} less.",
		"{1}被标为 {2}。对手 y′ 是在这里取别的标记（{3}）的最好路径，得分低 {4}。",
		say.Quote(s.Words[i-1]), s.bestLabel(i), s.Name(c.theirs[i-1]), v.Val(s.margin.At(i)))
	return say.Sentences(rival, c.sayCuts(s.Words, around, say.S("y′")), c.sayStrongest(around))
}
