package check

import (
	"math"
	"slices"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// outcome is what a cell comes to after one mistake.
type outcome struct {
	cause ws.Cause
	value ws.Value
	// asWritten says that the value is on the answer's scale already.
	asWritten bool
	slack     float64
	rank      int
	says      func() say.Text
}

// diagnose returns the mistakes that give a wrong answer, the likeliest first, one for each cause.
func (s *script) diagnose(a *answer) []outcome {
	if a.isTooRounded() {
		return nil
	}
	found := s.explain(a)
	if other := s.otherScale(a.cell); len(found) == 0 && other != 0 && a.scale == 0 && a.isPrecise() {
		if a.scale = other; len(s.explain(a)) == 0 {
			a.scale = 0
		}
		return s.explain(a)
	}
	return found
}

func (s *script) explain(a *answer) []outcome {
	outcomes := append(misreadings(a, a.cell.truth()), s.missingMonomials(a)...)
	routes := s.routes(a)
	if routes == nil {
		return a.sift(outcomes)
	}
	own := routes[0]
	whole := own
	if len(own.written) > 0 {
		whole = s.unfold(a.cell, nil, nil)
	}
	for _, b := range own.ownBases() {
		outcomes = append(outcomes, misreadings(a, own.evaluate(b))...)
	}
	var others []*ws.Variant
	for v := range s.variants(whole) {
		if v.Cause != "" {
			outcomes = append(outcomes, s.inVariant(a, v, len(own.written) > 0)...)
		} else if !v.Alone {
			others = append(others, v)
		}
	}
	outcomes = append(outcomes, s.afterSlips(a, own, nil)...)

	// Other routes are searched where that is cheap, or nothing else fits.
	const smallGraph = 60
	found := a.sift(outcomes)
	if len(found) > 0 && len(whole.nodes) > smallGraph {
		return found
	}
	if s.onScreen == 0 || len(whole.nodes) <= smallGraph {
		for _, v := range others {
			outcomes = append(outcomes, demoted(s.afterSlips(a, s.unfold(a.cell, v, s.latest).favour(a), v))...)
		}
	}
	// Only many digits can show that the writer worked afresh, and not from what they wrote above.
	if found = a.sift(outcomes); len(found) == 0 && whole != own && a.isPrecise() {
		return a.sift(demoted(s.afterSlips(a, whole, nil)))
	}
	return found
}

// isTooRounded reports whether the answer is a long number rounded to one digit, which any slip might give as well.
func (a *answer) isTooRounded() bool {
	n, gaveNumber := a.written.(*number)
	truth, isNumber := apply(a.scale, a.cell.truth()).(ws.Number)
	return gaveNumber && isNumber && n.digits == 1 && ws.Significant(truth.String()) > 3 && math.Abs(n.ratio(truth.Wide)-1) <= n.halfUnit(1)*min(1, n.mantissa/2)
}

func (a *answer) isPrecise() bool {
	n, ok := a.written.(*number)
	return ok && n.width() < 1.1e-3 && ws.Significant(n.String()) > 3
}

func demoted(outcomes []outcome) []outcome {
	outcomes = slices.Clone(outcomes)
	for k := range outcomes {
		outcomes[k].rank++
	}
	return outcomes
}

func (g *graph) bases() []basis {
	bases := append(g.ownBases(), basis{})
	if g.s.onScreen > 0 {
		bases = append(bases, basis{digits: g.s.onScreen})
	}
	return bases
}

// inVariant works a cell in one of the kind's mistaken ways: afresh, and if asked from the writer's answers.
func (s *script) inVariant(a *answer, v *ws.Variant, fromAnswers bool) (outcomes []outcome) {
	graphs := []*graph{s.unfold(a.cell, v, nil)}
	if fromAnswers {
		graphs = append(graphs, s.unfold(a.cell, v, s.latest))
	}
	for _, g := range graphs {
		for _, b := range g.favour(a).bases() {
			if value := g.evaluate(b); g.varied && !ws.Same(value, a.cell.truth(), exactly) {
				outcomes = append(outcomes, outcome{cause: v.Cause, value: value, slack: g.slack(a, b), rank: 1, says: func() say.Text { return v.Says }})
			}
		}
	}
	return outcomes
}

// afterSlips tries every slip on a route, from each set of values that the writer may have worked with.
func (s *script) afterSlips(a *answer, g *graph, route *ws.Variant) (outcomes []outcome) {
	_, isPath := a.written.(path)
	key, shared := unfolding{a.cell, route}, len(g.written) == 0 && !isPath
	if known, ok := s.outcomes[key]; ok && shared {
		return known
	}
	slips, bases := g.slips(), g.bases()
	if route != nil {
		slips = slices.DeleteFunc(slips, func(one slip) bool { return one.rank > 2 })
	}
	outcomes = make([]outcome, 0, len(slips)*len(bases))
	for _, b := range bases {
		unchanged := g.evaluate(b)
		slack := g.slack(a, b)
		g.steps = 0
		for k := 0; k < len(slips) && g.steps < s.effort.steps/len(bases); k++ {
			one := &slips[k]
			if value := g.try(one, b); value != nil && !ws.Same(value, unchanged, exactly) {
				outcomes = append(outcomes, outcome{cause: one.cause, value: value, slack: slack, rank: one.rank, says: func() say.Text { return one.says(one) }})
			}
		}
	}
	if shared {
		if len(s.outcomes) >= remembered {
			clear(s.outcomes)
		}
		s.outcomes[key] = outcomes
	}
	return outcomes
}

// remembered bounds the graphs whose outcomes a marker keeps.
const remembered = 200

// missingMonomials finds a polynomial that is the right one less some of its terms.
func (s *script) missingMonomials(a *answer) []outcome {
	given, isPolynomial := a.written.(polynomial)
	truth, isSymbolic := a.cell.truth().(ws.Symbolic)
	if !isPolynomial || !isSymbolic || len(given.Num) == 0 || !sameTerms(given.Den, truth.Den) {
		return nil
	}
	rest := given.Num
	for k := range truth.Num {
		if len(rest) > 0 && sameTerms(rest[:1], truth.Num[k:k+1]) {
			rest = rest[1:]
		}
	}
	if len(rest) > 0 {
		return nil
	}
	return []outcome{{cause: ws.MissingTerm, value: given.value(), rank: 2, says: func() say.Text {
		return say.T("your terms are right, but you have {1} of the {2}", "你写出的项都对，但 {2} 项中只写了 {1} 项", say.N(len(given.Num)), say.N(len(truth.Num)))
	}}}
}

// A rounded answer is not put down to a far-fetched slip if an arbitrary number would find one
// as good more often than tooLikely, nor to a second slip more often than tooLikelyAgain.
const (
	tooLikely      = 0.3
	tooLikelyAgain = 0.1
)

// sift returns the outcomes that are the answer, the likeliest first, one for each cause.
func (a *answer) sift(outcomes []outcome) (found []outcome) {
	var fitting []outcome
	for _, o := range outcomes {
		if o.value = a.asWritten(o); a.fitsAsWritten(o.value, o.slack) {
			fitting = append(fitting, o)
		}
	}
	slices.SortStableFunc(fitting, func(x, y outcome) int { return a.likelihood(x) - a.likelihood(y) })
	for _, o := range fitting {
		if _, isLabel := a.written.(labels); isLabel && o.cause == ws.ZeroBased {
			return []outcome{o} // with so few labels, anything else fits by chance
		}
		switch {
		case slices.ContainsFunc(found, func(known outcome) bool { return known.cause == o.cause }):
		case a.isExactly(o) && (o.rank <= 3 || o.cause == ws.MissingFeature || o.cause == ws.ExtraFeature), len(found) == 0 && (o.rank <= 1 || a.chance(o, outcomes) <= tooLikely), a.chance(o, outcomes) <= tooLikelyAgain:
			found = append(found, o)
		}
	}
	return found
}

func (a *answer) asWritten(o outcome) ws.Value {
	if o.asWritten {
		return o.value
	}
	return apply(a.scale, o.value)
}

// chance estimates how often an arbitrary number of the answer's size and digits would fit an outcome
// that is no more far-fetched than the given one, from how thickly such outcomes lie around it.
func (a *answer) chance(given outcome, outcomes []outcome) float64 {
	n, isNumber := a.written.(*number)
	if !isNumber {
		return 0
	}
	width := n.width() + 2*given.slack
	nearby := max(0.05, 5*width)
	rivals := map[float32]bool{}
	for _, o := range outcomes {
		if x, ok := a.asWritten(o).(ws.Number); ok && o.rank <= given.rank && !ws.Same(x, given.value, exactly) {
			if ratio := n.ratio(x.Wide); math.Abs(ratio-1) < nearby {
				rivals[float32(ratio)] = true
			}
		}
	}
	return (0.5 + float64(len(rivals))) * width / (2 * nearby)
}

func (a *answer) isExactly(o outcome) bool { return ws.Same(o.value, a.written.value(), exactly) }

// likelihood orders outcomes: those that give the answer exactly first, and then by rank.
func (a *answer) likelihood(o outcome) int {
	order := 2 * o.rank
	if _, isNumber := a.written.(*number); !isNumber && (o.cause == ws.Greedy || o.cause == ws.ZeroBased) {
		order -= 3
	}
	if !a.isExactly(o) {
		order += 100
	}
	return order
}
