package graph

import (
	"crfx/internal/lesson"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// inferenceLessons are the exact methods where the graph is a tree, and then the approximate ones.
func (g *model) inferenceLessons() (lessons []lesson.Lesson) {
	if len(g.net().Ports) > 0 {
		if g.schedule() != nil && g.solver() != nil {
			lessons = append(lessons, filling(g.sumLesson(), "Z"), filling(g.maxLesson(), "path", "best"))
		}
		lessons = append(lessons, filling(g.loopyLesson(), "bp"))
	}
	lessons = append(lessons, filling(g.gibbsLesson(), "gibbs"), filling(g.meanFieldLesson(), "q"))
	for k, l := range lessons {
		lessons[k] = g.inBackground(l)
	}
	return lessons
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
