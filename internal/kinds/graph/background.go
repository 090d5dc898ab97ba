package graph

import (
	"sync"

	"crfx/internal/lesson"
	"crfx/internal/say"
)

// inBackground makes the lessons' steps wait, without holding up a key, until
// the runs behind them are done. It returns what starts those runs and waits for them.
func (g *model) inBackground(lessons []lesson.Lesson) (warm func()) {
	done := make(chan struct{})
	start := sync.OnceFunc(func() {
		go func() {
			defer close(done)
			g.runAll()
		}()
	})
	for _, l := range lessons {
		for k, run := range l.Runs {
			l.Runs[k].Step = func(i int, v lesson.View) lesson.Step {
				start()
				select {
				case <-done:
					return run.Step(i, v)
				default:
					return lesson.Step{Pending: true, Says: say.T("Working through the whole graph…", "正在对整个图进行计算…")}
				}
			}
		}
	}
	return func() {
		start()
		<-done
	}
}

func (g *model) runAll() {
	if g.solver() != nil {
		g.marginals()
		g.best()
		g.sheet.Value(g.plain("Z"))
	}
	g.loopy()
	if g.schedule() == nil {
		g.damped().loopy()
	}
	g.gibbs()
	g.other().gibbs()
	g.meanField()
}
