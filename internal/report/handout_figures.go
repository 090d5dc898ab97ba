package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"crfx/internal/draw"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Of computed values a handout shows at most so many; what a paper states in words it shows in full.
const (
	mostRows    = 64
	mostColumns = 16
	mostStated  = 5000
	entryRoom   = 72
)

// figure is a lesson's figure made ready to set. At most one of the fields after source is filled in.
type figure struct {
	source   lesson.Figure
	table    *table
	matrices []matrix
	trellis  *trellis
	formulas []string // rows of TeX

	// Of two figures with the same shape, one that has all the other's facts makes it needless.
	shape string
	facts []string
}

// entry is a figure's entry with its value looked up.
type entry struct {
	text   string
	isMath bool
	grid   [][]entry // if it is a whole vector or matrix
	isBar  bool
	length float64 // of a bar, from 0 to 1
	tone   lesson.Tone
}

func (e entry) stands() bool { return e.tone == lesson.Lit || e.tone == lesson.Chosen }

func (h *handout) entry(e lesson.Entry) entry {
	var value ws.Value
	switch {
	case !e.Text.IsZero():
		return entry{text: strings.TrimSpace(h.text(e.Text)), tone: e.Tone}
	case !e.Cell.IsZero():
		value = h.Sheet.Value(e.Cell)
	case e.Expr.Op != ws.OpGiven:
		value = ws.Eval(e.Expr, h.Sheet.Value)
	default:
		return entry{}
	}
	out := entry{text: h.text(h.Sheet.Show(value, h.Pen.Digits, entryRoom)), tone: e.Tone}
	switch value := value.(type) {
	case ws.Number:
		if out.isMath = true; e.Bar != 0 {
			out = entry{isBar: true}
			if length := math.Abs(value.Float64() / e.Bar); !math.IsNaN(length) {
				out.length = min(1, length)
			}
		}
	case ws.Symbolic:
		out.isMath = true
	case ws.Grid:
		for r := 0; r < value.Rows && max(value.Rows, value.Cols) <= mostColumns; r++ {
			out.grid = append(out.grid, make([]entry, value.Cols))
			for c := range value.Cols {
				out.grid[r][c] = h.entry(lesson.Value(value.Cell(r, c)))
			}
		}
	}
	return out
}

func (h *handout) entries(row []lesson.Entry) (entries []entry) {
	for _, e := range row {
		entries = append(entries, h.entry(e))
	}
	return entries
}

// convert prepares the figures of a page, which may be nil.
func (h *handout) convert(sources []lesson.Figure, p *page) (figures []figure) {
	for k, source := range sources {
		f := figure{source: source, shape: fmt.Sprintf("%T", source)}
		switch source := source.(type) {
		case lesson.Table:
			h.table(&f, source)
		case lesson.Matrices:
			// Matrices that only stand side by side are printed, or not, one by one.
			if len(source) > 1 && !slices.ContainsFunc(source, func(m lesson.Matrix) bool { return m.Sign != "" }) {
				for _, m := range source {
					figures = append(figures, h.convert([]lesson.Figure{lesson.Matrices{m}}, nil)...)
				}
				continue
			}
			h.matrices(&f, source)
		case lesson.Trellis:
			h.trellis(&f, source, p, k)
		case lesson.Terms:
			h.terms(&f, source)
		case lesson.Rule:
			for _, formula := range source {
				f.formulas = append(f.formulas, h.unaligned(formula, lineWidth)...)
			}
			f.facts = source
		case lesson.Curve: // a later one has grown
			f.shape += h.text(source.Title) + h.text(source.XLabel)
			for _, s := range source.Series {
				for at := range min(s.N, mostRows) {
					x, y := s.At(at)
					f.facts = append(f.facts, fmt.Sprint(s.Name, x, y))
				}
			}
		case lesson.Graph:
			f.facts = []string{fmt.Sprint(source)}
		default:
			f.facts = []string{plainText(h.Figure(source, 10*formulaWidth, figureHeight))}
		}
		if len(f.facts) > 0 {
			figures = append(figures, f)
		}
	}
	return figures
}

