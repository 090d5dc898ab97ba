package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	markov "crfx/crf/hmm"
	"crfx/crf/train"
	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/hmm"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// An HMM's methods.
const (
	Counting  = "count"
	BaumWelch = "baum-welch"
)

// estimator is an HMM with data to estimate its probabilities from: the file's, or else its own x.
type estimator struct {
	course
	estimation
	h     *hmm.HMM // with the file's parameters
	trace func() *task.Stream[*round, ending]
}

// estimation is all that decides how an HMM learns. A paused run holds it, so it holds no sheets.
type estimation struct {
	given *material
	start markov.Model
}

// round is the model after some updates, and the data under it.
type round struct {
	params markov.Model
	counts markov.Counts // tallied, or expected under params
	loglik float64
}

// WithHMM gives an HMM its Learn lesson, and returns the chain to show: its own, or that after some updates.
func WithHMM(h *hmm.HMM) (*chain.Chain, error) {
	e, err := readEstimator(h)
	if err != nil {
		return nil, err
	}
	if showAfter(&e.course, e.trace); e.shown > 0 {
		if h, err = h.With(e.trace().At(e.shown).params); err != nil {
			return nil, err
		}
	}
	e.attach(h.Chain)
	e.addCells(h, stage{Chain: h.Chain, k: e.shown})
	e.freeze(slices.Concat(tableNames, []string{"emit"})...)
	e.addCoin()
	learning := e.lesson()
	learning.Elective = !h.File.Get("data").Exists()
	h.Model.Lessons = append(h.Model.Lessons, learning)
	return h.Chain, nil
}

func readEstimator(h *hmm.HMM) (*estimator, error) {
	file := h.File
	m := &material{file: file, labels: h.Labels}
	e := &estimator{course: course{material: m}, estimation: estimation{m, h.Params}, h: h}
	m.data = readItems(file, "data", h.Labels, h.Words, func(node modelfile.Node) (x []string) {
		for _, symbol := range hmm.Observations(node, h.Alphabet) {
			x = append(x, h.Alphabet.All[symbol])
		}
		return x
	})
	if m.data == nil {
		m.data = []*item{{x: h.Words, o: h.O, count: 1, line: file.Get("x").Line(), number: 1, name: "x1", own: true}}
		m.data[0].first = m.data[0]
	} else {
		group(m.data, "x", h.Words, h.N)
		for _, it := range m.data {
			for _, word := range it.x {
				symbol, _ := h.Alphabet.Index(word)
				it.o = append(it.o, symbol)
			}
		}
	}
	e.readKnobs()
	e.trace = sync.OnceValue(func() *task.Stream[*round, ending] {
		key := fnv.New64a()
		_, _ = fmt.Fprint(key, file.Name, m.data[0].line, e.start, e.sequences(), m.knobs.method(), m.knobs.amount(iterationsID), m.knobs.amount(smoothingID))
		return keptRun(file, key.Sum64(), e.record)
	})
	e.settle, e.build = func(k int) (int, error) { return settle(e.trace(), k, e.explain) }, e.inner
	return e, file.Err()
}

func (e *estimator) readKnobs() {
	const mostTosses = 1000
	e.knobs = append(commonKnobs([]string{Counting, BaumWelch}), knobs{
		{id: smoothingID, most: 1e6, about: say.T("what counting adds to every count", "计数时给每个频数加上的数（平滑）")},
		{id: headsID, number: 7, most: mostTosses, whole: true, passing: true, about: say.T("how often the coin showed heads", "硬币出现正面的次数")},
		{id: tailsID, number: 3, least: 1, most: mostTosses, whole: true, passing: true, about: say.T("how often the coin showed tails", "硬币出现反面的次数")},
	}...)
	hidden := slices.ContainsFunc(e.data, func(it *item) bool { return it.y == nil })
	if hidden {
		e.knobs.get(methodID).word = BaumWelch
	}
	e.knobs.read(e.file)
	if e.counts() && !e.file.Get("data").Exists() && e.file.Get("y").Exists() {
		e.data[0].y = e.h.Chosen()
	}
	if hidden && e.knobs.method() == BaumWelch && slices.ContainsFunc(e.data, func(it *item) bool { return it.y != nil }) {
		e.file.Get("data").Notice("only some sequences have labels, so Baum–Welch learns from x alone and uses none of them",
			"只有部分序列带有标记，所以 Baum–Welch 只根据 x 学习，不使用这些标记")
	}
}

func (e estimation) counts() bool { return e.given.knobs.method() == Counting }

func (e estimation) sequences() (all []markov.Sequence) {
	for _, it := range occurring(e.given.data) {
		all = append(all, markov.Sequence{O: it.o, States: it.y, Count: it.count})
	}
	return all
}

