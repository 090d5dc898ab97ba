package trained

import (
	"slices"
	"strings"

	"crfx/crf/corpus"
	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/decoders"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// modelLesson shows the templates, and then the attributes that they give at each position of the sentence, if there is one.
func (t *tagger) modelLesson(s *sentence) lesson.Lesson {
	runs := []lesson.Run{lesson.Once(func(lesson.View) lesson.Step { return t.overview(s) }).Quoted()}
	if s != nil {
		runs = append(runs, lesson.Run{First: 1, Last: s.N, Step: s.attributesStep}.Quoted())
	}
	return lesson.Lesson{Name: "model", Title: say.T("Model", "模型"), Runs: runs}
}

func (t *tagger) overview(s *sentence) lesson.Step {
	attributes, weights := t.Size()
	const columns = 3
	rows := (len(t.Templates) + columns - 1) / columns
	step := lesson.Step{
		Title: say.T("the templates", "特征模板"), Knob: ws.Named("x"),
		Figures: []lesson.Figure{lesson.Table{Rows: rows, At: func(row int) (entries []lesson.Entry) {
			for k := row; k < len(t.Templates); k += rows {
				entries = append(entries, lesson.Label(t.Templates[k].String()))
			}
			return entries
		}}},
		Says: say.T("This {1} has {2} labels, {3} attributes and {4} weights. Each template reads the {5}s near a position and gives an attribute. Paired with a label or a step, that is a feature.",
			"这个 {1} 有 {2} 个标记、{3} 个属性、{4} 个权值。每个模板读取某个位置附近的{5}，得到一个属性；属性与一个标记或一步转移配对，就是一个特征。",
			say.S(strings.ToUpper(string(t.Type))), say.N(len(t.Labels)), say.N(attributes), say.N(weights), t.tokenNoun()),
	}
	if t.Type == corpus.HMM {
		step.Says = say.Sentences(step.Says, say.T("Its weights are log-probabilities, so Z is P(O|λ).", "它的权值是对数概率，所以 Z 就是 P(O|λ)。"))
	}
	if s == nil {
		step.Note = say.T("Give it a sentence, by editing x or with -x 'the words', and the other lessons open.", "修改 x 或使用 -x '句子' 给它一个句子，其余各课就会展开。")
	}
	return step
}

func (t *tagger) weightsTable(weights []corpus.Weight, row int) lesson.Table {
	return lesson.Table{
		Head: []say.Text{say.T("attribute", "属性"), say.T("with", "标记"), say.T("weight", "权值")}, Rows: len(weights), Row: row,
		At: func(k int) []lesson.Entry {
			w := weights[k]
			value := lesson.Value(t.weightCell(w))
			if t.isBucket(w) {
				value = lesson.Entry{Expr: ws.Const(w.Value)}
			}
			return []lesson.Entry{lesson.Label(w.Attribute), {Text: t.spell(labellingOf(w))}, value}
		},
	}
}

// isBucket reports whether feature hashing has left a weight with no attribute's name, and so with no cell.
func (t *tagger) isBucket(w corpus.Weight) bool {
	return t.HashBits > 0 && strings.HasPrefix(w.Attribute, "#")
}

func (t *tagger) weightCells(weights []corpus.Weight) ws.Cells {
	return ws.Cells{N: len(weights), At: func(k int) ws.ID { return t.weightCell(weights[k]) }}
}

func (s *sentence) attributesStep(i int, v lesson.View) lesson.Step {
	all, weights, unseen := s.attributes[i-1](), s.onBest(i), 0
	for _, attribute := range all {
		if attribute.Weights == nil {
			unseen++
		}
	}
	says := say.T("At {1} the templates give {2}. The table lists those that have a weight with its best label, {3}. They add up to the step's score.",
		"在{1}，模板给出 {2}。表中列出它们与最优标记 {3} 配对的权值，相加就是这一步的得分。",
		s.Position(i), say.Count(len(all), "attribute", "attributes", "个属性"), s.Name(s.Viterbi().Path[i-1]))
	if unseen > 0 {
		says = say.Sentences(says, say.T("Training gave {1} of the attributes no weight at all.", "其中 {1} 个属性在训练中没有得到任何权值。", say.N(unseen)))
	}
	return lesson.Step{
		Title: s.PositionTitle(i), Cells: s.t.weightCells(weights), Says: says,
		Figures: []lesson.Figure{decoders.Strip(s.Frame, i, []string{"y*"}, s.Viterbi().Path), s.t.weightsTable(weights, v.Among(len(weights)))},
	}
}

// weightsLesson browses the strongest features, the transitions, and then each label's strongest features.
func (t *tagger) weightsLesson(constraint chain.Constraint) lesson.Lesson {
	all := len(t.Labels)
	runs := []lesson.Run{lesson.Run{First: all, Last: all, Step: t.strongestStep}.After(t.stored.strongest.Ready).Quoted()}
	for _, attribute := range transitionAttributes(t.Model) {
		runs = append(runs, lesson.Once(func(v lesson.View) lesson.Step { return t.transitionsStep(attribute, constraint, v) }).Filling("w"))
	}
	runs = append(runs, lesson.Run{Last: all - 1, Step: t.strongestStep}.After(t.stored.strongest.Ready).Quoted())
	return lesson.Lesson{Name: "weights", Title: say.T("Weights", "权值"), Runs: runs}
}

func (t *tagger) strongestStep(y int, v lesson.View) lesson.Step {
	weights := t.stored.strongest.Get()[y]
	step := lesson.Step{
		Title: say.T("the strongest features", "最强的特征"), Figures: []lesson.Figure{t.weightsTable(weights, v.Among(len(weights)))},
		Says: say.T("Transitions aside, these are the largest weights that training found. A positive one speaks for its label wherever its attribute holds, and a negative one against it.",
			"除转移之外，这些是训练得到的绝对值最大的权值。只要属性成立，正的权值就支持它的标记，负的则反对。"),
	}
	if y < len(t.Labels) {
		step.Title = say.T("label {1} · {2} of {3}", "标记 {1} · {2} / {3}", say.S(t.Labels[y]), say.N(y+1), say.N(len(t.Labels)))
		step.Says = say.T("These attributes speak most strongly for or against {1}.", "这些属性最强烈地支持或反对 {1}。", say.S(t.Labels[y]))
	}
	if slices.ContainsFunc(weights, t.isBucket) {
		step.Note = say.T("Feature hashing keeps no names: each # stands for all the attributes that share a weight.", "特征哈希不保留名字：每个 # 代表共用一个权值的所有属性。")
	} else {
		step.Cells = t.weightCells(weights)
	}
	return step
}

func (t *tagger) transitionsStep(attribute string, constraint chain.Constraint, v lesson.View) lesson.Step {
	m := len(t.Labels)
	cells := ws.Cells{N: m * m, At: func(k int) ws.ID { return t.cell("w", attribute, labelling{k / m, k % m}) }}
	pick := v.Among(cells.N)
	says := say.T("These transition weights hold whatever the words. A row is the earlier label; a pair with no learned weight has 0.", "这些转移特征的权值与词无关。行是前一个标记；没有学到权值的标记对为 0。")
	if constraint.On {
		says = say.Sentences(says, say.T("{1} forbids those marked ✗.", "标有 ✗ 的转移为 {1} 标注体系所禁止。", say.S(constraint.Scheme)))
	}
	return lesson.Step{
		Title: say.T("the transitions", "转移"), Cells: cells, Says: says,
		Figures: []lesson.Figure{lesson.Matrices{{
			Rows: m, Cols: m, Row: pick / m, Col: pick % m, RowNames: t.Labels, ColNames: t.Labels,
			At: func(a, b int) lesson.Entry {
				entry := lesson.Value(cells.At(a*m + b))
				if constraint.Forbids(a, b) {
					entry.Tone = lesson.Dropped
				}
				return entry
			},
		}}},
	}
}
