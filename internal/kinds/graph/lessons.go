package graph

import (
	"slices"

	"crfx/internal/lesson"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// structureLessons go from what a graph says about independence to how it makes a distribution factorise.
func (g *model) structureLessons() []lesson.Lesson {
	lessons := []lesson.Lesson{g.blanketLesson()}
	if g.dag != nil {
		lessons = append(lessons, g.moralLesson())
	}
	if len(g.free) > 1 {
		lessons = append(lessons, g.independenceLesson(), g.markovLesson())
	}
	return append(lessons, g.cliquesLesson(), g.factorsLesson())
}

// inferenceLessons are the exact methods where the graph is a tree, and then the approximate ones.
func (g *model) inferenceLessons() (lessons []lesson.Lesson) {
	if len(g.net().Ports) > 0 {
		if g.schedule() != nil && g.solver() != nil {
			lessons = append(lessons, g.inBackground(g.sumLesson()), g.inBackground(g.maxLesson()))
		}
		lessons = append(lessons, g.inBackground(g.loopyLesson()))
	}
	return append(lessons, g.inBackground(g.gibbsLesson()), g.inBackground(g.meanFieldLesson()))
}

// inBackground makes a large model's lesson wait, without holding up a key, until the numbers behind it are known.
func (g *model) inBackground(l lesson.Lesson) lesson.Lesson {
	const passes = 5000 // over the tables, in the longest of the runs
	rehearsed := task.NewValue(g.file.Work, passes*g.work(), func() bool {
		g.rehearse(l)
		return true
	})
	waiting := lesson.Lesson{Name: l.Name, Title: l.Title}
	for _, run := range l.Runs {
		waiting.Runs = append(waiting.Runs, run.After(rehearsed.Ready))
	}
	return waiting
}

// rehearse works out the first few steps of each run, whose cells keep their values. The later steps read the same runs.
func (g *model) rehearse(l lesson.Lesson) {
	const steps, listed = 6, 32
	for _, run := range l.Runs {
		for i := run.First; i <= min(run.Last, run.First+steps-1); i++ {
			if step := run.Step(i, lesson.View{Sheet: g.sheet, Digits: ws.DefaultDigits}); step.Cells.N > 0 {
				step.Focus = step.Cells.At(0)
				g.sheet.Value(step.Focus)
				e := step.Derivation(g.sheet, step.Focus)
				if e.Op == ws.OpList { // little more than its beginning is shown
					e.N = min(e.N, listed)
				}
				ws.Eval(e, g.sheet.Value)
			}
		}
	}
	if g.solver() != nil {
		g.marginals()
	}
}

// aside returns the run of a single step that fills no cell, so that a search for a cell does not build it.
func aside(step func() lesson.Step) lesson.Run {
	return lesson.Once(func(lesson.View) lesson.Step { return step() }).Quoted()
}

// runOver returns the run with a step for each item: a variable, a port, a round. itemOf says whose step fills a cell of the family.
func runOver[K any](items []int, step func(item int, v lesson.View) lesson.Step, family ws.Family[K], itemOf func(K) int) lesson.Run {
	return lesson.Run{
		First: 1, Last: len(items),
		Step:   func(i int, v lesson.View) lesson.Step { return step(items[i-1], v) },
		Locate: family.Locating(func(key K) int { return slices.Index(items, itemOf(key)) + 1 }),
	}
}

// checked returns the runs if there are numbers to fill them, and otherwise none.
func (g *model) checked(runs ...lesson.Run) []lesson.Run {
	if !g.isCheckable() {
		return nil
	}
	return runs
}

// invented says, of a graph without numbers, where a step's come from.
func (g *model) invented() say.Text {
	if !g.bare() {
		return say.Text{}
	}
	return say.T("The file has no numbers, so those marked @demo are made up.", "文件没有给出数值，带 @demo 的都是虚构的。")
}

var (
	byTheNumbers = say.T("by the numbers", "用数值验证")
	thePlan      = say.T("the plan", "思路")
)
