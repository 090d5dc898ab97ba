package trained

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"crfx/internal/kinds/decoders"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// gold returns a mistake's right labels as places in a list: the model's labels, then any that it never saw.
func (t *tagger) gold(m mistake) (path []int, labels []string) {
	labels = slices.Clip(t.Labels)
	for _, label := range m.Labels {
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
		path = append(path, slices.Index(labels, label))
	}
	return path, labels
}

// mistakes is the Errors lesson while it is shown.
type mistakes struct {
	*tagger
	contrasts sync.Map
}

// errorsLesson lists the wrongly tagged sentences, and then sets each one's predicted path against its gold path.
// It adds the cells errorₖ: by how much the k-th's predicted path scores more.
func (t *tagger) errorsLesson() lesson.Lesson {
	e, count := &mistakes{tagger: t}, len(t.test.mistakes)
	t.sheet.Families["error"] = ws.Untyped{
		Resolve: func(typed ws.Typed) (ws.ID, error) {
			if typed.Pos < 1 || typed.Pos > count {
				return ws.ID{}, say.Fail("{1} tagged wrongly, numbered from error1", "被标错的句子有 {1}，从 error1 起编号", say.Count(count, "sentence is", "sentences are", "个"))
			}
			return ws.At("error", typed.Pos), nil
		},
		Value: func(id ws.ID) ws.Value {
			if c := e.contrastOf(id.Pos); c != nil {
				return c.lead()
			}
			return ws.Phrase{Plain: "unseen label", Shown: say.T("unseen label", "未见过的标记")}
		},
		Derive: func(id ws.ID) ws.Expr {
			if c := e.contrastOf(id.Pos); c != nil {
				return c.sum()
			}
			return ws.Expr{}
		},
		About: func(id ws.ID) say.Text {
			m := t.test.mistakes[id.Pos-1]
			return say.T("the predicted y*'s score less the gold y's, on line {1}", "第 {1} 行的句子中，预测路径 y* 的得分减去正确路径 y 的得分", say.N(m.Line))
		},
	}
	return lesson.Lesson{Name: "errors", Title: say.T("Errors", "错误"), Runs: []lesson.Run{
		lesson.Once(e.list).Quoted(), {First: 1, Last: count, Step: e.detail, Locate: lesson.PositionIn("error")},
	}}
}

// contrastOf returns nil where the gold path has a label that the model lacks.
func (e *mistakes) contrastOf(k int) *contrast {
	known, ok := e.contrasts.Load(k)
	if !ok {
		var c *contrast
		m := e.test.mistakes[k-1]
		if gold, labels := e.gold(m); len(labels) == len(e.Labels) {
			c = e.contrast(m.Sentence, m.predicted, gold)
		}
		known, _ = e.contrasts.LoadOrStore(k, c)
	}
	return known.(*contrast)
}

// excerpt returns the tokens around a sentence's first wrong label, with that one in brackets.
func (e *mistakes) excerpt(m mistake) string {
	around, gap := 2, " "
	if e.Characters {
		around, gap = 4, ""
	}
	var words []string
	for i := max(1, m.first-around); i <= min(m.Len(), m.first+around); i++ {
		if words = append(words, m.Row(i)[0]); i == m.first {
			words[len(words)-1] = "[" + m.Row(i)[0] + "]"
		}
	}
	return strings.Join(words, gap)
}

// paths lays the predicted labels under the gold ones, with position i in view.
func (e *mistakes) paths(m mistake, i int) lesson.Trellis {
	gold, labels := e.gold(m)
	return decoders.Strip(frame(m.Sentence, labels), i, []string{"y", "y*"}, gold, m.predicted)
}