func plainText(lines []draw.Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.String() + "\n")
	}
	return text.String()
}

// table has rows of equal length.
type table struct {
	title      string
	head, foot []entry
	rows       [][]entry
	remark     string // says what is left out
}

func isStated(row []lesson.Entry) bool {
	return !slices.ContainsFunc(row, func(e lesson.Entry) bool { return !e.Cell.IsZero() || e.Text.IsZero() })
}

// isMark reports whether an entry only points at its row.
func (e entry) isMark() bool { return e.text == "●" || e.text == "▸" }

func (h *handout) table(f *figure, source lesson.Table) {
	if source.Rows == 0 {
		return
	}
	t, most := &table{title: h.text(source.Title), foot: h.entries(source.Foot)}, mostRows
	if isStated(source.At(0)) {
		most = mostStated
	} else if source.Rows > mostRows { // it cannot be complete, so a sample will do
		most = mostRows / 4
	}
	for _, heading := range source.Head {
		t.head = append(t.head, entry{text: h.text(heading)})
	}
	shown := draw.Window(source.Rows, most, 0, source.Row)
	if len(shown) < source.Rows {
		t.remark = h.text(say.T("{1} of {2} rows are shown.", "共 {2} 行，只列出 {1} 行。", say.N(len(shown)), say.N(source.Rows)))
	}
	columns := max(len(t.head), len(t.foot))
	for _, row := range shown {
		t.rows = append(t.rows, h.entries(source.At(row)))
		columns = max(columns, len(t.rows[len(t.rows)-1]))
	}
	fill := func(row []entry) []entry { return append(row, make([]entry, columns-len(row))...) }
	if t.head != nil {
		t.head = fill(t.head)
	}
	if t.foot != nil {
		t.foot = fill(t.foot)
	}
	for r := range t.rows {
		t.rows[r] = fill(t.rows[r])
	}
	for r, row := range append(slices.Clip(t.rows), t.foot) {
		for c, e := range row {
			if e.text != "" && !e.isMark() {
				f.facts = append(f.facts, fmt.Sprint(r, ",", c, ":", e.text))
			}
		}
	}
	for c := 0; c < min(2, len(t.head)); c++ { // columns may be added on the right
		f.shape += t.head[c].text + "\n"
	}
	f.table, f.shape = t, f.shape+t.title+fmt.Sprint(source.Rows)
}

// all returns the head, the rows and the foot, as far as there are any.
func (t *table) all() [][]entry {
	return slices.DeleteFunc(slices.Concat([][]entry{t.head}, t.rows, [][]entry{t.foot}), func(row []entry) bool { return row == nil })
}

// columns returns those in which some row has what counts.
func (t *table) columns(counts func(entry) bool) (columns []int) {
	for c := range t.rows[0] {
		if slices.ContainsFunc(t.all(), func(row []entry) bool { return counts(row[c]) }) {
			columns = append(columns, c)
		}
	}
	return columns
}

// matrix has an ellipsis wherever rows or columns are left out.
type matrix struct {
	sign, title        string
	rowNames, colNames []string
	rows               [][]entry
}

// ellipsis stands among a matrix's rows or columns for those left out.
const ellipsis = -1

func windowed(n, most, centre int) []int {
	shown := draw.Window(n, most, centre)
	if shown[len(shown)-1] < n-1 {
		shown = append(shown, ellipsis)
	}
	if shown[0] > 0 {
		shown = slices.Insert(shown, 0, ellipsis)
	}
	return shown
}

