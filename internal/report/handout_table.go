package report

import (
	"fmt"
	"slices"

	"crfx/internal/draw"
	"crfx/internal/lesson"
	"crfx/internal/say"
)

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
