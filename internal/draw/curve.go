package draw

import (
	"math"

	"crfx/crf"
	"crfx/internal/lesson"
)

var (
	seriesMarks = []string{"•", "+", "×", "o", "#", "~", "=", "%"}
	seriesInks  = []Ink{Previous, Edge, Following, Feature, Normaliser, Wrong, Text, Changed}
)

// extent is a range of values along an axis.
type extent struct{ least, most float64 }

func (e extent) with(x float64) extent { return extent{min(e.least, x), max(e.most, x)} }

// place returns which of n cells a value falls in.
func (e extent) place(x float64, n int) int {
	if e.most == e.least {
		return 0
	}
	return int(math.Round((x/2 - e.least/2) / (e.most/2 - e.least/2) * float64(n-1)))
}

type point struct {
	x, y   float64
	marked bool
}

// sampled returns at most about limit of a series' points that can be plotted, and the marked one.
func sampled(s lesson.Series, logY bool, limit int) (points []point) {
	for k, stride := 0, 1+s.N/limit; k < s.N; k++ {
		if k%stride != 0 && k != s.N-1 && k != s.Marked-1 {
			continue
		}
		x, y := s.At(k)
		if logY {
			y = math.Log(y)
		}
		if !math.IsNaN(x+y) && !math.IsInf(x+y, 0) {
			points = append(points, point{x, y, k == s.Marked-1})
		}
	}
	return points
}

func (p Pen) curve(c lesson.Curve, width, height int) []Line {
	xs, ys := extent{math.Inf(1), math.Inf(-1)}, extent{math.Inf(1), math.Inf(-1)}
	series := make([][]point, len(c.Series))
	legend := Line{Gap(1), p.Say(c.Title, Strong)}
	for k, s := range c.Series {
		series[k] = sampled(s, c.LogY, 4*max(width, 1))
		for _, at := range series[k] {
			xs, ys = xs.with(at.x), ys.with(at.y)
		}
		if !s.Name.IsZero() {
			legend = append(legend, Gap(2), p.Span(seriesMarks[k%len(seriesMarks)]+" "+s.Name.In(p.Lang), seriesInks[k%len(seriesInks)]))
		}
	}
	lines := legend.Wrapped(width)
	if p.Hidden != nil {
		return nil
	}
	if xs.least > xs.most {
		return lines
	}
	tick := func(x float64, isLog bool) Line {
		if isLog {
			x = math.Exp(x)
		}
		return Line{Gap(1), p.Span(crf.Float(x).Text(min(p.Digits, 5)), Quiet), Gap(1)}
	}
	top, bottom := tick(ys.most, c.LogY), tick(ys.least, c.LogY)
	margin := max(top.Width(), bottom.Width())
	rows, cols := max(3, min(height-len(lines)-1, 14)), max(2, min(width-margin-1, 90))
	for r, row := range p.plot(series, xs, ys, rows, cols) {
		label, axis := Line{}, "│"
		switch r {
		case 0:
			label, axis = top, "┤"
		case rows - 1:
			label, axis = bottom, "┤"
		}
		lines = append(lines, append(append(append(Line{Gap(margin - label.Width())}, label...), p.Span(axis, Quiet)), row...))
	}
	left, right := tick(xs.least, false), tick(xs.most, false)
	middle := Line{p.Say(c.XLabel, Quiet)}.Centred(cols + 1 - left.Width() - right.Width())
	return append(lines, append(append(append(Line{Gap(margin)}, left...), middle...), right...).Clipped(width))
}

// plot joins each series' points by straight lines, one mark for each column.
func (p Pen) plot(series [][]point, xs, ys extent, rows, cols int) []Line {
	canvas := make([]Line, rows)
	for r := range canvas {
		for range cols {
			canvas[r] = append(canvas[r], Gap(1))
		}
	}
	put := func(col int, y float64, mark Span) { canvas[rows-1-max(0, min(ys.place(y, rows), rows-1))][col] = mark }
	for k, points := range series {
		mark := p.Span(seriesMarks[k%len(seriesMarks)], seriesInks[k%len(seriesInks)])
		for j, to := range points {
			from := points[max(j-1, 0)]
			first, last := xs.place(from.x, cols), xs.place(to.x, cols)
			for col := first + 1; col < last; col++ {
				put(col, from.y+(to.y-from.y)*float64(col-first)/float64(last-first), p.Span("·", mark.Ink))
			}
			put(last, to.y, mark)
		}
	}
	for _, points := range series {
		for _, at := range points {
			if at.marked {
				put(xs.place(at.x, cols), at.y, p.Span("@", Focus))
			}
		}
	}
	return canvas
}

// Points returns at most about limit of a series' points that can be plotted, with logY as x and ln y.
func Points(s lesson.Series, logY bool, limit int) (xs, ys []float64) {
	for _, at := range sampled(s, logY, limit) {
		xs, ys = append(xs, at.x), append(ys, at.y)
	}
	return xs, ys
}
