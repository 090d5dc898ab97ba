package trained

import (
	"slices"

	"crfx/internal/kinds/decoders"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// tagsLesson shows the labels that the model gives, and then what decided each.
func (s *sentence) tagsLesson() lesson.Lesson {
	decisions := lesson.Run{First: 1, Last: s.N, Locate: lesson.PositionIn("margin"), Step: func(i int, v lesson.View) lesson.Step {
		return lesson.Run{Step: s.decision}.After(s.rivals[i-1].Ready).Step(i, v)
	}}
	return lesson.Lesson{Name: "tags", Title: say.T("Tags", "标注"), Runs: []lesson.Run{lesson.Once(s.labelled).Quoted(), decisions}}
}

func (s *sentence) labelled(v lesson.View) lesson.Step {
	path, doubtful := s.Viterbi().Path, 1
	chance := func(i int) ws.ID { return s.Node("P", i, path[i-1]) }
	for i := range path {
		if s.Posterior.Node(i+1, path[i]).Cmp(s.Posterior.Node(doubtful, path[doubtful-1])) < 0 {
			doubtful = i + 1
		}
	}
	at := v.Among(s.N) + 1
	var words say.Text
	if s.t.segments() {
		words = say.T("The words: {1}", "分词结果：{1}", s.t.cut(s.Words, path, stretch{1, s.N}))
	}
	return lesson.Step{
		Title: say.T("the sentence", "整个句子"), Unasked: true, Cells: ws.Cells{N: s.N, At: func(k int) ws.ID { return ws.At("margin", k+1) }}, Knob: ws.Named("x"),
		Figures: []lesson.Figure{lesson.Table{
			Title: words,
			Head:  []say.Text{say.S("i"), s.t.tokenNoun(), say.T("label", "标记"), say.T("probability", "概率")}, Rows: s.N, Row: at - 1,
			At: func(k int) []lesson.Entry {
				label := lesson.Entry{Cell: ws.At("margin", k+1), Text: s.Name(path[k])}
				return []lesson.Entry{lesson.Remark(say.N(k + 1)), lesson.Label(s.Words[k]), label, lesson.Value(chance(k + 1)), {Cell: chance(k + 1), Bar: 1}}
			},
		}},
		More: s.More(at),
		Says: say.T("The model is least sure of {1} at {2}. Ask why of any label for the attributes that decided it, largest first; the next steps take them in turn.",
			"模型最没把握的是{2} 的 {1}。对任何一个标记问“为什么”，就能看到决定它的属性，从大到小排列；后面几步会逐个讲解。", s.Name(path[doubtful-1]), s.Position(doubtful)),
	}
}

func (s *sentence) decision(i int, v lesson.View) lesson.Step {
	margin, c, label := ws.At("margin", i), s.rivals[i-1].Get(), s.Name(s.Viterbi().Path[i-1])
	step := lesson.Step{Title: s.PositionTitle(i), Cells: ws.Listed(margin), Unasked: true}
	if c == nil {
		step.Says = say.T("No legal path has any label but {1} at {2}.", "在{2}，合法的路径只能取 {1}。", label, s.Position(i))
		return step
	}
	all := stretches(c.ours, c.theirs)
	around := all[slices.IndexFunc(all, func(s stretch) bool { return i <= s.last })]
	step.Cells = c.cells(margin)
	step.Subject = decoders.Strip(s.Frame, i, []string{"y*", "y′"}, c.ours, c.theirs)
	step.Figures = []lesson.Figure{step.Subject, c.table(v.Among(step.Cells.N), say.S("y′"))}
	step.Says = say.Sentences(say.T("{1} gets {2}. Its rival y′, the best path with another label there ({3}), scores {4} less.",
		"{1}被标为 {2}。对手 y′ 是在这里取别的标记（{3}）的最好路径，得分低 {4}。", say.Quote(s.Words[i-1]), label, s.Name(c.theirs[i-1]), v.Val(margin)),
		c.sayCuts(s.Words, around, say.S("y′")), c.sayStrongest(around))
	return step
}
