package check

import (
	"math"
	"slices"

	"crfx/crf"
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
	// What went wrong is told by the slip, or else by the text.
	slip *slip
	text *say.Text
}

func (o outcome) says() say.Text {
	if o.slip != nil {
		return o.slip.says(o.slip)
	}
	return *o.text
}

// maxDiagnosed is how many wrong answers on one sheet have their causes sought.
const maxDiagnosed = 200

// diagnose returns the mistakes that give a wrong answer, the likeliest first, one for each cause.
func (s *script) diagnose(a *answer) []outcome {
	s.diagnosed++
	if s.diagnosed > maxDiagnosed || a.isTooRounded() {
		return nil
	}
	found := s.explain(a)
	if other := a.cell.traits().OtherScale; len(found) == 0 && other != 0 && a.scale == 0 && a.isPrecise() {
		a.scale = other
		if len(s.explain(a)) == 0 {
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
		whole = s.unfold(a.cell, nil, false)
	}
	for _, b := range own.ownBases() {
		outcomes = append(outcomes, misreadings(a, own.evaluate(b))...)
	}
	var others []*ws.Variant
	for _, v := range whole.touchingVariants() {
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
			outcomes = append(outcomes, demoted(s.afterSlips(a, s.unfold(a.cell, v, true).favour(a), v))...)
		}
	}
	// Only many digits can show that the writer worked afresh, and not from what they wrote above.
	found = a.sift(outcomes)
	if len(found) == 0 && whole != own && a.isPrecise() {
		return a.sift(demoted(s.afterSlips(a, whole, nil)))
	}
	return found
}

// isTooRounded reports whether the answer is a long number rounded to one digit, or a tiny one to 0, which any slip might give as well.
func (a *answer) isTooRounded() bool {
	n, gaveNumber := a.written.(*number)
	truth, isNumber := apply(a.scale, a.cell.truth()).(ws.Number)
	const tiny = 1e-9
	if given, _ := a.written.value().(ws.Number); gaveNumber && isNumber && given.IsZero() && math.Abs(truth.Float64()) < tiny {
		return true
	}
	return gaveNumber && isNumber && n.digits == 1 && ws.Significant(truth.String()) > 3 &&
		math.Abs(n.ratio(truth.Wide)-1) <= n.halfUnit(1)*min(1, n.mantissa/2)
}

func (a *answer) isPrecise() bool {
	n, ok := a.written.(*number)
	return ok && n.width() < 1.1e-3 && ws.Significant(n.String()) > 3
}

func demoted(outcomes []outcome) []outcome {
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
	graphs := []*graph{s.unfold(a.cell, v, false)}
	if fromAnswers {
		graphs = append(graphs, s.unfold(a.cell, v, true))
	}
	for _, g := range graphs {
		for _, b := range g.favour(a).bases() {
			if value := g.evaluate(b); g.varied && !ws.Same(value, a.cell.truth(), exactly) {
				outcomes = append(outcomes, outcome{cause: v.Cause, value: value, slack: g.slack(a, b), rank: 1, text: &v.Says})
			}
		}
	}
	return outcomes
}

// afterSlips tries every slip on a route, from each set of values that the writer may have worked with.
func (s *script) afterSlips(a *answer, g *graph, route *ws.Variant) (outcomes []outcome) {
	if g.slips == nil {
		g.slips = new(g.possibleSlips())
		if route != nil {
			*g.slips = slices.DeleteFunc(*g.slips, func(one slip) bool { return one.rank > 2 })
		}
	}
	_, isPath := a.written.(path) // whose ties each writer settles their own way
	for _, b := range g.bases() {
		if b.uses != nil || b.digits > 0 || isPath {
			outcomes = g.trySlips(outcomes, a, b)
			continue
		}
		if g.fromTruths == nil {
			g.fromTruths = new(g.trySlips(nil, a, b))
		}
		outcomes = append(outcomes, *g.fromTruths...)
	}
	return outcomes
}

func (g *graph) trySlips(outcomes []outcome, a *answer, b basis) []outcome {
	unchanged := g.evaluate(b)
	slack := g.slack(a, b)
	outcomes, g.steps = slices.Grow(outcomes, len(*g.slips)), 0
	for k := 0; k < len(*g.slips) && g.steps < g.s.effort.steps; k++ {
		one := &(*g.slips)[k]
		if value := g.try(one, b); value != nil && !ws.Same(value, unchanged, exactly) {
			outcomes = append(outcomes, outcome{cause: one.cause, value: value, slack: slack, rank: one.rank, slip: one})
		}
	}
	return outcomes
}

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
	text := say.T("your terms are right, but you have {1} of the {2}",
		"你写出的项都对，但 {2} 项中只写了 {1} 项", say.N(len(given.Num)), say.N(len(truth.Num)))
	return []outcome{{cause: ws.MissingTerm, value: given.value(), rank: 2, text: &text}}
}

// misreadings returns what becomes of a value that was worked out rightly and then written wrongly.
func misreadings(a *answer, v ws.Value) (outcomes []outcome) {
	add := func(cause ws.Cause, value ws.Value, says say.Text) {
		outcomes = append(outcomes, outcome{cause: cause, value: value, asWritten: true, text: &says})
	}
	v = apply(a.scale, v)
	add(ws.Sign, times(v, -1), say.T("the sign is the wrong way round", "正负号反了"))
	x, isNumber := v.(ws.Number)
	n, gaveNumber := a.written.(*number)
	if !isNumber || !gaveNumber {
		return outcomes
	}
	if tens := math.Round(n.Div(x.Wide).Log() / math.Ln10); tens != 0 && math.Abs(tens) <= 1e4 {
		power, _ := readStep("1e" + crf.Float(tens).String())
		add(ws.DecimalSlip, ws.Number{Wide: x.Mul(power.Wide)},
			say.T("the digits are right, but the decimal point is in the wrong place", "数字都对，但小数点的位置错了"))
	}
	add(ws.LogForExp, apply(ws.OpLn, v),
		say.T("you gave the logarithm, a score, where its exp belongs", "你写的是对数（得分），这里要的是它的指数"))
	add(ws.LogForExp, apply(ws.OpExp, v),
		say.T("you gave the exp, a weight, where its logarithm belongs", "你写的是指数（权重），这里要的是它的对数"))
	for _, base := range []float64{10, 2} {
		if a.scale == ws.OpLn || a.cell.outline().Op == ws.OpLogSumExp || a.cell.traits().Logarithm {
			add(ws.LogBase, times(v, 1/math.Log(base)), sayLogBase(base))
		} else if a.cell.traits().OtherScale == ws.OpLn {
			add(ws.LogBase, times(apply(ws.OpLn, v), 1/math.Log(base)), sayLogBase(base))
		}
	}
	return outcomes
}
