package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/arith"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// written is an answer, read as the sort of value that its cell holds.
type written interface {
	value() ws.Value
	// fits reports whether this is a right way to write v, which may be nil.
	fits(v ws.Value) bool
}

func (m *Marker) readValue(c *cell, steps []string) (written, error) {
	text := steps[len(steps)-1]
	switch truth := c.truth().(type) {
	case ws.Choice:
		return m.readLabels(text, truth)
	case ws.Path:
		return m.readPath(text, c, truth)
	case ws.Phrase:
		return readPhrase(text, truth)
	case ws.Symbolic:
		return readPolynomial(text)
	}
	return m.readNumber(steps)
}

var thousands = regexp.MustCompile(`^-?[1-9]\d{0,2}(?:(?:,\d{3}){2,}(?:\.\d+)?|,\d{3}\.\d+)$`)

// maxSteps bounds how far back a line's working is read.
const maxSteps = 8

func (m *Marker) readNumber(steps []string) (written, error) {
	text := steps[len(steps)-1]
	if folded := arith.Fold(text); thousands.MatchString(folded) {
		text = strings.ReplaceAll(folded, ",", "")
	}
	last, ok := readStep(text)
	if !ok {
		_, err := arith.Poly(text)
		if _, symbolic := m.sheet.NameOf(ws.Symbol); symbolic && err == nil {
			return readPolynomial(text)
		}
		if err == nil {
			err = say.Fail("{1} is not a number. End the line with one, or with arithmetic such as 1/3 or e^2.4.",
				"{1} 不是数值。行末请写数值，或 1/3、e^2.4 这样的算式。", say.Quote(text))
		}
		return nil, err
	}
	n := &number{figure: last.figure, tolerance: m.Tolerance}
	for _, earlier := range steps[max(0, len(steps)-maxSteps) : len(steps)-1] {
		if step, ok := readStep(earlier); ok {
			n.working = append(n.working, step)
		}
	}
	n.working = append(n.working, last)
	return n, nil
}

// polynomial is a symbolic answer, perhaps a ratio.
type polynomial struct{ ws.Symbolic }

func readPolynomial(text string) (written, error) {
	if node, err := arith.Parse(text); err == nil && node.Op == arith.Divide {
		num, errNum := node.Args[0].Eval()
		den, errDen := node.Args[1].Eval()
		if _, isNumber := den.Number(); errNum == nil && errDen == nil && !isNumber {
			return polynomial{ws.Symbolic{Num: num, Den: den}}, nil
		}
	}
	p, err := arith.Poly(text)
	return polynomial{ws.Symbolic{Num: p}}, err
}

func (p polynomial) value() ws.Value {
	if p.Den == nil {
		return ws.FromPoly(p.Num)
	}
	return p.Symbolic
}

// maxCrossTerms bounds the terms written to compare two ratios.
const maxCrossTerms = 1 << 14

func (p polynomial) fits(v ws.Value) bool {
	q, isSymbolic := v.(ws.Symbolic)
	if x, isNumber := v.(ws.Number); isNumber {
		q.Num = crf.Constant(x.Wide)
	} else if !isSymbolic {
		return false
	}
	if sameTerms(p.Num, q.Num) && sameTerms(p.Den, q.Den) {
		return true
	}
	times := func(num, den crf.Poly) crf.Poly {
		if den == nil {
			return num
		}
		return num.Mul(den)
	}
	return len(p.Num)*len(q.Den)+len(q.Num)*len(p.Den) <= maxCrossTerms && times(p.Num, q.Den).Near(times(q.Num, p.Den), exactly)
}

func sameTerms(given, truth crf.Poly) bool {
	return slices.EqualFunc(given, truth, func(g, t crf.Term) bool {
		return slices.Equal(g.Symbols, t.Symbols) && newFigure(g.Coef, g.Coef.String()).rounds(t.Coef)
	})
}

// labels is the answer to an argmax: one label, or several that are said to tie.
type labels []string

// label returns a typed label as the model spells it: N for n, 3 for ３ or q₃. One that the model lacks is only folded.
func (m *Marker) label(typed string) (spelled string, known bool) {
	for _, spelling := range []string{typed, strings.TrimPrefix(ws.Plain(typed), "q")} {
		if id, ok := m.sheet.Meant(ws.BestSoFar, ws.ID{Pos: 1, Args: ws.Quote(spelling)}); ok && id.Args != "" {
			return id.List()[0], true
		}
	}
	return arith.Fold(typed), false
}

var labelSigns = strings.NewReplacer("{", "(", "}", ")", "->", ",", "或", " 或 ")

func (m *Marker) readLabels(text string, truth ws.Choice) (written, error) {
	if slices.Contains(truth.Tied, text) {
		return labels{text}, nil
	}
	words, err := ws.Words(labelSigns.Replace(text))
	var l labels
	isOr := func(word string) bool { return word == "or" || word == "或" }
	for k, word := range words {
		word, known := m.label(word)
		_, notWhole := strconv.Atoi(word)
		switch {
		case len(words) > 2 && isOr(word):
		case k > 0 && !isOr(words[k-1]) && !known && notWhole != nil && !slices.Contains(truth.Tied, word):
			return nil, errLeftOver(word)
		case truth.Tied[0] == "start" && (word == "0" || strings.EqualFold(word, "start")): // the book sets ψ₁ = 0
			l = append(l, "start")
		default:
			l = append(l, word)
		}
	}
	if err == nil && len(l) == 0 {
		err = say.Fail("a label is missing", "缺少标记")
	}
	return l, err
}

func errLeftOver(text string) error {
	return say.Fail("{1} is no part of the answer. Take it out, or put # before it to make it a remark.",
		"{1} 不是答案的一部分。请删去它，或在它前面加 # 作为备注。", say.Quote(text))
}

