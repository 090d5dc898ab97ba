package draw

import "crfx/internal/lesson"

// stepFigures draws a step's figures. Two that may stand abreast do, unless one would be cut short by it.
func (p Pen) stepFigures(step lesson.Step, width, height int) [][]Line {
	const gutter, narrowestCurve = 3, 26
	if !step.Abreast || len(step.Figures) != 2 {
		return p.figures(step.Figures, width, height)
	}
	left := p.Figure(step.Figures[0], width, height-1)
	taken := Widest(left) + gutter
	if _, stretches := step.Figures[1].(lesson.Curve); stretches && width-taken >= narrowestCurve {
		return [][]Line{Beside(left, taken, p.Figure(step.Figures[1], width-taken, height-1))}
	}
	if right := p.Figure(step.Figures[1], width, height-1); taken+Widest(right) <= width {
		return [][]Line{Beside(left, taken, right)}
	}
	return p.figures(step.Figures, width, height)
}
