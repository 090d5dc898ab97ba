package semicrf

import (
	"slices"
	"strconv"

	"crfx/crf"
	"crfx/crf/semicrf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// spans returns the sentence with rows of spans under it, keeping first…last in view.
func (m *model) spans(first, last, rows int, at func(row, first, last int) ([]lesson.Span, []lesson.Entry)) lesson.Spans {
	return lesson.Spans{Length: m.N, First: first, Last: last, Rows: rows, At: at, Word: func(i int) string {
		if m.Words == nil {
			return strconv.Itoa(i)
		}
		return m.Words[i-1]
	}}
}

func (m *model) span(s semicrf.Segment, tone lesson.Tone) lesson.Span {
	return lesson.Span{First: s.First, Last: s.Last, Entry: lesson.Entry{Text: m.Name(s.Label), Tone: tone}}
}

// pathSpans returns those of a segmentation's segments that touch first…last.
func (m *model) pathSpans(path []semicrf.Segment, first, last int, tone lesson.Tone) (spans []lesson.Span) {
	for _, s := range path[holding(path, first):] {
		if s.First > last {
			break
		}
		spans = append(spans, m.span(s, tone))
	}
	return spans
}

// drawPath shows one segmentation, with one of its segments lit if at is a position.
func (m *model) drawPath(path []semicrf.Segment, at int) lesson.Spans {
	return m.spans(max(at, 1), max(at, 1), 1, func(_, first, last int) ([]lesson.Span, []lesson.Entry) {
		spans := m.pathSpans(path, first, last, lesson.Normal)
		for k, s := range spans {
			if s.First <= at && at <= s.Last {
				spans[k].Tone = lesson.Lit
			}
		}
		return spans, nil
	})
}

func (m *model) featureTable(features []int) lesson.Table {
	return lesson.Table{
		Head: []say.Text{say.T("feature", "特征"), say.T("fires on", "取 1 的条件"), say.T("weight", "权值")}, Rows: len(features),
		At: func(row int) []lesson.Entry {
			k := features[row]
			return []lesson.Entry{lesson.Label(m.features.All[k].Name), {Text: m.describe(k)}, lesson.Value(m.features.Cell("w", k))}
		},
	}
}

func (m *model) allFeatures() lesson.Table {
	all := make([]int, len(m.features.All))
	for k := range all {
		all[k] = k
	}
	return m.featureTable(all)
}

func (m *model) showCount(v lesson.View) say.Text { return v.Show(number(m.count())) }

// modelLesson introduces segments and features, and scores one segmentation.
func (m *model) modelLesson() lesson.Lesson {
	steps := m.steps(m.chosen)
	return lesson.Lesson{Name: "model", Title: say.T("Model", "模型"), Runs: []lesson.Run{
		lesson.Once(m.overview).Quoted(), lesson.Once(m.featuresStep).Filling("w"),
		{First: 1, Last: len(steps), Step: func(k int, v lesson.View) lesson.Step { return m.segmentStep(steps[k-1], v) }, Locate: func(id ws.ID) int { return holding(m.chosen, id.Pos) + 1 }},
		lesson.Once(m.scoreStep).Filling("score", "unnorm"),
	}}
}

func (m *model) overview(v lesson.View) lesson.Step {
	// Beside the chosen segmentation stand the finest and the coarsest.
	even := func(size int) func(first, last int) []lesson.Span {
		return func(first, last int) (spans []lesson.Span) {
			for i := first - (first-1)%size; i <= last; i += size {
				spans = append(spans, m.span(semicrf.Segment{First: i, Last: min(i+size-1, m.N)}, lesson.Normal))
			}
			return spans
		}
	}
	rows := []func(first, last int) []lesson.Span{func(first, last int) []lesson.Span { return m.pathSpans(m.chosen, first, last, lesson.Normal) }, even(1)}
	if m.lattice.Longest() > 1 {
		rows = append(rows, even(m.lattice.Longest()))
	}
	step := lesson.Step{
		Title: say.T("segments", "片段"), Knob: ws.Named("longest"),
		Figures: []lesson.Figure{
			m.spans(1, 1, len(rows), func(row, first, last int) ([]lesson.Span, []lesson.Entry) { return rows[row](first, last), nil }),
			lesson.Rule{"P(y|x) = exp( Σ Wᵢ..ⱼ(a,b) ) / Z(x)"},
		},
		More: []lesson.Figure{m.allFeatures()},
		Says: say.T("A semi-Markov CRF cuts the sentence into segments of up to {1} and gives each a label. There are {2} ways to do that; each row is one. A segment i..j with label b, after one with label a, scores W.",
			"半马尔可夫条件随机场把句子切成长度不超过 {1} 的片段，每段给一个标记。共有 {2} 种切分，图中每行是其中一种。标为 b、前接标记 a 的片段 i..j 得分为 W。",
			say.Text{EN: say.Count(m.lattice.Longest(), "word", "words", "").EN, ZH: strconv.Itoa(m.lattice.Longest())}, m.showCount(v)),
	}
	if m.lattice.Longest() == 1 {
		step.Note = say.T("With segments of one word, this is exactly the linear-chain CRF.", "片段长度都是 1 时，它就是线性链条件随机场。")
	}
	return step
}

func (m *model) featuresStep(v lesson.View) lesson.Step {
	table := m.allFeatures()
	table.Row = v.Among(table.Rows)
	return lesson.Step{
		Title: say.T("features", "特征"), Cells: m.features.Cells("w"), Figures: []lesson.Figure{table}, More: []lesson.Figure{m.drawPath(m.chosen, 0)},
		Says: say.T("A feature sees a whole segment at once: all its words, and its size. So it can look a word up in a dictionary, which a chain's features, seeing one label at a time, cannot.",
			"特征一次看到整个片段：其中所有的字，以及它的长度。所以它可以查词典；而线性链的特征一次只看一个位置的标记，做不到这一点。"),
	}
}

func (m *model) segmentStep(step semicrf.Step, v lesson.View) lesson.Step {
	score, firing := m.on("W", step.Segment, step.From), m.lattice.Firing(step.From, step.Segment)
	var names []string
	for _, k := range firing {
		names = append(names, m.features.All[k].Name)
	}
	title, what := say.T("stop", "结束"), say.T("The last segment has label {1}.", "最后一段的标记是 {1}。", m.Name(step.From))
	if step.Label != crf.Stop {
		title = say.T("segment {1}..{2}", "片段 {1}..{2}", say.N(step.First), say.N(step.Last))
		what = say.T("The segment {1} has label {2} and follows {3}.", "片段{1}标为 {2}，前接 {3}。", m.stretch(step.First, step.Last), m.Name(step.Label), m.Name(step.From))
	}
	result := lesson.Step{
		Title: title, Cells: ws.Listed(score), Knob: ws.Named("y"), Figures: []lesson.Figure{m.drawPath(m.chosen, min(step.First, m.N))}, More: []lesson.Figure{lesson.Rule{"Wᵢ..ⱼ(a,b) = Σₖ wₖ fₖ(a,b,x,i,j)"}},
		Says: say.Sentences(what, say.T("No feature fires on it, so it scores 0.", "没有特征取 1，所以得分为 0。")),
	}
	if len(firing) > 0 {
		result.Figures = append(result.Figures, m.featureTable(firing))
		result.Says = say.Sentences(what, say.T("That fires {1}, for a score of {2}.", "取 1 的特征是 {1}，得分为 {2}。", say.List(names), v.Val(score)))
	}
	return result
}

func (m *model) scoreStep(v lesson.View) lesson.Step {
	cells := []ws.ID{m.onPath("score", m.chosen), m.onPath("unnorm", m.chosen)}
	return lesson.Step{
		Title: say.T("the whole segmentation", "整个切分"), Cells: ws.Listed(cells...), Knob: ws.Named("y"), Figures: []lesson.Figure{m.drawPath(m.chosen, 0)}, More: []lesson.Figure{m.allFeatures()},
		Says: say.T("The segments' scores add up to {1}. Its exp, {2}, is this segmentation's unnormalised probability.", "各段得分相加得 {1}，取指数得 {2}，这就是这种切分的非规范化概率。", v.Val(cells[0]), v.Val(cells[1])),
	}
}

// pathsLesson writes every segmentation out, where they are few enough.
func (m *model) pathsLesson() lesson.Lesson {
	return lesson.Lesson{Name: "paths", Title: say.T("Paths", "切分"), Runs: []lesson.Run{lesson.Once(func(v lesson.View) lesson.Step {
		paths := [][]semicrf.Segment{m.viterbi.Path}
		says := say.T("There are {1} segmentations, too many to write out; this is the best. The next lessons add them all up without listing them.",
			"共有 {1} 种切分，多得无法一一列出；这是其中最优的一种。后面几课不必列举就能把它们全部加起来。", m.showCount(v))
		if m.listable() {
			paths = m.ranked()
			says = say.T("All {1} segmentations, the best first, with score and probability. Their weights add up to Z = {2}. Each further word multiplies their number, so the next lessons find Z without listing them.",
				"全部 {1} 种切分，按得分从高到低排列，后面是得分和概率。它们的权重之和是 Z = {2}。每多一个字，切分数就成倍增加，所以后面几课要不列举而求出 Z。", m.showCount(v), v.Val(ws.Named("Z")))
		} else if !slices.Equal(m.chosen, paths[0]) {
			paths = append(paths, m.chosen)
		}
		figure := m.spans(1, 1, len(paths), func(row, first, last int) ([]lesson.Span, []lesson.Entry) {
			return m.pathSpans(paths[row], first, last, lesson.Normal), append([]lesson.Entry{lesson.Value(m.onPath("score", paths[row]))}, probability(m.onPath("P", paths[row]))...)
		})
		figure.Row, figure.Head = v.Among(len(paths)), []say.Text{say.T("score", "得分"), say.S("P")}
		return lesson.Step{
			Title: say.T("every segmentation", "所有切分"), Cells: ws.Cells{N: len(paths), At: func(k int) ws.ID { return m.onPath("P", paths[k]) }},
			Figures: []lesson.Figure{figure}, Says: says,
		}
	}).Filling("P")}}
}
