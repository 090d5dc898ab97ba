package exercise

import (
	"cmp"
	"slices"
	"strings"

	"crfx/internal/kinds"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// A paper states the model from its file alone, never from its cells or lessons:
// so it has every given, whatever the kind, and nothing that is computed.

// unstated lists the keys that are no part of a problem, and may speak of its answers.
var unstated = []string{"kind", "title", "note", "lesson", "remarks", "printings", "places", "learned"}

// captions words the keys of model files. Any other stands as it is typed.
var captions = map[string]say.Text{
	"labels": say.T("labels", "标记"), "length": say.T("positions", "位置数"), "symbols": say.T("possible observations", "观测集合"),
	"x": say.T("observation sequence", "观测序列"), "y": say.T("label sequence y", "标记序列 y"), "longest": say.T("longest segment", "片段最大长度"),
	"start": say.T("label standing for start", "代表 start 的标记"), "stop": say.T("label standing for stop", "代表 stop 的标记"),
	"data": say.T("training data", "训练数据"), "count": say.T("count", "次数"), "templates": say.T("feature templates", "特征模板"),
	"variables": say.T("variables and their values", "变量及其取值"), "edges": say.T("edges", "边"), "given": say.T("observed", "已观测"),
	"set": say.T("values", "取值"), "rows": say.T("rows of transitions (from: the earlier label; to: the later)", "转移矩阵的行（from：前一个标记；to：后一个）"),
}

// symbols gives the keys that hold a vector or a matrix their names in formulas.
var symbols = map[string]string{
	"pi": "π", "a": "A", "b": "B", "end": "end",
	"emissions": "emissions", "transitions": "transitions", "start_transitions": "start", "end_transitions": "end",
}

func caption(key string) say.Text { return cmp.Or(captions[strings.ToLower(key)], say.S(key)) }

// statement returns the step that states the problem's model.
func (p Problem) statement() lesson.Step {
	var facts [][]say.Text
	var matrices lesson.Matrices
	var tables []lesson.Figure
	for _, pair := range p.File.Root().Pairs() {
		key, value := strings.ToLower(pair.Key.Text()), pair.Value
		switch {
		case slices.Contains(unstated, key), slices.Contains([]string{"y", "data", "test"}, key) && p.solvedWithout(key):
		case key == "features":
			tables = append(tables, p.features(value))
		case key == "matrices":
			for k, item := range value.List() {
				matrices = append(matrices, p.matrix("M"+say.Sub(k+1), key, item))
			}
		case symbols[key] != "" && value.IsList():
			matrices = append(matrices, p.matrix(symbols[key], key, value))
		case value.IsMap():
			var rows [][]say.Text
			for _, pair := range value.Pairs() {
				rows = append(rows, []say.Text{say.S(pair.Key.Text()), say.S(inline(pair.Value, false))})
			}
			tables = append(tables, textTable(caption(key), nil, rows))
		case key == "factors", key == "conditionals":
			for _, item := range value.List() {
				tables = append(tables, p.factor(item))
			}
		case value.IsList() && slices.ContainsFunc(value.List(), modelfile.Node.IsMap):
			tables = append(tables, records(caption(key), value.List()))
		case !value.IsList() && !value.IsMap() && strings.Contains(value.Text(), "\n"):
			tables = append(tables, lines(caption(key), value.Text()))
		default:
			facts = append(facts, []say.Text{caption(key), say.S(inline(value, false))})
		}
	}
	step := lesson.Step{Figures: []lesson.Figure{textTable(say.Text{}, nil, facts)}}
	if slices.ContainsFunc(matrices, func(m lesson.Matrix) bool { return m.Cols > 3 }) { // side by side, text would cut them short
		for _, m := range matrices {
			step.Figures = append(step.Figures, lesson.Matrices{m})
		}
	} else if len(matrices) > 0 {
		step.Figures = append(step.Figures, matrices)
	}
	step.Figures = append(step.Figures, tables...)
	return step
}

// solvedWithout reports whether the answers stay the same without a key. The paper then leaves it out: y may well be the best path.
func (p Problem) solvedWithout(key string) bool {
	file, err := p.File.Without(key)
	if err != nil {
		return false
	}
	model, err := kinds.Build(file)
	return err == nil && !slices.ContainsFunc(p.Questions, func(q Question) bool {
		return !model.Sheet.Has(q.Cell) || answer(model.Sheet, q.Cell) != answer(p.Model.Sheet, q.Cell)
	})
}

// reading says what sort of model it is and how its numbers are read.
func (p Problem) reading() say.Text {
	has := func(key string) bool { return p.File.Get(key).Exists() }
	kind, sort := "crf", say.T("A linear-chain conditional random field is given below.", "给定如下线性链条件随机场。")
	if has("kind") {
		kind = strings.ToLower(p.File.Get("kind").Text())
	}
	switch kind {
	case "crf":
	case "hmm":
		return say.T("A hidden Markov model λ = (A, B, π) is given below, with what was observed. A row of A is the state now and a column the next; B has a row for each state.",
			"给定如下隐马尔可夫模型 λ = (A, B, π) 和观测序列。A 的行是当前状态，列是下一个状态；B 的每一行对应一个状态。")
	case "memm":
		sort = say.T("A maximum-entropy Markov model is given below: each step is normalised on its own.", "给定如下最大熵马尔可夫模型，每一步单独规范化。")
	case "semicrf":
		sort = say.T("A semi-Markov conditional random field is given below: its labels cover segments.", "给定如下半马尔可夫条件随机场，标记作用于片段。")
	default:
		return say.T("The model is given below.", "给定如下模型。")
	}
	switch {
	case has("matrices"):
		return say.Sentences(sort, say.T("Matrix Mᵢ weighs the step into position i; its row is the earlier label. Unless stated, the first label stands for start and for stop.",
			"矩阵 Mᵢ 给出进入位置 i 那一步的权重，行是前一个标记。如无说明，start 和 stop 都用第一个标记代表。"))
	case has("emissions"):
		return say.Sentences(sort, say.T("A path's score adds the emission score of each of its labels and the transition score of each of its steps. Unless stated, a transition's row is the earlier label.",
			"路径的得分是各位置的发射得分（emissions）与各步的转移得分（transitions）之和。如无说明，转移矩阵的行是前一个标记。"))
	}
	return say.Sentences(sort, say.T("A feature is 1 where it fires and 0 elsewhere; a→b at i means yᵢ₋₁=a and yᵢ=b.",
		"特征在满足条件时取 1，否则取 0；“a→b，位置 i” 指 yᵢ₋₁=a 且 yᵢ=b。"))
}

func textTable(title say.Text, head []say.Text, rows [][]say.Text) lesson.Table {
	return lesson.Table{Title: title, Head: head, Rows: len(rows), At: func(row int) (entries []lesson.Entry) {
		for _, text := range rows[row] {
			entries = append(entries, lesson.Entry{Text: cmp.Or(text, say.S(" "))})
		}
		return entries
	}}
}

// inline writes a value on one line, in brackets if it stands within another.
func inline(node modelfile.Node, within bool) string {
	var items []string
	switch {
	case node.IsList():
		for _, item := range node.List() {
			items = append(items, inline(item, true))
		}
	case node.IsMap():
		for _, pair := range node.Pairs() {
			items = append(items, pair.Key.Text()+": "+inline(pair.Value, true))
		}
	case within:
		return ws.Quote(node.Text())
	default:
		return node.Text()
	}
	if within {
		return "(" + strings.Join(items, ", ") + ")"
	}
	return strings.Join(items, ", ")
}

func (p Problem) features(node modelfile.Node) lesson.Table {
	var rows [][]say.Text
	for _, item := range node.List() {
		name := item.Get("name").Text()
		var fires say.Text
		if id := ws.Named("w", name); p.Model.Sheet.Has(id) {
			fires = p.Model.Sheet.About(id)
		}
		if fires.IsZero() || strings.Contains(fires.EN, "…") { // the screen's wording cuts long lists short
			var conditions []string
			for _, pair := range item.Pairs() {
				if key := strings.ToLower(pair.Key.Text()); key != "name" && key != "weight" {
					conditions = append(conditions, key+": "+inline(pair.Value, pair.Value.IsList()))
				}
			}
			fires = say.S(strings.Join(conditions, "; "))
		}
		rows = append(rows, []say.Text{say.S(name), fires, say.S(item.Get("weight").Text())})
	}
	return textTable(say.Text{}, []say.Text{say.T("feature", "特征"), say.T("fires on", "取 1 的条件"), say.T("weight", "权值")}, rows)
}

// words returns the list under a top-level key, if there is one of n items.
func (p Problem) words(key string, n int) []string {
	if node := p.File.Get(key); node.Exists() && len(node.Words()) == n {
		return node.Words()
	}
	return nil
}

func (p Problem) matrix(title, key string, node modelfile.Node) lesson.Matrix {
	rows := node.List()
	for len(rows) == 1 && rows[0].IsList() && rows[0].List()[0].IsList() { // a tensor's batch of one
		rows = rows[0].List()
	}
	vector := !rows[0].IsList()
	if vector {
		rows = []modelfile.Node{node}
	}
	m := lesson.Matrix{Title: title, Rows: len(rows), Cols: len(rows[0].List()), At: func(row, col int) lesson.Entry {
		return lesson.Label(rows[row].List()[col].Text())
	}}
	if m.ColNames = p.words("labels", m.Cols); key == "b" {
		m.ColNames = p.words("symbols", m.Cols)
	}
	switch {
	case key == "emissions":
		for i := range m.Rows {
			m.RowNames = append(m.RowNames, "i="+counted(i))
		}
	case !vector:
		m.RowNames = p.words("labels", m.Rows)
	}
	return m
}

// factor lists a graph's factor or conditional with one assignment to a row.
func (p Problem) factor(item modelfile.Node) lesson.Figure {
	names := func(key string) []string {
		if !item.Get(key).Exists() {
			return nil
		}
		return item.Get(key).Words()
	}
	over, title := names("over"), "ψ("+strings.Join(names("over"), ",")+")"
	if of, parents := names("of"), names("parents"); of != nil {
		over, title = slices.Concat(parents, of), "P("+strings.TrimSuffix(of[0]+"|"+strings.Join(parents, ","), "|")+")"
	}
	var rows [][]say.Text
	var descend func(node modelfile.Node, assigned []say.Text) bool
	descend = func(node modelfile.Node, assigned []say.Text) bool {
		if len(assigned) == len(over) {
			rows = append(rows, append(assigned, say.S(inline(node, false))))
			return true
		}
		values := p.File.At("variables", over[len(assigned)])
		if !values.IsList() || !node.IsList() || len(node.List()) != len(values.List()) {
			return false
		}
		for k, inner := range node.List() {
			if !descend(inner, append(slices.Clip(assigned), say.S(values.Words()[k]))) {
				return false
			}
		}
		return true
	}
	if !item.Get("table").Exists() || !descend(item.Get("table"), nil) {
		return records(say.Text{}, []modelfile.Node{item})
	}
	var head []say.Text
	for _, name := range append(over, title) {
		head = append(head, say.S(name))
	}
	return textTable(say.Text{}, head, rows)
}

// records sets out a list of mappings with a column for each key, and any other list with an item to a line.
func records(title say.Text, items []modelfile.Node) lesson.Table {
	var keys []string
	var head []say.Text
	rows := make([][]say.Text, len(items))
	if slices.ContainsFunc(items, func(item modelfile.Node) bool { return !item.IsMap() }) {
		for k, item := range items {
			rows[k] = []say.Text{say.S(inline(item, false))}
		}
		return textTable(title, nil, rows)
	}
	for _, item := range items {
		for _, pair := range item.Pairs() {
			if key := strings.ToLower(pair.Key.Text()); !slices.Contains(keys, key) {
				keys, head = append(keys, key), append(head, caption(key))
			}
		}
	}
	for k, item := range items {
		rows[k] = make([]say.Text, len(keys))
		for column, key := range keys {
			if value := item.Get(key); value.Exists() {
				rows[k][column] = say.S(inline(value, false))
			}
		}
	}
	return textTable(title, head, rows)
}

func lines(title say.Text, text string) lesson.Table {
	var rows [][]say.Text
	for line := range strings.Lines(text) {
		rows = append(rows, []say.Text{say.S(strings.TrimSpace(line))})
	}
	return textTable(title, nil, rows)
}
