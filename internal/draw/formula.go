package draw

import (
	"slices"
	"strings"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Stage is one side of an equals sign, in pieces between which a line may break.
type Stage []Line

// Line returns the stage unbroken.
func (s Stage) Line() Line { return slices.Concat(s...) }

// How a stage writes a derivation's operands.
type wording int

const (
	byName   wording = iota
	byNumber         // each cell's value
	byTerm           // each top-level operand worked out
)

// How tightly an operation binds.
const (
	loose = iota
	additive
	multiplicative
	tight
)

// writer prints one stage, keeping at most keep operands of any one operation.
type writer struct {
	Pen
	wording    wording
	keep, room int
}

// Stages prints a cell's derivation with names, then numbers, then its terms worked
// out, then its value. Stages that say nothing new are left out. Past keep operands
// the rest fold into a count, and a long value is cut to about room columns.
func (p Pen) Stages(id ws.ID, e ws.Expr, keep, room int) []Stage {
	var stages []Stage
	add := func(stage Stage) {
		if n := len(stages); n > 0 && stages[n-1].Line().String() == stage.Line().String() {
			stages = stages[:n-1]
		}
		stages = append(stages, stage)
	}
	last := byTerm
	if p.isHidden(id) {
		last = min(wording(p.Hints)-1, byNumber)
	} else if _, symbolic := p.Sheet.Value(id).(ws.Symbolic); symbolic || e.Op == ws.OpPick || e.Op == ws.OpSolved || e.Op == ws.OpDrawn || p.Hidden != nil {
		last = byNumber
	}
	for wording := byName; wording <= last && e.Op != ws.OpGiven; wording++ {
		shown := e
		if wording > byName && p.Hidden == nil {
			shown = p.Sheet.Legible(id, e, p.Digits, wording == byTerm)
		}
		add(writer{p, wording, keep, room}.write(shown, loose, true))
	}
	add(Stage{p.result(id, 2*room)})
	return stages
}

func (p Pen) result(id ws.ID, room int) Line {
	line := Line{p.value(id, Strong, room)}
	if p.isChanged(id) {
		line[0].Ink = Changed
		line = append(line, p.Span("*", Changed))
	}
	if choice, ok := p.Sheet.Value(id).(ws.Choice); ok && len(choice.Tied) > 1 && !p.isHidden(id) {
		line = append(line, p.Say(say.T(" (tied with {1})", "（与 {1} 并列）", say.List(choice.Tied[1:])), Warning))
	}
	return line
}

// notation returns how an operation is written, and how tightly it binds.
func (w writer) notation(e ws.Expr) (open, between, closing string, binds int) {
	switch e.Op {
	case ws.OpSum:
		return "", " + ", "", additive
	case ws.OpDifference:
		return "", " − ", "", additive
	case ws.OpProduct:
		return "", " × ", "", multiplicative
	case ws.OpQuotient:
		return "", " / ", "", multiplicative
	case ws.OpNegate:
		return "−", "", "", additive
	case ws.OpExp:
		return "exp(", "", ")", tight
	case ws.OpLn:
		return "ln(", "", ")", tight
	case ws.OpLogSumExp:
		return "ln Σ exp { ", ",  ", " }", tight
	case ws.OpMax:
		return "max { ", ",  ", " }", tight
	case ws.OpArgmax:
		return "argmax { ", ",  ", " }", tight
	case ws.OpDrawn:
		return say.T("draw { ", "抽样 { ").In(w.Lang), ",  ", " }", tight
	case ws.OpSolved:
		if e.Method != "" {
			return e.Method + " { ", ",  ", " }", tight
		}
		if e.N == 1 && e.Arg(0).Op == ws.OpConst { // a reason in words
			break
		}
		return say.T("solved from { ", "求解自 { ").In(w.Lang), ",  ", " }", tight
	}
	return "(", ", ", ")", tight
}

// write prints an expression that stands where its surroundings bind as given.
func (w writer) write(e ws.Expr, around int, top bool) Stage {
	switch {
	case e.Op == ws.OpRef && w.wording == byName:
		ink, _, _ := roleInk(e.Role)
		name := w.Span(w.Sheet.Shown(e.Ref), ink)
		name.Cell = e.Ref
		return Stage{{name}}
	case e.Op == ws.OpPick:
		return w.pick(e)
	case e.Op == ws.OpRef, e.N == 0, w.wording == byTerm && !top:
		return Stage{w.number(e, around)}
	case e.N == 1 && (e.Op == ws.OpSum || e.Op == ws.OpProduct):
		return w.write(e.Arg(0), around, top)
	}
	open, between, closing, binds := w.notation(e)
	inner := binds
	if binds == tight {
		inner = loose
	} else if binds < around || (binds == additive && around == additive && e.Op == ws.OpNegate) {
		open, closing = "("+open, closing+")"
	}
	var stage Stage
	for place, k := range w.kept(e) {
		operand := Stage{{w.Say(say.T("… {1} more …", "… 还有 {1} 项 …", say.N(e.N-w.keep)), Quiet)}}
		if k >= 0 {
			strict := e.Op == ws.OpNegate || (k > 0 && (e.Op == ws.OpDifference || e.Op == ws.OpQuotient))
			if strict {
				operand = w.write(e.Arg(k), inner+1, false)
			} else {
				operand = w.write(e.Arg(k), inner, false)
			}
		}
		switch {
		case place == 0:
			operand[0] = append(Line{w.Span(open, Text)}, operand[0]...)
		case binds == tight: // a comma ends a line; a sign begins the next
			stage[len(stage)-1] = append(stage[len(stage)-1], w.Span(between, Text))
		default:
			operand[0] = append(Line{w.Span(between, Text)}, operand[0]...)
		}
		if e.N > 1 && operand.Line().Width() <= w.room {
			operand = Stage{operand.Line()}
		}
		stage = append(stage, operand...)
	}
	stage[len(stage)-1] = append(stage[len(stage)-1], w.Span(closing, Text))
	return stage
}

// number prints an expression's value, in brackets if it is negative or a sum and stands beside a sign.
func (w writer) number(e ws.Expr, around int) Line {
	var span Span
	if ink, _, _ := roleInk(e.Role); e.Op == ws.OpRef {
		span = w.value(e.Ref, ink, w.room-4)
	} else {
		span = w.evaluated(e, Text, w.room-4)
	}
	if (around > loose && strings.HasPrefix(span.Text, "-")) || (around > additive && strings.ContainsAny(span.Text, " ")) {
		return Line{w.Span("(", Text), span, w.Span(")", Text)}
	}
	return Line{span}
}

// kept returns the operands to print, with −1 where the rest fold: the first few, and the last or a maximum's winner.
func (w writer) kept(e ws.Expr) (operands []int) {
	if e.N <= w.keep+1 {
		for k := range e.N {
			operands = append(operands, k)
		}
		return operands
	}
	for k := range w.keep - 1 {
		operands = append(operands, k)
	}
	last := e.N - 1
	if (e.Op == ws.OpMax || e.Op == ws.OpArgmax) && w.Hidden == nil {
		if winner := w.winner(e); winner >= w.keep-1 {
			last = winner
		}
	}
	return append(operands, -1, last)
}

// winner returns the first of an expression's largest operands.
func (p Pen) winner(e ws.Expr) (best int) {
	var highest ws.Number
	for k := range e.N {
		if value, _ := ws.Eval(e.Arg(k), p.Sheet.Value).(ws.Number); k == 0 || (value.Cmp(highest.Wide) > 0 && !ws.Same(value, highest, 1e-9)) {
			best, highest = k, value
		}
	}
	return best
}

// pick prints ψ₃(y₃*) by name, and ψ₃(1) once y₃* has its value.
func (w writer) pick(e ws.Expr) Stage {
	picked, _ := e.Picked(w.Sheet.Value)
	byNames := writer{w.Pen, byName, w.keep, w.room}
	name := byNames.write(picked, loose, false).Line()
	if stem, _, indexed := strings.Cut(name[0].Text, "("); indexed && len(name) == 1 && w.wording == byName {
		return Stage{slices.Concat(Line{w.Span(stem+"(", name[0].Ink)}, byNames.write(e.Arg(0), loose, false).Line(), Line{w.Span(")", name[0].Ink)})}
	}
	return Stage{name}
}

// Formula draws a cell's derivation in about the given height, folding long sums to fit.
func (p Pen) Formula(id ws.ID, e ws.Expr, width, height int) []Line {
	return p.formula(id, e, width, height, true)
}

func (p Pen) formula(id ws.ID, e ws.Expr, width, height int, withValue bool) (lines []Line) {
	name := p.Shortened(Line{Gap(1), p.Span(p.Sheet.Shown(id), Strong)}, width*3/4)
	name[len(name)-1].Cell = id
	for keep := min(64, max(2, width*height/40)); ; keep = min(keep*2/3, max(2, e.N-2)) {
		stages := p.Stages(id, e, keep, width-hang(name, width)-3)
		if !withValue && len(stages) > 1 {
			stages = stages[:len(stages)-1]
		}
		if !withValue && e.Op == ws.OpRef {
			stages = stages[:1]
		}
		if lines = p.equation(name, stages, width, false); len(lines) > height {
			lines = p.equation(name, stages, width, true)
		}
		if len(lines) <= height || keep <= 2 {
			break
		}
	}
	if e.Op == ws.OpGiven && len(lines) == 1 && !p.isHidden(id) {
		lines[0] = p.Shortened(append(lines[0], Gap(4), p.Say(p.Sheet.About(id), Quiet)), width)
	}
	return lines
}

// hang returns the column of an equation's equals signs: after its name, unless that would leave too little room.
func hang(name Line, width int) int {
	if name.Width() > width/3 {
		return 2
	}
	return name.Width()
}

// equation sets stages under one another behind equals signs. Short ones share a line, and with squeeze all that can.
func (p Pen) equation(name Line, stages []Stage, width int, squeeze bool) []Line {
	const shortLine = 44
	equals, indent := p.Span(" = ", Text), hang(name, width)
	lines := []Line{slices.Clip(name)}
	add := func(piece Line) { lines[len(lines)-1] = append(lines[len(lines)-1], piece...) }
	used := func() int { return lines[len(lines)-1].Width() }
	for k, stage := range stages {
		together := used() + equals.Width + stage.Line().Width()
		if isResult := k == len(stages)-1; (together > width && used() > indent) || (k > 0 && !squeeze && (!isResult || together > indent+shortLine)) {
			lines = append(lines, Line{Gap(indent)})
		}
		add(Line{equals})
		for place, piece := range stage {
			if place > 0 && used()+piece.Width() > width {
				lines = append(lines, Line{Gap(indent + equals.Width - 1)})
			}
			for part, wrapped := range piece.Wrapped(width - used()) {
				if part > 0 {
					lines = append(lines, Line{Gap(indent + equals.Width)})
				}
				add(wrapped)
			}
		}
	}
	return lines
}
