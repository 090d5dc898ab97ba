package decoders

import (
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// pathRoom is about how many characters a path takes in a table.
const pathRoom = 28

// Strip lays paths one under another, position by position, lighting the labels that differ from the first one's.
func Strip(c *chain.Frame, at int, names []string, paths ...[]int) lesson.Trellis {
	return lesson.Trellis{
		First: 1, Last: c.N, Column: at, Labels: names, Bare: true, Head: c.Head,
		Node: func(i, row int) lesson.Entry {
			if i > len(paths[row]) {
				return lesson.Entry{Text: say.S("✗"), Tone: lesson.Dropped}
			}
			entry := lesson.Label(c.Label(paths[row][i-1]))
			if paths[row][i-1] != paths[0][i-1] {
				entry.Tone = lesson.Chosen
			}
			return entry
		},
	}
}

// rowOn returns a path's label at position i, or −1 where it has none.
func rowOn(path []int, i int) int {
	if i < 1 || i > len(path) {
		return -1
	}
	return path[i-1]
}

// trellisOf returns the trellis of the given nodes, with node (i,y) in view. The lit path may be nil.
func trellisOf(f *chain.Frame, node func(i, y int) lesson.Entry, lit []int, i, y int) lesson.Trellis {
	trellis := lesson.Trellis{First: 1, Last: f.N, Column: i, Row: y, Labels: f.Labels.All, Head: f.Head, Bare: f.Timed, Node: node}
	if lit != nil {
		trellis.Path = func(i int) int { return rowOn(lit, i) }
	}
	return trellis
}

// pathTrellis lights a path, or the beginning of one, and labels its steps.
func pathTrellis(c *chain.Chain, path []int, at int) lesson.Trellis {
	dot := func(i, y int) lesson.Entry {
		if y == rowOn(path, i) {
			return lesson.Entry{Text: say.S("●"), Tone: lesson.Lit}
		}
		return lesson.Remark(say.S("○"))
	}
	trellis := trellisOf(c.Frame, dot, path, at, max(rowOn(path, at), 0))
	trellis.FromStart = len(path) > 0
	trellis.Link = func(i int) lesson.Entry {
		if i > len(path) {
			return lesson.Entry{}
		}
		return lesson.Value(c.Native().Edge.Of(chain.StepOf(path, i)))
	}
	return trellis
}

// rotated returns the cells beginning with cells.At(first), and the place in the original list of the one in focus.
func rotated(cells ws.Cells, first int, v lesson.View) (ws.Cells, int) {
	place := func(k int) int { return (first + k) % cells.N }
	return ws.Cells{N: cells.N, At: func(k int) ws.ID { return cells.At(place(k)) }}, place(v.Among(cells.N))
}
