package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"crfx/crf"
	"crfx/crf/train"
	"crfx/internal/kinds/chain"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/task"
)

// problem is all that decides how a CRF or MEMM learns. A paused run holds it, so it holds no sheets.
type problem struct {
	given   *material
	model   crf.Model // with the file's weights
	local   bool      // whether it is a MEMM
	threads int
	survey  *task.Value[*survey]
}

func (p *problem) method() train.Method { return train.Method(p.given.knobs.method()) }

// survey is what one look at the data shows, before any update.
type survey struct {
	err       error // why learning cannot begin
	objective train.Objective
	start     train.Point
	leaky     bool
	largest   float64 // of the observed and expected totals

	firesOn [][]*item         // by feature: the items on whose own labels it fires
	reaches [][]*item         // by feature: the first item of each x in which it can fire
	alike   map[*item][]*item // by first item: those that occur with its x
	active  map[*item][]int   // by first item: the features that its words and positions allow
	// order lists the features for tables: as in the file if they are few, and otherwise the steepest first.
	order []int
}

func (p *problem) makeSurvey() *survey {
	size := len(p.model.Features)
	s := &survey{firesOn: make([][]*item, size), reaches: make([][]*item, size), alike: map[*item][]*item{}, active: map[*item][]int{}}
	instances := map[*item]*crf.Instance{}
	for j, it := range slices.Concat(p.given.data, p.given.test) {
		if instances[it.first] == nil {
			instances[it.first], s.err = p.apply(p.model, it)
		}
		if s.err == nil {
			s.err = s.visit(instances[it.first], it, j < len(p.given.data) && it.count > 0)
		}
		if s.err != nil {
			s.err = say.At(p.given.file.Name, it.line, s.err)
			return s
		}
	}
	data, err := train.FromModel(p.model, examples(p.given.data))
	if err == nil {
		s.objective = train.Objective{Data: data, L2: p.given.knobs.amount(l2ID), L1: p.given.knobs.amount(l1ID), Local: p.local, Threads: p.threads}
		s.start, err = s.objective.At(train.Weights(p.model))
	}
	if err != nil || !p.computable(train.Weights(p.model)) {
		s.err = p.cannotBegin(train.ErrWeights)
		return s
	}
	s.leaky = s.objective.Leaks(train.Weights(p.model))
	s.largest = max(1e-9, floats.Norm(data.Observed(), math.Inf(1)), floats.Norm(s.start.Expected, math.Inf(1)))
	s.order = make([]int, size)
	for f := range s.order {
		s.order[f] = f
	}
	const few = 12
	if size > few {
		steepness := func(f int) float64 { return math.Round(1e9 * math.Abs(s.start.Gradient[f])) }
		slices.SortStableFunc(s.order, func(f, g int) int { return cmp.Compare(steepness(g), steepness(f)) })
	}
	return s
}

func (p *problem) apply(model crf.Model, it *item) (*crf.Instance, error) {
	return p.applyAs(model, it, func(c *crf.Chain) *crf.Chain { return c })
}

// applyAs changes the chain of the features before a MEMM normalises it.
func (p *problem) applyAs(model crf.Model, it *item, change func(*crf.Chain) *crf.Chain) (in *crf.Instance, err error) {
	if it.x == nil {
		in, err = model.Unroll(len(it.y))
	} else {
		in, err = model.Observe(it.x)
	}
	if err == nil {
		in.Chain = change(in.Chain)
	}
	if err == nil && p.local {
		if in.Chain, err = in.Chain.Local(); err != nil {
			return nil, say.Fail("this sequence is too long, or its scores too far apart, for a MEMM", "对 MEMM 来说，这个序列太长，或各得分相差太大")
		}
	}
	return in, chain.Explain(err)
}

// visit checks that an item's labels are allowed and, if it is learned from, notes where the features fire.
func (s *survey) visit(in *crf.Instance, it *item, learned bool) error {
	note := func(list *[]*item, it *item) {
		if learned && (len(*list) == 0 || (*list)[len(*list)-1] != it) {
			*list = append(*list, it)
		}
	}
	var active []int
	for i := 1; i <= len(it.y)+1; i++ {
		here := in.Active(i)
		active = append(active, here...)
		for _, f := range here {
			feature := &in.Model.Features[f]
			if s.alike[it.first] == nil && in.CanFire(f, i) {
				note(&s.reaches[f], it.first)
			}
			if !feature.Accepts(crf.LabelAt(it.y, i-1), crf.LabelAt(it.y, i)) {
				continue
			}
			if note(&s.firesOn[f], it); math.IsInf(feature.Score(), -1) {
				return say.Fail("the feature {1} has the weight -inf, which forbids this sequence's own labels at position {2}. No other weight can mend that: change the labels or the weight.",
					"特征 {1} 的权值是 -inf，它在位置 {2} 禁止了这个序列自己的标记。其他权值怎么学也无法弥补：请修改标记或这个权值。", say.S(feature.Name), say.N(i))
			}
		}
	}
	slices.Sort(active)
	if s.active[it.first] = slices.Clone(slices.Compact(active)); learned {
		s.alike[it.first] = append(s.alike[it.first], it)
	}
	return nil
}

