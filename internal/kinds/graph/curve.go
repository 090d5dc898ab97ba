package graph

import (
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// line is a cell for each round, to be plotted.
type line struct {
	name say.Text
	at   func(round int) ws.ID
}

// curve plots lines up to a round. Of a long run it takes an odd stride, so that swings from one round to the next still show.
func (e estimator) curve(title say.Text, last int, sheet *ws.Sheet, lines []line) lesson.Curve {
	const points = 100
	stride := ((last-e.first)/points/2)*2 + 1
	count := (last-e.first)/stride + 1
	plot := lesson.Curve{Title: title, XLabel: e.unit}
	for _, l := range lines {
		plot.Series = append(plot.Series, lesson.Series{Name: l.name, N: count, At: func(k int) (x, y float64) {
			round := last - (count-1-k)*stride
			return float64(round), sheet.Number(l.at(round)).Float64()
		}})
	}
	return plot
}