func (l labels) value() ws.Value { return ws.Choice{Tied: l} }

func (l labels) fits(v ws.Value) bool {
	choice, ok := v.(ws.Choice)
	return ok && !slices.ContainsFunc(l, func(label string) bool { return !slices.Contains(choice.Tied, label) })
}

// path is a sequence of labels.
type path []string

var transposedPath = regexp.MustCompile(`([)）\]】])\s*(?:\^\{?T\}?|ᵀ|')$`)

func (m *Marker) readPath(text string, c *cell, truth ws.Path) (written, error) {
	words, err := ws.Words(strings.ReplaceAll(transposedPath.ReplaceAllString(text, "$1"), "->", ","))
	if err != nil || slices.Equal(words, truth.Labels) {
		return path(words), err
	}
	if n := len(truth.Labels); len(words) == 1 && n > 1 { // 121, or 1-2-1
		for _, separator := range []string{"", "-"} {
			if parts := strings.Split(words[0], separator); len(parts) == n {
				words = parts
				break
			}
		}
	}
	for k, word := range words {
		words[k], _ = m.label(word)
	}
	if last := len(words) - 1; last > 0 && ws.IsObservation(ws.Arg{Value: words[last]}) && last >= len(truth.Labels) {
		return nil, errLeftOver(words[last]) // which a path's score would take for the x of score(y,x)
	}
	// A path's score knows the model's ways to write one: with start and stop, or in segments.
	// A long path may go by a short name there.
	if score, ok := m.score(words, c); ok && len(score.List()) >= len(words)-2 && len(words) > 1 {
		return path(score.List()), nil
	} else if ok && len(words) == 1 && score.Args == ws.Quote(words[0]) {
		return path(words), nil
	}
	if n := len(words); n == len(truth.Labels)+2 && strings.EqualFold(words[0], "start") && strings.EqualFold(words[n-1], "stop") {
		words = words[1 : n-1]
	}
	if len(words) != len(truth.Labels) {
		return nil, say.Fail("{1} does not fit the sequence: a path gives each position a label, as in (1, 2, 1)",
			"{1} 与序列对不上：路径要给每个位置一个标记，如 (1, 2, 1)", say.Quote(text))
	}
	return path(words), nil
}

// score returns the cell that scores a path, in the scope of another.
func (m *Marker) score(labels []string, beside *cell) (ws.ID, bool) {
	return m.sheet.Meant(ws.PathScore, ws.ID{Pos: ws.NoPos, Args: ws.JoinArgs(labels), Scope: beside.id.Scope})
}

func (p path) value() ws.Value { return ws.Path{Labels: p} }

func (p path) fits(v ws.Value) bool {
	other, ok := v.(ws.Path)
	return ok && slices.Equal(p, other.Labels)
}

// phrase is yes, no, a set or a list of sets, as typed and in its canonical spelling.
type phrase struct{ typed, text string }

var (
	innerSet = regexp.MustCompile(`[{(\[][^{}()\[\]]*[})\]]`)
	// betweenSets matches what may part and enclose the sets of a list.
	betweenSets = regexp.MustCompile(`[\s,;{}()\[\]\\和与]+|\band\b`)
	valueSign   = regexp.MustCompile(`\s*=\s*`)
	synonyms    = map[string]string{
		"true": "yes", "是": "yes", "独立": "yes", "成立": "yes", "对": "yes", "independent": "yes",
		"false": "no", "否": "no", "不是": "no", "不独立": "no", "不成立": "no", "错": "no", "dependent": "no",
		"none": "", "无": "", "∅": "", "空集": "",
	}
)

func readPhrase(text string, truth ws.Phrase) (written, error) {
	spelled, err := canonical(text)
	isYesOrNo := func(text string) bool { return text == "yes" || text == "no" }
	if isYesOrNo(truth.Plain) && !isYesOrNo(spelled) && strings.ContainsAny(spelled, ", ") {
		err = say.Fail("answer just yes or no. Put # before a reason to make it a remark.", "请只回答“是”或“否”。理由前请加 # 作为备注。")
	}
	if err == nil || text == truth.Plain {
		return phrase{text, spelled}, nil
	}
	return nil, err
}

// canonical spells a phrase so that the order of sets, and of their members, does not matter.
// One that it cannot take apart is returned whole, with the reason.
func canonical(text string) (string, error) {
	text = strings.ToLower(strings.TrimSpace(arith.Fold(text)))
	if plain, ok := synonyms[text]; ok {
		return plain, nil
	}
	sets := innerSet.FindAllString(text, -1)
	if sets == nil {
		sets = strings.Split(text, ";")
	} else if rest := betweenSets.ReplaceAllString(innerSet.ReplaceAllString(text, " "), " "); strings.TrimSpace(rest) != "" {
		return text, errLeftOver(strings.TrimSpace(rest))
	}
	for k, set := range sets {
		sides := strings.Split(strings.Trim(set, "{}"), "|")
		for s, side := range sides {
			members, err := ws.Words(valueSign.ReplaceAllString(side, ":"))
			if err != nil {
				return text, err
			}
			sides[s] = strings.Join(slices.Sorted(slices.Values(members)), ",")
		}
		sets[k] = strings.Join(sides, "|")
	}
	slices.Sort(sets)
	return strings.Join(sets, " "), nil
}

func (p phrase) value() ws.Value { return ws.Phrase{Plain: p.typed} }

func (p phrase) fits(v ws.Value) bool {
	other, ok := v.(ws.Phrase)
	return ok && slices.ContainsFunc([]string{other.Plain, other.Shown.EN, other.Shown.ZH}, func(text string) bool {
		spelled, _ := canonical(text)
		return text != "" && p.text == spelled
	})
}
