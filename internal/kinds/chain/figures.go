package chain

import (
	"slices"
	"strconv"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Head gives a trellis column its position and word.
func (c *Chain) Head(i int) (heading, word string) {
	if i >= 1 && i <= len(c.Words) {
		word = c.Words[i-1]
	}
	if c.Timed {
		return "t=" + strconv.Itoa(i), word
	}
	return "i=" + strconv.Itoa(i), word
}

// Trellis returns the trellis of a family's cells, filled from position first to last, with node (i,y) in view.
func (c *Chain) Trellis(name string, first, last, i, y int) lesson.Trellis {
	return lesson.Trellis{
		First: 1, Last: c.N, Column: min(max(i, 1), c.N), Row: y, Labels: c.Labels.All, Head: c.Head, Bare: c.Timed,
		Node: func(i, y int) lesson.Entry {
			if i < first || i > last {
				return lesson.Entry{}
			}
			return lesson.Value(c.Node(name, i, y))
		},
	}
}

// ChainPicture draws the labels y₁…yₙ as a row of linked nodes, with position i lit.
func (c *Chain) ChainPicture(at int) lesson.Trellis {
	return lesson.Trellis{
		First: 1, Last: c.N, Column: min(max(at, 1), c.N), Labels: []string{""}, Head: c.Head, Undirected: true,
		Path: func(int) int { return 0 },
		Node: func(i, _ int) lesson.Entry {
			node := lesson.Label("( y" + say.Sub(i) + " )")
			if i == at {
				node.Tone = lesson.Lit
			}
			return node
		},
	}
}

// axis returns the names of the labels at position i, where one may stand in for start or stop.
func (c *Chain) axis(i int) []string {
	if i >= 1 && i <= c.N {
		return c.Labels.All
	}
	names := make([]string, c.M)
	for y := range names {
		names[y] = c.Label(c.padded(i, y))
	}
	return names
}

// Matrix returns the figure of Mᵢ or Wᵢ with entry (a,b) in view.
func (c *Chain) Matrix(sign, name string, i, a, b int) lesson.Matrix {
	return lesson.Matrix{
		Sign: sign, Title: c.Sheet.Shown(ws.At(name, i)), Rows: c.M, Cols: c.M, Row: c.place(a), Col: c.place(b),
		At: func(a, b int) lesson.Entry { return lesson.Value(c.Step(name, i, a, b)) },
	}
}

// Headed returns a matrix of position i with its rows and columns named.
func (c *Chain) Headed(matrix lesson.Matrix, i int) lesson.Matrix {
	matrix.RowNames, matrix.ColNames = c.axis(i-1), c.axis(i)
	return matrix
}

// place returns the row or column that a label, start or stop has in a padded matrix.
func (c *Chain) place(y int) int {
	switch y {
	case crf.Start:
		return c.StartLabel
	case crf.Stop:
		return c.StopLabel
	}
	return y
}

// RowVector returns the figure of a family's cells at position i, lying down.
func (c *Chain) RowVector(sign, name string, i, y int) lesson.Matrix {
	return lesson.Matrix{
		Sign: sign, Title: c.Sheet.Shown(ws.At(name, i)) + "ᵀ", Rows: 1, Cols: c.M, Col: c.place(y),
		At: func(_, y int) lesson.Entry { return lesson.Value(c.Node(name, i, y)) },
	}
}

// ColumnVector returns the figure of a family's cells at position i, standing up.
func (c *Chain) ColumnVector(sign, name string, i, y int) lesson.Matrix {
	return lesson.Matrix{
		Sign: sign, Title: c.Sheet.Shown(ws.At(name, i)), Rows: c.M, Cols: 1, Row: c.place(y),
		At: func(y, _ int) lesson.Entry { return lesson.Value(c.Node(name, i, y)) },
	}
}

// NearbyMatrices shows the matrices around position i, one under another.
func (c *Chain) NearbyMatrices(i int) (figures []lesson.Figure) {
	const shown = 4
	first := max(1, min(i-1, c.N+2-shown))
	for k := first; k < first+shown && k <= c.N+1; k++ {
		figures = append(figures, lesson.Matrices{c.Headed(c.Matrix("", "M", k, 0, 0), k)})
	}
	return figures
}

// More returns what a step at position i shows where there is room: its rule, then the model.
func (c *Chain) More(i int, rule ...string) []lesson.Figure {
	var figures []lesson.Figure
	if len(rule) > 0 {
		figures = append(figures, lesson.Rule(rule))
	}
	if c.Reference != nil {
		figures = append(figures, c.Reference(i)...)
	}
	return figures
}

// Reference lists the features, marking those that can fire at position i, and then the matrices around it.
func (f *Features) Reference(i int) []lesson.Figure {
	return append([]lesson.Figure{f.table(i, -1)}, f.c.NearbyMatrices(i)...)
}

// listedInFull is the most features that a table lists while only some can fire.
const listedInFull = 24

// possibleAt returns the features that fire on some step at position i.
func (f *Features) possibleAt(i int) []int {
	return slices.DeleteFunc(f.Instance.Active(i), func(k int) bool { return !f.Instance.CanFire(k, i) })
}

// table lists the features with those that can fire at position i marked, and feature focus in view.
func (f *Features) table(i, focus int) lesson.Table {
	var here []int
	if i > 0 {
		here = f.possibleAt(i)
	}
	table := lesson.Table{
		Head: []say.Text{{}, say.T("feature", "特征"), say.T("weight", "权值"), say.T("fires on", "取 1 的条件")},
		Rows: len(f.All), Row: max(focus, 0),
	}
	feature := func(row int) int { return row }
	if i > 0 && len(f.All) > listedInFull {
		table.Rows, table.Row, feature = len(here), max(0, slices.Index(here, focus)), func(row int) int { return here[row] }
	}
	table.At = func(row int) []lesson.Entry {
		k, mark, tone := feature(row), " ", lesson.Normal
		if _, found := slices.BinarySearch(here, k); found {
			mark, tone = "●", lesson.Lit
		}
		return []lesson.Entry{
			{Text: say.S(mark), Tone: tone}, {Text: say.S(f.All[k].Name), Tone: tone}, lesson.Value(f.Cell("w", k)), {Text: f.Describe(k)},
		}
	}
	return table
}

// PositionTitle says "position 2 of 3".
func (c *Chain) PositionTitle(i int) say.Text {
	if i > c.N {
		return say.T("stop", "终点 stop")
	}
	return say.T("{1} {2} of {3}", "{1} {2} / {3}", c.positionNoun(), say.N(i), say.N(c.N))
}

// AlgebraFor returns the algebra for a view, given the book's choice, and the scale that this comes to.
func (c *Chain) AlgebraFor(v lesson.View, book Algebra) (Algebra, lesson.Scale) {
	switch {
	case c.Symbols != nil:
		return Weights, lesson.Book
	case v.Scale == lesson.Log, v.Scale == lesson.Book && book.Log:
		return Scores, lesson.Log
	}
	return Weights, lesson.Plain
}

// PathCount says how many paths cross the given number of positions: 8, or 5⁴⁰.
func (c *Chain) PathCount(positions int) say.Text {
	if count, small := c.FewPaths(positions, 1e7); small {
		return say.N(count)
	}
	return say.S(strconv.Itoa(c.M) + say.Sup(positions))
}

// FewPaths returns m to the power of positions, if that is at most the limit.
func (c *Chain) FewPaths(positions, limit int) (count int, ok bool) {
	count = 1
	for k := 0; k < positions && count <= limit && c.M > 1; k++ {
		count *= c.M
	}
	return count, count <= limit
}

// bar returns the entry that draws a probability, which symbols cannot have.
func (c *Chain) bar(id ws.ID, full float64) lesson.Entry {
	if c.Symbols != nil || full == 0 {
		return lesson.Label(" ")
	}
	return lesson.Entry{Cell: id, Bar: full}
}
