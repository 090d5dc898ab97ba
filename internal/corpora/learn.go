package corpora

import (
	"cmp"
	"sync"
	"time"

	"crfx/crf/corpus"
	"crfx/crf/train"
	"crfx/internal/say"
)

// Progress is one update of a run.
type Progress struct {
	Method  train.Method
	Warming bool // whether the method is only finding a start for another
	Update  int
	Loss    float64
	Wrong   int // for a perceptron: the sentences that its pass got wrong
	Elapsed time.Duration

	HasDev            bool
	Training, HeldOut float64 // accuracies
}

const (
	tolerance = 1e-5 // as in CRFsuite
	// A start from SGD pays for itself from this many sentences on, and a longer one whose step is searched for from ten times as many.
	worthWarming = 200
)

// keeper remembers the best update: by held-out accuracy if there is any, else
// by the loss, and for a perceptron, which does not aim at the loss, the latest.
type keeper struct {
	Progress
	weights  []float64
	improved int // the update that was last better, not just as good
}

func (k *keeper) consider(p Progress, weights []float64) {
	better, asGood := p.Loss < k.Loss || p.Method.IsPerceptron(), false
	if p.HasDev {
		better, asGood = p.HeldOut > k.HeldOut, p.HeldOut == k.HeldOut
	}
	if better {
		k.improved = p.Update
	}
	if better || asGood || p.Update == 0 {
		k.Progress, k.weights = p, append(k.weights[:0], weights...)
	}
}

// warmUp returns the run that finds the start, if any. The loss is convex, so
// where L-BFGS runs to its end, a start from SGD changes only how long that takes.
func (s *session) warmUp() (_ train.Settings, needed bool) {
	const passes = 5
	warming := train.Settings{Method: train.SGD, Iterations: passes, Seed: s.Settings.Seed}
	if s.data.Total() < 10*worthWarming {
		warming.Iterations, warming.Step = 2, 0.1
	}
	toTheEnd := s.Settings.Method == train.LBFGS && s.Settings.Iterations == 0 && s.Dev == "" && s.L2 > 0
	if s.Start == FromPerceptron { // whose step changes no path; this one gives weights of the size that a likelihood wants
		warming.Method, warming.Iterations, warming.Step = train.AveragedPerceptron, passes, 0.2
	}
	return warming, s.Start == FromPerceptron || s.Start == FromSGD || (s.Start == "" && toTheEnd && s.data.Total() >= worthWarming)
}

// learn finds the model's weights, and says how that ended.
func (s *session) learn() ([]say.Text, error) {
	settings, patience := s.Settings, 20
	settings.Tolerance = tolerance
	if settings.Method == train.SGD || settings.Method.IsPerceptron() {
		settings.Iterations, patience = cmp.Or(settings.Iterations, 30), 5
	}
	patience = cmp.Or(s.Patience, patience)

	s.model = s.model.WithWeights(nil)
	var best keeper
	if warming, needed := s.warmUp(); needed {
		if _, err := s.run(warming, &best, 0); err != nil {
			return nil, err
		}
		s.weights = best.weights
	}
	warmed := best.Update > 0
	result, err := s.run(settings, &best, patience)
	switch {
	case err != nil:
		return nil, err
	case result.Outcome == train.Stopped && result.Iteration == 0 && !warmed:
		return nil, nothingLearned()
	case result.Outcome == train.NeverObserved:
		return nil, say.Fail("iterative scaling cannot start, since some features are never observed. Give --l2, or leave out --all-pairs.",
			"迭代尺度法无法开始，因为有些特征从未出现过。请加上 --l2，或去掉 --all-pairs。")
	case result.Outcome == train.Diverged && (best.Update == 0 || settings.Method.IsPerceptron()):
		return nil, say.Fail("training diverged: the step is too large, so nothing was saved. Give a smaller --step, or none.",
			"训练发散了：步长太大，没有保存任何内容。请调小 --step，或者不写。")
	}
	s.weights, s.model = best.weights, s.model.WithWeights(best.weights)
	return s.ending(result, best.Progress, patience), nil
}

// run runs one method from the session's weights. A patience of 0 marks a warm-up.
func (s *session) run(settings train.Settings, best *keeper, patience int) (train.Result, error) {
	objective := train.Objective{Data: s.data, L2: s.L2, L1: s.L1, Local: s.model.Type == corpus.MEMM, Threads: s.Threads}
	onlyFalls := settings.Method == train.LBFGS && s.dev == nil
	best.improved, settings.SkipLoss = 0, true
	result, err := train.Run(s.ctx, objective, s.weights, settings, func(u *train.Update) bool {
		s.weights = nil // the run has its own copy
		p := Progress{
			Method: settings.Method, Warming: patience == 0, Update: u.Iteration, Loss: u.Loss, Wrong: u.Wrong, HasDev: s.dev != nil,
		}
		if p.HasDev {
			var both sync.WaitGroup
			both.Go(func() { p.Training = s.training(u.Weights) })
			if s.Threads == 1 {
				both.Wait()
			}
			p.HeldOut = s.heldOut(u.Weights)
			both.Wait()
		}
		p.Elapsed = time.Since(s.began)
		s.watcher.Update(p)
		if onlyFalls {
			best.Progress, best.weights = p, nil // the last will be the best
		} else {
			best.consider(p, u.Weights)
		}
		return !p.HasDev || p.Warming || p.Update-best.improved < patience
	})
	if onlyFalls {
		best.weights = result.Weights
	}
	if err != nil {
		return result, Explain(s.Corpus, err)
	}
	return result, nil
}