// failure says why learning cannot begin, if it cannot.
func (p *problem) failure() error { return p.survey.Get().err }

func (p *problem) cannotBegin(err error) error {
	if large, ok := errors.AsType[*train.TooLargeError](err); ok {
		err = say.Fail("{1} keeps a table that grows with the weights, so it handles at most {2} of them, and there are {3}. Use lbfgs.",
			"{1} 要保存一张随权值个数增大的表，最多处理 {2} 个权值，而这里有 {3} 个。请改用 lbfgs。", say.S(string(large.Method)), say.N(large.Limit), say.N(large.Weights))
	} else if errors.Is(err, train.ErrLeakyMEMM) {
		err = say.Fail("iterative scaling needs paths whose probabilities add up to 1, and this MEMM has stop weights or dead ends. Use lbfgs.",
			"迭代尺度法要求各路径的概率之和为 1，而这个 MEMM 有终止权值或走不通的路。请改用 lbfgs。")
	} else {
		err = say.Fail("the weights are too large to learn from: their scores must add up to less than 1e8. Start from smaller ones, such as 0.",
			"权值太大，无法从这里开始学习：各得分的绝对值之和必须小于 1e8。请从较小的权值（如 0）开始。")
	}
	return say.At(p.given.file.Name, 0, err)
}

// computable reports whether every sequence's chain can be built with these weights.
func (p *problem) computable(weights []float64) bool {
	sum := 0.0
	for f, w := range weights {
		if !math.IsInf(w, -1) {
			sum += math.Abs(w * p.model.Features[f].Value)
		}
	}
	return sum < crf.MaxScore/10
}

func (p *problem) settings() train.Settings {
	return train.Settings{Method: p.method(), Step: p.given.knobs.amount(stepID), Iterations: int(p.given.knobs.amount(iterationsID)), Batch: int(p.given.knobs.amount(batchID))}
}

// run learns by the file's settings, reporting the start and each update.
func (p *problem) run(ctx context.Context, explain bool, report func(*train.Update) bool) ending {
	s := p.survey.Get()
	if s.err != nil {
		return ending{err: s.err}
	}
	settings, overflowed := p.settings(), false
	settings.Explain = explain
	result, err := train.Run(ctx, s.objective, train.Weights(p.model), settings, func(u *train.Update) bool {
		overflowed = !p.computable(u.Weights)
		return !overflowed && report(u)
	})
	switch {
	case err != nil:
		return ending{err: p.cannotBegin(err)}
	case overflowed:
		return ending{outcome: train.Diverged}
	}
	return ending{outcome: result.Outcome, features: result.Features}
}

// ending is why a run has no more updates.
type ending struct {
	outcome  train.Outcome
	features []int // those that the outcome is about
	err      error // if the run could not begin
}

// keptRun returns the run of a key. One run is kept across edits, so that another sentence, or another update to look at, learns nothing again.
func keptRun[T any](file *modelfile.File, key uint64, run func(yield func(T) bool) ending) *task.Stream[T, ending] {
	return task.Keep(file.Work, 1, key, func() *task.Stream[T, ending] { return task.NewStream(file.Work, run) })
}

// lastOf waits for a run to end, and returns the number of its last update. Update 0 is the start.
func lastOf[T any](run *task.Stream[T, ending]) int { return len(run.UpTo(lastUpdate)) - 1 }

// update is a train.Update that lasts.
type update struct {
	train.Update
	// detailed says that Batches, Mistakes and Equations have been kept.
	detailed bool
}

// keptNumbers bounds the memory of a trace: the weights of all its updates, and apart from those their details.
const keptNumbers = 4_000_000

func (l *learner) makeTrace() *task.Stream[*update, ending] {
	key := fnv.New64a()
	_, _ = fmt.Fprintf(key, "%q %v %#v %#v %v %v %v %v", l.file.Name, l.model, examples(l.data), examples(l.test), l.local, l.settings(), l.knobs.amount(l2ID), l.knobs.amount(l1ID))
	for _, feature := range l.model.Features { // %v runs words together
		for _, test := range feature.When {
			_, _ = fmt.Fprintf(key, "%q", test.Words)
		}
	}
	return keptRun(l.file, key.Sum64(), l.record)
}

// record runs for a trace, and stops when that is full.
func (p *problem) record(yield func(*update) bool) ending {
	const termsPerEquation = 10 // about
	size, details := len(p.model.Features), 0
	explain := size*len(p.given.data) <= keptNumbers/steppedUpdates
	return p.run(context.Background(), explain, func(u *train.Update) bool {
		kept := &update{Update: u.Clone()}
		details += size*(2*len(u.Batches)+len(u.Mistakes)) + termsPerEquation*len(u.Equations)
		if kept.detailed = explain && details <= keptNumbers; !kept.detailed {
			kept.Batches, kept.Mistakes, kept.Equations = nil, nil, nil
		}
		return yield(kept) && u.Iteration*size < keptNumbers
	})
}

// point returns the objective after update k.
func (l *learner) point(k int) train.Point {
	if k == 0 {
		return l.survey.Get().start
	}
	return l.trace().At(k).Point
}
