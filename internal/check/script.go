package check

import (
	"regexp"
	"slices"
	"strings"

	"crfx/internal/check/paper"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// script is one writer's answers while they are being marked.
type script struct {
	*Marker
	answers []*answer
	// latest holds the last answer given for each cell, which is the one that counts.
	latest map[*cell]*answer
	// diagnosed counts the wrong answers whose causes have been sought.
	diagnosed int
	shape     int
}

// answer is a mark in the making.
type answer struct {
	Mark
	cell    *cell
	written written
	// scale is OpExp or OpLn if the answer gives that of its cell, as δ may.
	scale   ws.Op
	judging bool
	from    []*answer // the wrong answers from which it is carried
	earlier *answer   // the answer for the same cell before it
}

func (m *Marker) newScript() *script { return &script{Marker: m, latest: map[*cell]*answer{}} }

// maxLine is the most bytes in one statement: enough for a path of 100,000 labels.
const maxLine = 1 << 20

func (s *script) refuse(line paper.Line, id ws.ID, err error) {
	mark := Mark{
		Line: line.Number, Cell: id, Shown: line.Cell, Typed: line.Answer(),
		Given: line.Answer(), Verdict: Unreadable, Diagnosis: sentence(say.Explain(err)),
	}
	if !id.IsZero() {
		mark.Shown = s.sheet.Shown(id)
	}
	s.answers = append(s.answers, &answer{Mark: mark})
}

// add takes a line's answer for a cell, or its answers for the entries of a vector or a matrix.
func (s *script) add(id ws.ID, line paper.Line) {
	if line.Answer() == "" {
		return
	}
	if len(line.Answer()) > maxLine {
		s.refuse(line, id, say.Fail("the line is longer than the limit of 1 MB", "这一行超过了 1 MB 的上限"))
		return
	}
	c := s.cell(id)
	if grid, ok := c.truth().(ws.Grid); ok {
		s.addEntries(id, grid, line)
		return
	}
	w, err := s.readValue(c, line.Steps)
	if err != nil {
		s.refuse(line, id, err)
		return
	}
	a := &answer{Mark: Mark{Line: line.Number, Cell: id, Shown: c.shown(), Typed: line.Answer()}, cell: c, written: w, earlier: s.latest[c]}
	if a.earlier != nil {
		a.earlier.Superseded = true
	}
	if other := c.traits().OtherScale; other != 0 && !a.fits(c.truth()) && w.fits(apply(other, c.truth())) {
		a.scale = other
	}
	s.answers, s.latest[c] = append(s.answers, a), a
}

var wordsAfterBracket = regexp.MustCompile(`^[(（\[].*[)）\]]\s*\pL{2}[^)）\]]*$`)

func (s *script) addEntries(id ws.ID, grid ws.Grid, line paper.Line) {
	cells, rows := s.Entries(id), paper.Rows(line.Answer())
	entries := slices.Concat(rows...)
	if len(entries) != len(cells) {
		cells = Essential(cells)
	}
	ragged := grid.Rows > 1 && len(rows) > 1 && slices.ContainsFunc(rows, func(row []string) bool { return len(row) != len(rows[0]) })
	reshaped := len(rows) > 1 && len(rows[0]) > 1 && len(rows) != grid.Rows && grid.Rows > 1
	switch {
	case len(entries) == len(cells) && !ragged && !reshaped:
	case wordsAfterBracket.MatchString(line.Answer()):
		s.refuse(line, id, say.Fail("there is text after the closing bracket. Start a remark with #.",
			"右括号后面还有文字。备注请以 # 开头。"))
		return
	case grid.Rows == 1:
		s.refuse(line, id,
			say.Fail("this vector has {1} entries, and the line has {2}. Put commas between them, and write decimals with a point.",
				"这个向量有 {1} 个分量，这一行却有 {2} 个。分量之间请用逗号，小数请用小数点。", say.N(grid.Cols), say.N(len(entries))))
		return
	default:
		s.refuse(line, id, say.Fail("this matrix has {1} rows of {2} entries. Write it row by row, as in [1, 2; 3, 4].",
			"这个矩阵有 {1} 行，每行 {2} 个元素。请逐行书写，如 [1, 2; 3, 4]。", say.N(grid.Rows), say.N(grid.Cols)))
		return
	}
	steps := make([][]string, len(cells))
	for _, step := range line.Steps {
		if working := slices.Concat(paper.Rows(step)...); len(working) == len(cells) {
			for k, entry := range working {
				steps[k] = append(steps[k], paper.Steps(entry)...)
			}
		}
	}
	for k, entry := range cells {
		s.add(entry, paper.Line{Number: line.Number, Steps: steps[k]})
	}
}

// chooseScale reads the δs that are right on neither scale on the one that most of the right ones have.
func (s *script) chooseScale() {
	lead, open := 0, []*answer(nil)
	for _, a := range s.answers {
		switch {
		case a.cell == nil || a.cell.traits().OtherScale == 0:
		case a.scale != 0:
			lead++
		case a.fits(a.cell.truth()):
			lead--
		default:
			open = append(open, a)
		}
	}
	for _, a := range open {
		other, truth := a.cell.traits().OtherScale, a.cell.truth()
		if (lead > 0 && (!a.isAbout(truth) || a.isAbout(apply(other, truth)))) || (lead == 0 && a.looksLike(other)) {
			a.scale = other
		}
	}
}

// isAbout reports whether an answer is within a fifth of a value.
func (a *answer) isAbout(v ws.Value) bool { return ws.Same(a.written.value(), v, 0.2) }

// looksLike reports whether an answer can only be a logarithm: a product of weights is never negative.
func (a *answer) looksLike(scale ws.Op) bool {
	given, ok := a.written.value().(ws.Number)
	return ok && scale == ws.OpLn && given.Frac < 0 && !a.fits(apply(ws.OpNegate, a.cell.truth()))
}

func apply(op ws.Op, v ws.Value) ws.Value {
	if op == 0 {
		return v
	}
	return defined(ws.Expr{Op: op}.Combine(v))
}

// fits reports whether the answer is a right way to write this value of its cell.
func (a *answer) fits(v ws.Value) bool { return a.written.fits(apply(a.scale, v)) }

// own returns the value that the writer has for the cell, on the cell's own scale.
func (a *answer) own() ws.Value { return a.unscaled(a.written.value()) }

func (a *answer) unscaled(v ws.Value) ws.Value {
	switch a.scale {
	case ws.OpExp:
		return apply(ws.OpLn, v)
	case ws.OpLn:
		return apply(ws.OpExp, v)
	}
	return v
}

// sentence gives a clause a capital and a full stop, unless it starts with a name or has its stop already.
func sentence(t say.Text) say.Text {
	if t.IsZero() {
		return t
	}
	if first, _, _ := strings.Cut(t.EN, " "); strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" && first != "" {
		t.EN = strings.ToUpper(t.EN[:1]) + t.EN[1:]
	}
	if !strings.HasSuffix(t.EN, ".") && !strings.HasSuffix(t.EN, "?") {
		t.EN += "."
	}
	if !strings.HasSuffix(t.ZH, "。") && !strings.HasSuffix(t.ZH, "？") {
		t.ZH += "。"
	}
	return t
}