func (e *mistakes) list(v lesson.View) lesson.Step {
	all, name := e.test.mistakes, say.S(filepath.Base(e.file.Get("errors").Text()))
	step := lesson.Step{Title: name, Unasked: true, Says: say.T("Every label in the {1} of {2} is right.", "{2} 的 {1}全部标注正确。", say.Count(e.test.sentences, "sentence", "sentences", "个句子"), name)}
	if len(all) == 0 {
		return step
	}
	step.Cells, step.Knob = ws.Cells{N: len(all), At: func(k int) ws.ID { return ws.At("error", k+1) }}, ws.Named("sentence")
	picked := all[v.Among(len(all))]
	step.Subject = e.paths(picked, picked.first)
	step.More = []lesson.Figure{step.Subject}
	step.Figures = []lesson.Figure{lesson.Table{
		Head: []say.Text{{}, say.T("line", "行"), say.T("wrong", "错数"), say.T("the first", "第一处"), say.T("gold", "正确"), say.T("predicted", "预测")},
		Rows: len(all), Row: v.Among(len(all)),
		At: func(k int) []lesson.Entry {
			m, number := all[k], lesson.Entry{Cell: ws.Named("sentence"), Choose: strconv.Itoa(k + 1), Text: say.N(k + 1), Tone: lesson.Quiet}
			if k+1 == e.opened {
				number.Tone = lesson.Lit
			}
			return []lesson.Entry{
				number, lesson.Remark(say.N(m.Line)), {Text: say.N(m.wrong)}, {Cell: ws.At("error", k+1), Text: say.S(e.excerpt(m))},
				lesson.Label(m.Labels[m.first-1]), lesson.Label(e.Labels[m.predicted[m.first-1]]),
			}
		},
	}}
	step.Says = say.T("{1} of {2} sentences have a wrong label ({3} of {4} labels). Open one to set its gold path against the predicted one, feature by feature.",
		"{2} 个句子中有 {1} 个含有错误的标记（{4} 个标记中错 {3} 个）。打开其中一句，可以逐个特征比较正确路径和预测路径。",
		say.N(len(all)), say.N(e.test.sentences), say.N(e.test.wrong), say.N(e.test.tokens))
	return step
}

func (e *mistakes) detail(k int, v lesson.View) lesson.Step {
	m, c, cell := e.test.mistakes[k-1], e.contrastOf(k), ws.At("error", k)
	_, labels := e.gold(m)
	step := lesson.Step{
		Title: say.T("sentence {1} of {2} · line {3}", "句子 {1} / {2} · 第 {3} 行", say.N(k), say.N(len(e.test.mistakes)), say.N(m.Line)),
		Cells: ws.Listed(cell), Knob: ws.Named("sentence"),
		Figures: []lesson.Figure{e.paths(m, m.first)}, Unasked: true,
	}
	if c == nil {
		step.Says = say.T("The gold path y has the label {1}, which training never saw, so no weights could have got it right.",
			"正确路径 y 含有训练时从未出现过的标记 {1}，所以无论权值如何都不可能标对。", say.List(labels[len(e.Labels):]))
		return step
	}
	step.Cells = c.cells(cell)
	pick, wrong := v.Among(step.Cells.N), stretches(c.ours, c.theirs)
	step.Subject = e.paths(m, c.stretchOf(pick).first)
	step.Figures = []lesson.Figure{step.Subject, c.table(pick, say.S("y"))}
	says := say.T("The predicted y* scores {1} more than the gold y.", "预测路径 y* 的得分比正确路径 y 高 {1}。", v.Val(cell))
	if v.Sheet.Number(cell).Frac < 0 {
		says = say.T("The gold path y scores more than the predicted y*: either it takes an illegal step, or your changes have put it ahead.",
			"正确路径 y 的得分高于预测路径 y*：要么它含有不合法的转移，要么是你的修改使它领先了。")
	}
	if len(wrong) > 1 {
		says = say.Sentences(says, say.T("They differ in {1} places, which the table takes in turn. The first is at position {2}.",
			"两者有 {1} 处不同，表中逐处列出，第一处在位置 {2}。", say.N(len(wrong)), say.N(m.first)))
	}
	step.Says = say.Sentences(says, c.sayCuts(m.Words(), wrong[0], say.S("y")), c.sayStrongest(wrong[0]))
	return step
}
