package draw

import (
	"slices"

	ws "crfx/internal/worksheet"
)

// givens states the numbers that a quiz's question needs and that its figures do not show, if they are few.
func (p Pen) givens(derivation ws.Expr, figures []Line, width int) []Line {
	const most = 12
	operands, spans := p.Operands(derivation), slices.Concat(figures...)
	var stated Line
	for k := 0; k < operands.N && operands.N <= most; k++ {
		id := operands.At(k).Ref
		if id.IsZero() || p.isHidden(id) || slices.ContainsFunc(spans, func(s Span) bool { return s.Cell == id }) {
			continue
		}
		if _, isNumber := p.Sheet.Value(id).(ws.Number); isNumber {
			given := p.Span(p.Sheet.Shown(id)+" = "+p.value(id, Text, nameRoom).Text, Text)
			given.Cell = id
			spans, stated = append(spans, given), append(stated, given)
		}
	}
	var lines []Line
	for _, given := range stated {
		if last := len(lines) - 1; last >= 0 && lines[last].Width()+4+given.Width <= width {
			lines[last] = append(lines[last], Gap(4), given)
		} else {
			lines = append(lines, p.Shortened(Line{Gap(1), given}, width))
		}
	}
	return lines
}
