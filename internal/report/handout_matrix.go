package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"crfx/internal/draw"
	"crfx/internal/lesson"
	"crfx/internal/say"
)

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
			names = append(names, "")
			if shown[k] != ellipsis {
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
		m := matrix{
			sign: h.text(say.S(s.Sign)), title: h.text(say.S(s.Title)),
			rowNames: names(s.RowNames, rows), colNames: names(s.ColNames, cols),
		}
		for _, r := range rows {
			row := make([]entry, len(cols))
			for k, c := range cols {
				switch {
				case r == ellipsis:
					row[k].text = "⋮"
				case c == ellipsis:
					row[k].text = "⋯"
				default:
					row[k] = h.entry(s.At(r, c))
					if row[k].text != "" {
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
		cells[c] = mathTeX(e.text)
		if e.tone == lesson.Chosen {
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
