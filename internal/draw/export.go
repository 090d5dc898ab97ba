package draw

import "crfx/internal/lesson"

// Equation sets stages behind equals signs for a printer that sets the name itself: on one line if they fit, and otherwise under one another.
func (p Pen) Equation(stages []Stage, width int) []Line {
	if lines := p.equation(nil, stages, width, true); len(lines) == 1 {
		return lines
	}
	return p.equation(nil, stages, width, false)
}

// Points returns at most about limit of a series' points that can be plotted, with logY as x and ln y.
func Points(s lesson.Series, logY bool, limit int) (xs, ys []float64) {
	for _, at := range sampled(s, logY, limit) {
		xs, ys = append(xs, at.x), append(ys, at.y)
	}
	return xs, ys
}
