package draw

import (
	"slices"

	"crfx/internal/lesson"
)

// nameRoom is the most columns that a label or a word takes in a figure.
const nameRoom = 14

// matrices shows fewer columns of large matrices until the row fits, and carries small ones over to another band.
func (p Pen) matrices(row lesson.Matrices, width, height int) []Line {
	const keptWhole = 4
	headed := slices.ContainsFunc(row, func(m lesson.Matrix) bool { return m.ColNames != nil })
	widest := slices.MaxFunc(row, func(a, b lesson.Matrix) int { return a.Cols - b.Cols }).Cols
	shortest := slices.MinFunc(row, func(a, b lesson.Matrix) int { return a.Rows - b.Rows }).Rows
	entries := make([]map[[2]int]Line, len(row))
	for k := range entries {
		entries[k] = map[[2]int]Line{}
	}
	lay := func(cols int) (bands []Line, total int) {
		blocks := make([][]Line, len(row))
		for k, m := range row {
			blocks[k] = p.matrix(m, cols, height, shortest, headed, func(r, c int) Line {
				if entries[k][[2]int{r, c}] == nil {
					entries[k][[2]int{r, c}] = p.Entry(m.At(r, c), (width-12)/min(cols, m.Cols, 2)-4)
				}
				return entries[k][[2]int{r, c}]
			})
			total += widthOf(blocks[k])
		}
		return banded(blocks, width), total
	}
	// A trial with a few columns tells about how many fit.
	cols := min(widest, keptWhole)
	bands, total := lay(cols)
	if guess := min(widest, cols*width/max(total, 1)+1); total <= width && guess > cols {
		cols = guess
		bands, total = lay(cols)
	}
	for cols > 1 && (Widest(bands) > width || (total > width && (widest > keptWhole || len(bands) > height))) {
		cols--
		bands, total = lay(cols)
	}
	return bands
}

// banded sets blocks side by side, starting again below when the width is used up.
func banded(blocks [][]Line, width int) (lines []Line) {
	var band []Line
	used := 0
	for _, block := range blocks {
		if used > 0 && used+widthOf(block) > width {
			lines, band, used = append(lines, band...), nil, 0
		}
		band = Beside(band, used, block)
		used += widthOf(block)
	}
	return append(lines, band...)
}

// matrix draws one matrix with its sign and title, showing at most the given number of columns.
// The sign stands halfway down the shortest matrix of the row.
func (p Pen) matrix(m lesson.Matrix, cols, height, shortest int, headed bool, entry func(r, c int) Line) []Line {
	top := 1
	if headed {
		top = 2
	}
	rows, columns := visible(m.Rows, max(3, height-top), m.Row), Window(m.Cols, cols, m.Col)
	body := make([]Line, len(rows))
	if len(rows) < m.Rows {
		body = append(body, nil)
	}
	for k := range body {
		body[k] = make(Line, 0, (spansPerEntry+1)*(len(columns)+2))
	}
	var heading Line
	add := func(name Line, cell func(k int) Line) {
		cells := append(make([]Line, 0, 1+len(body)), name)
		for k := range body {
			cells = append(cells, cell(k))
		}
		width := widthOf(cells)
		heading = heading.plus(name, width)
		for k := range body {
			body[k] = body[k].plus(cells[k+1], width)
		}
	}
	same := func(text string) func(int) Line { return func(int) Line { return Line{p.Span(text, Quiet)} } }
	named := func(names []string, k, room int) Line {
		if names == nil {
			return nil
		}
		return append(append(Line{Gap(1)}, p.Shortened(Line{p.Span(names[k], Quiet)}, room)...), Gap(1))
	}
	add(nil, func(k int) Line {
		if k != (min(len(body), shortest)-1)/2 || m.Sign == "" {
			return Line{Gap(1)}
		}
		return Line{Gap(1), p.Span(m.Sign, Text), Gap(2)}
	})
	add(nil, func(k int) Line {
		if k >= len(rows) {
			return nil
		}
		return named(m.RowNames, rows[k], nameRoom)
	})
	left := heading.Width()
	add(nil, func(k int) Line { return p.bracket("[⎡⎢⎣", k, len(body)) })
	if columns[0] > 0 {
		add(nil, same("…"))
	}
	for place, c := range columns {
		if place > 0 {
			add(nil, same(" "))
		}
		add(named(m.ColNames, c, nameRoom/2), func(k int) Line {
			if k >= len(rows) {
				return Line{Gap(1), p.Span("⋮", Quiet)}
			}
			return entry(rows[k], c)
		})
	}
	if columns[len(columns)-1] < m.Cols-1 {
		add(nil, same("…"))
	}
	add(nil, func(k int) Line { return append(p.bracket("]⎤⎥⎦", k, len(body)), Gap(1)) })
	title := append(Line{Gap(left)}, Line{p.Span(m.Title, Strong)}.Centred(heading.Width()-left-1)...)
	return append([]Line{title, heading}[:top], body...)
}

// bracket returns line k of a bracket of the given height, from its whole, top, middle and bottom forms.
func (p Pen) bracket(forms string, k, height int) Line {
	form := 2
	switch {
	case height == 1:
		form = 0
	case k == 0:
		form = 1
	case k == height-1:
		form = 3
	}
	return Line{p.Span(string([]rune(forms)[form]), Quiet)}
}
