package chain

import (
	"slices"

	"crfx/crf"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// mostRanked is how many paths are listed.
const mostRanked = 256

// isListable reports whether the chain's paths are short enough to read, and cheap enough to rank.
func (c *Chain) isListable() bool { return c.N <= spelledOut && c.M <= 64 }

// rank lists paths, best first: all that are possible if they are few. A long
// chain's are too long to read, so it lists only the best and the chosen one.
func (c *Chain) rank() (paths [][]int) {
	switch {
	case c.Symbols != nil:
		if _, few := c.FewPaths(c.N, mostRanked); few {
			paths = slices.Collect(crf.AllPaths(c.N, c.M))
		}
	case !c.isListable():
		paths = [][]int{c.Viterbi().Path}
	default:
		ranked := c.Numbers.KBest(mostRanked)
		slices.SortStableFunc(ranked, func(a, b crf.Ranked) int {
			if crf.AsGood(min(a.Score, b.Score), max(a.Score, b.Score)) {
				return slices.Compare(a.Path, b.Path)
			}
			return crf.Float(b.Score).Cmp(crf.Float(a.Score))
		})
		for _, r := range ranked {
			paths = append(paths, r.Path)
		}
	}
	if !slices.ContainsFunc(paths, c.isChosen) {
		paths = append(paths, c.Chosen())
	}
	return paths
}

func (c *Chain) isChosen(path []int) bool { return slices.Equal(path, c.Chosen()) }

// SumOfPaths is Z = Σ unnorm(y), with the number of forbidden paths that it leaves out.
// It is the zero Expr if the paths are too many to list.
func (c *Chain) SumOfPaths() (sum ws.Expr, forbidden int) {
	count, few := c.FewPaths(c.N, mostRanked)
	if !few || !c.isListable() {
		return ws.Expr{}, 0
	}
	paths := c.Ranking()
	return ws.Over(ws.OpSum, len(paths), func(k int) ws.Expr { return c.PathWeight.Ref(paths[k], ws.Edge) }), count - len(paths)
}

// RankingTable lists the paths with their weights, and with their probabilities if asked.
func (c *Chain) RankingTable(withProbability bool) lesson.Table {
	var columns []Column[[]int]
	if !c.Multiplies {
		columns = append(columns, CellColumn(say.T("score", "得分"), c.PathScore.At))
	}
	columns = append(columns, CellColumn(c.wording.Headings.Weight, c.PathWeight.At))
	if withProbability {
		columns = append(columns, CellColumn(c.wording.Headings.Probability, c.PathP.At))
	}
	return c.RankingWith(c.wording.Headings.Path, columns...)
}

// RankingWith lists the paths under a heading, with the given columns and their probabilities as bars. A click chooses a path.
func (c *Chain) RankingWith(heading say.Text, columns ...Column[[]int]) lesson.Table {
	paths := c.Ranking()
	full := c.Sheet.Number(c.PathP.At(paths[0])).Float64()
	columns = slices.Concat([]Column[[]int]{{At: c.pointAtChosen}, {Head: heading, At: c.offerPath}}, columns)
	columns[len(columns)-1].Bar = func(path []int) lesson.Entry { return c.bar(c.PathP.At(path), full) }
	return Tabulate(paths, slices.IndexFunc(paths, c.isChosen), columns...)
}

func (c *Chain) pointAtChosen(path []int) lesson.Entry {
	if c.isChosen(path) {
		return lesson.Entry{Text: say.S("▸"), Tone: lesson.Lit}
	}
	return lesson.Label(" ")
}

// offerPath shows a path's labels: lit if it is the chosen one, and otherwise for a click to choose.
func (c *Chain) offerPath(path []int) lesson.Entry {
	entry := lesson.Entry{Text: c.Abridge(path, 36)}
	if c.isChosen(path) {
		entry.Tone = lesson.Lit
	} else if c.N <= spelledOut {
		entry.Cell, entry.Choose = c.ChosenPath.Whole(), ws.JoinArgs(c.Names(path))
	}
	return entry
}

// Abridge writes as much of a path as fits in so many columns.
func (b *Base) Abridge(path []int, room int) say.Text {
	const mostShown = 40
	return b.Sheet.Show(ws.Path{Labels: b.Names(path[:min(len(path), mostShown)])}, 0, room)
}