func (h *handout) matrices(f *figure, source lesson.Matrices) {
	names := func(all []string, shown []int) (names []string) {
		for k := 0; k < len(shown) && all != nil; k++ {
			if names = append(names, ""); shown[k] != ellipsis {
				names[k] = h.text(say.S(all[shown[k]]))
			}
		}
		return names
	}
	for _, s := range source {
		most := mostColumns * 3 / 4
		if isStated([]lesson.Entry{s.At(0, 0)}) {
			most = mostStated
		}
		rows, cols := windowed(s.Rows, 2*most, s.Row), windowed(s.Cols, most, s.Col)
		m := matrix{sign: h.text(say.S(s.Sign)), title: h.text(say.S(s.Title)), rowNames: names(s.RowNames, rows), colNames: names(s.ColNames, cols)}
		for _, r := range rows {
			row := make([]entry, len(cols))
			for k, c := range cols {
				switch {
				case r == ellipsis:
					row[k].text = "⋮"
				case c == ellipsis:
					row[k].text = "⋯"
				default:
					if row[k] = h.entry(s.At(r, c)); row[k].text != "" {
						f.facts = append(f.facts, fmt.Sprint(s.Title, ":", r, ",", c, ":", row[k].text))
					}
				}
			}
			m.rows = append(m.rows, row)
		}
		f.matrices, f.shape = append(f.matrices, m), f.shape+s.Sign+s.Title
	}
}

// width returns about how many characters wide the matrix is.
func (m matrix) width() (width int) {
	for c := range m.rows[0] {
		widest := 0
		for _, row := range m.rows {
			widest = max(widest, ansi.StringWidth(row[c].text))
		}
		width += widest + 2
	}
	return max(width, ansi.StringWidth(m.title)) + ansi.StringWidth(m.sign) + 8
}

// tex sets the matrix after its sign, around a body that the markup has set. In an equation its title goes under it.
func (m matrix) tex(body string, inEquation bool) string {
	switch {
	case m.title == "":
	case inEquation:
		body = `\underset{\textstyle ` + mathTeX(m.title) + "}{" + body + "}"
	default:
		body = mathTeX(m.title) + " = " + body
	}
	if word := strings.Trim(m.sign, "─▸ "); word != m.sign && strings.HasSuffix(m.sign, "▸") {
		return `\xrightarrow{\ ` + mathTeX(word) + `\ } ` + body
	} else if m.sign != "" {
		return "{} " + mathTeX(m.sign) + " " + body
	}
	return body
}

// entriesTeX returns a row's entries between &, with a box round those that stand out.
func entriesTeX(row []entry) string {
	cells := make([]string, len(row))
	for c, e := range row {
		if cells[c] = mathTeX(e.text); e.tone == lesson.Chosen {
			cells[c] = `\boxed{` + cells[c] + "}"
		}
	}
	return strings.Join(cells, " & ")
}

func bmatrix(rows [][]entry) string {
	lines := make([]string, len(rows))
	for r, row := range rows {
		lines[r] = entriesTeX(row)
	}
	return `\begin{bmatrix} ` + strings.Join(lines, ` \\ `) + ` \end{bmatrix}`
}

// terms writes a sum with each term's caption under a brace.
func (h *handout) terms(f *figure, source lesson.Terms) {
	name := h.text(say.S(h.Sheet.Shown(source.Cell)))
	row, used := mathTeX(name)+" &= ", 0.0
	for k := range min(source.Sum.N, mostTerms) {
		term, caption := h.entry(lesson.Entry{Expr: source.Sum.Arg(k)}).text, h.text(say.S(source.Sum.Tag(k)))
		width := max(typesetWidth(term), typesetWidth(caption), 22) + typesetWidth(" + ")
		if used += width; k > 0 && used > lineWidth-typesetWidth(name+"MM") {
			f.formulas, row, used = append(f.formulas, row), `&\qquad `, width
		}
		if k > 0 {
			row += " + "
		}
		row += `\underbrace{` + mathTeX(term) + "}_{" + mathTeX(caption) + "}"
		f.facts = append(f.facts, caption+":"+term)
	}
	if rest := source.Sum.N - mostTerms; rest > 0 {
		f.formulas, row = append(f.formulas, row), `&\qquad `+mathTeX(h.text(say.T("+ … {1} more", "+ … 还有 {1} 项", say.N(rest))))
	}
	f.formulas = append(f.formulas, row)
}
