package learn

import (
	"slices"
	"strings"

	"crfx/internal/lesson"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// steppedUpdates is how many updates a lesson shows one by one, unless "iterations" says otherwise.
const steppedUpdates = 10

// nextToNothing is the work that is done at once rather than in the background.
const nextToNothing = 45_000

// stepped returns how many updates get a step. Where they cost next to nothing they are
// made now, so that a method which finishes early leaves no idle steps.
func stepped[T any](c *course, run func() *task.Stream[T, ending], workEach int) int {
	const most = 100
	count := min(int(c.knobs.get(iterationsID).number), most)
	if cheap := min(count, nextToNothing/workEach); cheap > 0 {
		if made := len(run().UpTo(cheap)) - 1; made < cheap {
			return made
		}
	}
	return count
}

const lessonName = "learn"

func learnLesson(runs []lesson.Run) lesson.Lesson {
	return lesson.Lesson{Name: lessonName, Title: say.T("Learn", "学习"), Runs: runs}
}

// waiting is the step to show while values are being computed.
func waiting(title say.Text) lesson.Step {
	return lesson.Step{Title: title, Pending: true, Says: say.T("Learning…", "正在学习……")}
}

// filling returns the Locate of a run whose first step fills cells of some families, once wait has returned.
func filling(wait func(), families ...string) func(ws.ID) int {
	return func(id ws.ID) int {
		if !slices.Contains(families, id.Name) {
			return -1
		}
		wait()
		return 0
	}
}

func number(x float64) lesson.Entry { return lesson.Entry{Expr: ws.Const(x)} }

func show(v lesson.View, x float64) say.Text { return v.Show(ws.Float(x)) }

func heads(names ...say.Text) []say.Text { return names }

// Headings that many tables share.
var (
	featureHead  = say.T("feature", "特征")
	observedHead = say.T("observed", "观测计数")
	expectedHead = say.T("expected", "期望计数")
	countHead    = say.T("count", "次数")
	updateHead   = say.T("update", "更新次数")
	lossHead     = say.T("loss", "损失")
)

func series(name say.Text, n int, y func(k int) float64) lesson.Series {
	return lesson.Series{Name: name, N: n, At: func(k int) (float64, float64) { return float64(k), y(k) }}
}

// progressCurve plots a value from the start up to update k.
func progressCurve(title say.Text, k int, y func(k int) float64) lesson.Curve {
	line := series(say.Text{}, k+1, y)
	line.Marked = k + 1
	return lesson.Curve{Title: title, XLabel: updateHead, Series: []lesson.Series{line}}
}

// words returns the entry that shows a sequence, or as much of it as a row can hold.
func words(all []string) lesson.Entry {
	const most = 40
	switch {
	case len(all) == 0:
		return lesson.Label(" ")
	case len(all) > most:
		return lesson.Label(strings.Join(all[:most], " ") + " …")
	}
	return lesson.Label(strings.Join(all, " "))
}

func (c *course) labelled(path []int) lesson.Entry { return words(c.names(path[:min(len(path), 41)])) }

// itemTable lists sequences by number, words and labels, each followed by more entries.
func (c *course) itemTable(items []*item, row int, head []say.Text, more func(*item) []lesson.Entry) lesson.Table {
	hasX := slices.ContainsFunc(items, func(it *item) bool { return it.x != nil })
	hasY := slices.ContainsFunc(items, func(it *item) bool { return it.y != nil })
	table := lesson.Table{Head: heads(say.Text{}), Rows: len(items), Row: row}
	if hasX {
		table.Head = append(table.Head, say.S("x"))
	}
	if hasY {
		table.Head = append(table.Head, say.S("y"))
	}
	table.Head = append(table.Head, head...)
	table.At = func(row int) []lesson.Entry {
		it := items[row]
		entries := []lesson.Entry{lesson.Remark(say.N(it.number))}
		if hasX {
			entries = append(entries, words(it.x))
		}
		if hasY {
			entries = append(entries, c.labelled(it.y))
		}
		return append(entries, more(it)...)
	}
	return table
}

func (c *course) dataTable(row int) lesson.Table {
	return c.itemTable(c.data, row, heads(countHead), func(it *item) []lesson.Entry { return []lesson.Entry{lesson.Value(it.countID())} })
}

// verdict marks a path as right or wrong.
func verdict(right bool) lesson.Entry {
	if right {
		return lesson.Entry{Text: say.S("✓"), Tone: lesson.Lit}
	}
	return lesson.Label("✗")
}

// pathsTable shows each sequence's best path after update k.
func (c *course) pathsTable(k int, items []*item, row int) lesson.Table {
	return c.itemTable(items, row, heads(say.T("best path", "最优路径")), func(it *item) []lesson.Entry {
		path := c.chainOf(k, it).Viterbi().Path
		best := c.labelled(path)
		if best.Cell = c.bestPath(k, it); it.y == nil {
			return []lesson.Entry{best}
		}
		return []lesson.Entry{best, verdict(slices.Equal(path, it.y))}
	})
}

// settingsTable lists settings with what they mean.
func (c *course) settingsTable(ids []ws.ID, row int) lesson.Table {
	return lesson.Table{Rows: len(ids), Row: row, At: func(row int) []lesson.Entry {
		return []lesson.Entry{lesson.Label(ids[row].String()), lesson.Value(ids[row]), lesson.Remark(c.knobs.get(ids[row]).about)}
	}}
}

// takeAlong tells how the other lessons get the parameters of an update.
func (c *course) takeAlong() say.Text {
	if c.shown > 0 {
		return say.T("The other lessons now show the model after {1}; set \"after\" to 0 for the file's.", "其他各课现在显示的是 {1}之后的模型；把 “after” 设为 0 可回到文件中的模型。", updates(c.shown))
	}
	return say.T("To see a learned model in the other lessons, set \"after\" to an update's number or to \"last\".", "想在其他各课中查看学到的模型，把 “after” 设为某次更新的编号或 “last” 即可。")
}

func (c *course) cannotBeginStep(why error) lesson.Step {
	return lesson.Step{Figures: []lesson.Figure{c.dataTable(0)}, Knob: methodID, Says: say.T("Learning cannot begin.", "无法开始学习。"), Note: say.Explain(why)}
}
