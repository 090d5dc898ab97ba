// Package scores reads a CRF given by tables of scores, as a neural tagger's last
// layer has them, and follows the gold path to the loss and its gradient.
package scores

import (
	"slices"
	"strings"

	"crfx/internal/kinds/chain"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Read reads a CRF given by emissions and transitions.
func Read(file *modelfile.File) (*chain.Chain, error) {
	file.Root().Only("labels", "x", "y", "emissions", "transitions", "start_transitions", "end_transitions", "rows", "start", "stop")
	l := &layer{file: file}
	for _, read := range []func(){l.readLabels, l.readEmissions, l.readTransitions, l.checkEndsAreNamed, l.checkLayout, l.readChanges} {
		if read(); file.Err() != nil {
			return nil, file.Err()
		}
	}
	l.constraint = chain.ReadConstraint(file, l.labels.All)
	spec := chain.Spec{Origin: l.deriveStep, Reference: l.reference, ReadY: l.readGold}
	if l.free = l.potentials(); l.constraint.On {
		spec.Numbers = l.free.Allow(l.constraint.Legal)
	} else {
		spec.Numbers = l.free
	}
	var err error
	if l.Chain, err = chain.New(file, chain.NewFrame(l.labels, l.words, len(l.emissions)), spec); err != nil {
		return nil, err
	}
	l.constraint.Attach(l.Chain)
	l.addScores()
	l.addBugs()
	l.DefineSentence("x", nil)
	l.Model.Lessons = append(l.Model.Lessons, l.modelLesson())
	l.Model.Lessons = append(append(l.Model.Lessons, l.Lessons()...), newLoss(l).lesson())
	if file.Get("y").Exists() {
		l.Model.Opens = "loss"
	}
	return l.Chain, nil
}

func (l *layer) readLabels() {
	start, stop, node := l.file.Get("start"), l.file.Get("stop"), l.file.Get("labels")
	l.start, l.stop = -1, -1
	if !start.Exists() && !stop.Exists() {
		l.listed = l.file.Labels()
	} else {
		l.listed = node.Names(modelfile.LabelNoun)
	}
	if start.Exists() {
		l.start = start.Among(l.listed)
	}
	if stop.Exists() {
		l.stop = stop.Among(l.listed)
	}
	var names []string
	for place, name := range l.listed.All {
		if place != l.start && place != l.stop {
			names, l.places = append(names, name), append(l.places, place)
		}
	}
	if len(names) == 0 || len(names) > modelfile.MaxLabels || slices.Contains(names, "start") || slices.Contains(names, "stop") {
		node.Fail("besides start and stop a model has from 1 to {1} labels, with other names than these two", "除 start 和 stop 外，模型应有 1 到 {1} 个标记，且不能与这两个重名", say.N(modelfile.MaxLabels))
	}
	l.labels = ws.NewNames(modelfile.LabelNoun, names)
	if rows := l.file.Get("rows"); rows.Exists() {
		if l.toFrom = strings.EqualFold(rows.Text(), "to"); !l.toFrom && !strings.EqualFold(rows.Text(), "from") {
			rows.Fail("\"rows\" is from (a row of the transitions is the earlier label) or to (the later one)", "“rows” 只能是 from（转移矩阵的行是前一个标记）或 to（行是后一个标记）")
		}
	}
}

// readTable reads a list, a pasted text or a file beside the model. It returns nil after a mistake.
func (l *layer) readTable(node modelfile.Node, want expected, path ...string) *table {
	n, err := nester{tensor: tensor{inPlace: true}}, error(nil)
	switch {
	case node.IsList():
		n.listed(node)
	case !node.Exists() || node.IsMap():
		node.List()
	case namesFile(node.Text()):
		n.tensor, err = readFile(l.file.Beside(func() string { return n.list() }, path...), want)
	default:
		err = n.printed(node.Text())
	}
	t := &table{tensor: n.tensor, path: path}
	if err == nil && l.file.Err() == nil {
		t.rows, t.cols, err = t.size()
	}
	if err != nil {
		node.Fail("{1}: {2}", "{1}：{2}", say.S(path[0]), say.Explain(err))
	}
	if l.file.Err() != nil {
		return nil
	}
	return t
}

// checkWidth records a mistake unless a table has a column for each label, with or without start and stop.
func (l *layer) checkWidth(node modelfile.Node, t *table) {
	if t.cols == len(l.places) || t.cols == len(l.listed.All) {
		return
	}
	var hint say.Text
	if t.rows == len(l.places) {
		hint = say.T("It may need transposing.", "可能需要转置。")
	}
	node.Fail("{1} has rows of {2}, but the model has {3}. {4}", "{1} 每行有 {2}，但标记有 {3}。{4}",
		say.S(t.path[0]), say.Count(t.cols, "entry", "entries", "项"), say.Count(len(l.places), "label", "labels", "个"), hint)
}

// readRow reads a table of one score for each label, standing or lying.
func (l *layer) readRow(node modelfile.Node, path ...string) *table {
	t := l.readTable(node, expected{labels: l.listed.All, rows: 1}, path...)
	if t == nil {
		return nil
	}
	if min(t.rows, t.cols) > 1 {
		node.Fail("{1} should be one row, not {2}", "{1} 应当只有一行，而不是 {2}", say.S(strings.Join(path, ": ")), spellShape(t.rows, t.cols))
	}
	t.rows, t.cols = 1, len(t.values)
	l.checkWidth(node, t)
	return t
}

func (l *layer) readEmissions() {
	node, x := l.file.Get("emissions"), l.file.Get("x")
	if x.Exists() {
		l.words, _ = l.file.Observations(len(l.places))
	}
	if node.IsMap() {
		l.readVocabulary(node, x)
		return
	}
	t := l.readTable(node, expected{labels: l.listed.All, rows: len(l.words)}, "emissions")
	if t == nil {
		return
	}
	l.checkWidth(node, t)
	node.CheckSize(t.rows, len(l.places))
	if x.Exists() && t.rows != len(l.words) {
		x.Fail("x has {1}, but the emissions have {2}: one is needed for each word", "x 有 {1}，而 emissions 有 {2}：每个词应当各有一行",
			say.Count(len(l.words), "word", "words", "个词"), say.Count(t.rows, "row", "rows", "行"))
	}
	l.emissions = make([]entry, t.rows)
	for r := range l.emissions {
		l.emissions[r] = entry{t, r * t.cols}
	}
}

// readVocabulary reads emissions that give a row for each word.
func (l *layer) readVocabulary(node, x modelfile.Node) {
	rows := map[string]*table{}
	var known []string
	for _, pair := range node.Pairs() {
		word := pair.Key.Text()
		rows[word], known = l.readRow(pair.Value, "emissions", word), append(known, word)
	}
	if !x.Exists() {
		x.Fail("the emissions are given by word, so give the sentence as \"x: some words\"", "emissions 是按词给出的，请用 “x: 若干个 词” 给出句子")
	}
	for _, word := range l.words {
		if rows[word] == nil {
			x.Fail("the emissions have no row for {1}. {2}", "emissions 中没有 {1} 的那一行。{2}", say.Quote(word), say.Suggest(word, known))
			return
		}
		l.emissions = append(l.emissions, entry{table: rows[word]})
	}
}

func (l *layer) readTransitions() {
	node, size := l.file.Get("transitions"), len(l.listed.All)
	t := l.readTable(node, expected{labels: l.listed.All, rows: size, square: true}, "transitions")
	if l.transitions = t; t != nil && (t.rows != size || t.cols != size) {
		var hint say.Text
		if t.rows == t.cols && t.rows > size && t.rows <= size+2 {
			hint = say.T("If it includes START and STOP, list them in \"labels\" and name them under \"start\" and \"stop\".", "如果其中含有 START 和 STOP，请把它们列入 “labels”，并用 “start” 和 “stop” 指明。")
		}
		node.Fail("transitions is {1}, but {2} labels need {3}. {4}", "transitions 是 {1} 的，而 {2} 个标记需要 {3}。{4}", spellShape(t.rows, t.cols), say.N(size), spellShape(size, size), hint)
	}
	boundary := func(key, inside string, place int) *table {
		node := l.file.Get(key)
		if !node.Exists() {
			return nil
		}
		if place >= 0 {
			node.Fail("\"{1}\" says that these scores are inside the transitions; give one or the other", "“{1}” 表示这些得分已在 transitions 里，二者只能给一个", say.S(inside))
		}
		return l.readRow(node, key)
	}
	l.starts, l.ends = boundary("start_transitions", "start", l.start), boundary("end_transitions", "stop", l.stop)
}

// readGold reads y as labels or, unless some label is a number, as the tag indices that code has: tensor([2, 2, 0, 1]).
func (l *layer) readGold(node modelfile.Node) []int {
	var indices nester
	if slices.ContainsFunc(l.listed.All, isNumber) || indices.printed(strings.Join(node.Words(), " ")) != nil {
		return node.Path(l.labels)
	}
	path := make([]int, len(indices.values))
	for k, index := range indices.values {
		if path[k] = slices.IndexFunc(l.places, func(place int) bool { return float64(place) == index }); path[k] < 0 {
			node.Fail("y has the tag index {1}, which is no label's. Indices count from 0 through \"labels\"; leave out padding, start and stop.",
				"y 中的标记编号 {1} 不对应任何标记。编号按 “labels” 的顺序从 0 数起；请去掉补位、start 和 stop。", say.S(ws.Float(index).Text(6)))
			return nil
		}
	}
	return path
}