// record runs for a trace, which stops sooner than training does if the data or the model is large.
func (e estimation) record(yield func(*round) bool) ending {
	states, symbols := e.start.Size()
	kept := 0
	return e.run(context.Background(), e.given.affordable(), func(r *round) bool {
		kept += 2 * states * (states + symbols)
		return yield(r) && kept < 4*keptNumbers
	})
}

// run reports the start and each update, making at most limit unless the file gives its own.
func (e estimation) run(ctx context.Context, limit int, report func(*round) bool) ending {
	if e.counts() {
		return e.count(report)
	}
	const settled = 1e-10
	limit = cmp.Or(int(e.given.knobs.amount(iterationsID)), limit)
	data, params := e.sequences(), e.start
	for k := 0; ; k++ {
		update, err := params.BaumWelch(data)
		switch {
		case err != nil:
			return ending{err: e.refusal(err, say.T("this sequence is impossible under the file's probabilities, and Baum–Welch never changes a 0. Start from a small probability in place of each 0 that stands in its way.",
				"在文件给出的概率下，这个序列不可能出现，而 Baum–Welch 永远不会改变为 0 的概率。请把挡住它的 0 改成很小的概率。"))}
		case !report(&round{params, update.Counts, update.LogLikelihood}) || ctx.Err() != nil:
			return ending{outcome: train.Stopped}
		case distance(params, update.Next) < settled:
			return ending{outcome: train.Converged}
		case k >= limit:
			return ending{outcome: train.Exhausted}
		}
		params = update.Next
	}
}

func (e estimation) count(report func(*round) bool) ending {
	counts, err := e.start.Count(e.sequences())
	if err != nil {
		return ending{err: e.refusal(err, say.T("counting needs the states of every sequence, under y in \"data\", and this one has none. Without them, use the method baum-welch.",
			"计数法需要每个序列的状态（写在 “data” 各项的 y 下），而这个序列没有。没有状态时请用 baum-welch 方法。"))}
	}
	for _, params := range []markov.Model{e.start, counts.Estimate(e.start, e.given.knobs.amount(smoothingID))} {
		if !report(&round{params, counts, counts.Q(params).Sum()}) {
			return ending{outcome: train.Stopped}
		}
	}
	return ending{outcome: train.Converged}
}

// refusal places a cause at the sequence that an error is about.
func (e estimation) refusal(err error, cause say.Text) error {
	line := 0
	if about, ok := errors.AsType[*markov.SequenceError](err); ok {
		line = occurring(e.given.data)[about.Index].line
	}
	return &say.Error{File: e.given.file.Name, Line: line, Text: cause}
}

// distance returns the most that any probability differs between two models.
func distance(a, b markov.Model) (most float64) {
	apart := func(x, y []float64) float64 { return floats.Distance(x, y, math.Inf(1)) }
	most = apart(a.Pi, b.Pi)
	for i := range a.Pi {
		most = max(most, apart(a.Moves(i), b.Moves(i)), apart(mat.Row(nil, i, a.B), mat.Row(nil, i, b.B)))
	}
	return most
}

// failure says why learning cannot begin, if it cannot.
func (e *estimator) failure() error {
	if len(e.trace().UpTo(0)) == 0 {
		return e.trace().Ending().err
	}
	return nil
}

func (e *estimator) explain(end ending, n int) say.Text {
	switch {
	case end.err != nil:
		return say.Explain(end.err)
	case e.counts():
		return say.T("Counting finds the answer in one update.", "计数法一次就得到结果。")
	case end.outcome == train.Converged:
		return say.T("Baum–Welch converged after {1}: another would change nothing. This may be only a local best; other starting values can end elsewhere.",
			"Baum–Welch 经过 {1}后收敛：再更新也不会有变化。这可能只是局部最优，换一组初值，结果可能不同。", updates(n))
	case end.outcome == train.Stopped:
		return stopped(BaumWelch, n)
	}
	return exhausted(BaumWelch, n)
}

// inner builds a sheet behind @. An item's probabilities are those of the model's own sheet.
func (e *estimator) inner(k int, on *item) (*chain.Chain, error) {
	params, o := e.start, e.h.O
	if k > 0 {
		params = e.trace().At(k).params
	}
	if on != nil {
		o = on.o
	}
	h, err := e.h.On(hmm.Setup{File: e.fileFor(on), Params: params, O: o})
	if err != nil && on == nil {
		// The data has taught that x is impossible. The probabilities are still there to see.
		h, _ = e.h.On(hmm.Setup{File: e.fileFor(&item{}), Params: params, O: occurring(e.data)[0].o, Refusal: err})
	}
	if h == nil {
		return nil, err
	}
	s := stage{Chain: h.Chain, k: k, inner: true}
	if on == nil {
		e.addCells(h, s)
	} else {
		e.deriveEntries(s, func(id ws.ID) ws.Expr { return ref(e.at(k, id)) })
	}
	return h.Chain, nil
}
