package draw

import (
	"slices"

	"crfx/internal/lesson"
)

// The weights of a line.
const (
	none = iota
	light
	heavy
)

// junctions holds the box-drawing character for each weight of the arms up, down, left and right, counted in base 3.
var junctions = []rune(" ╶╺╴─╼╸╾━╷┌┍┐┬┮┑┭┯╻┎┏┒┰┲┓┱┳╵└┕┘┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋")

func (v trellisView) junction(up, down, left, right int) Span {
	ink := Quiet
	if max(up, down, left, right) == heavy {
		ink = Lit
	}
	return v.Span(string(junctions[27*up+9*down+3*left+right]), ink)
}

// stroke returns a horizontal line of a weight.
func (v trellisView) stroke(weight, width int) Span {
	return v.Rule([]string{" ", "─", "━"}[weight], width, []Ink{Text, Quiet, Lit}[weight])
}

// bus returns the weights of the vertical line just above and below each row, where
// every row with a weight joins the target. A target out of view lies beyond the rows' end.
func (v trellisView) bus(weights []int, target int) (above, below []int) {
	at := slices.Index(v.rows, target)
	if at < 0 {
		at = slices.IndexFunc(v.rows, func(y int) bool { return y > target })
		if at != 0 {
			at = len(v.rows)
		} else {
			at = -1
		}
	}
	above, below = make([]int, len(v.rows)), make([]int, len(v.rows))
	for k, weight := range weights {
		for between := min(k, at); between < max(k, at); between++ {
			if between >= 0 {
				below[between] = max(below[between], weight)
			}
			if between+1 < len(above) {
				above[between+1] = max(above[between+1], weight)
			}
		}
	}
	return above, below
}

// connector draws the path's step from one row to another, with its label.
func (v trellisView) connector(i, from, to, stretch int) []Line {
	var label Line
	if v.Link != nil {
		if link := v.Link(i); !link.Cell.IsZero() {
			label = v.Entry(link, v.room)
		}
	}
	length := max(2+stretch, label.Width()+2)
	weight, tip := heavy, v.Span("▸", Lit)
	if v.Undirected {
		weight, tip = light, v.stroke(light, 1)
	}
	weights := make([]int, len(v.rows))
	if k := slices.Index(v.rows, from); k >= 0 {
		weights[k] = weight
	}
	above, below := v.bus(weights, to)
	lines := make([]Line, v.heads)
	for k, y := range v.rows {
		line, right := Line{Gap(length)}, none
		if y == from {
			lead := (length - label.Width()) / 2
			line = append(append(Line{v.stroke(weight, lead)}, label...), v.stroke(weight, length-lead-label.Width()))
		}
		if y == to {
			right = weight
		}
		line = append(line, v.junction(above[k], below[k], weights[k], right))
		if y == to {
			line = append(line, tip)
		}
		lines = append(lines, line.Padded(length+2))
	}
	return lines
}

// fan draws every step between the neighbouring column and the node in view.
func (v trellisView) fan() []Line {
	f, forward := v.Fan, v.Fan.From < v.Column
	weights := make([]int, len(v.rows))
	edges, totals := make([]Line, len(v.rows)), make([]Line, len(v.rows))
	for k, y := range v.rows {
		if y == spacer {
			continue
		}
		weights[k], edges[k] = light, v.Entry(lesson.Value(f.Edge(y)), v.room)
		if f.Before != nil {
			edges[k] = slices.Concat(edges[k], Line{v.Span(f.Sign, Text)}, v.Entry(lesson.Value(f.Before(y)), v.room))
		}
		ink := Text
		if f.Wins != nil && v.Hidden == nil && f.Wins(y) {
			weights[k], ink = heavy, Lit
		}
		if f.Total != nil && v.Hidden == nil && v.squeeze < withoutTotals {
			totals[k] = Line{v.Span(" = ", Text), v.evaluated(f.Total(y), ink, v.room), Gap(1)}
		}
	}
	above, below := v.bus(weights, v.Row)
	out := slices.Max(weights)
	var after Line
	if !f.After.IsZero() {
		after = slices.Concat(Line{v.stroke(out, 1), v.Span(" "+f.Sign+" ", Text)}, v.Entry(lesson.Value(f.After), v.room))
	}
	lines := make([]Line, v.heads)
	for k, y := range v.rows {
		weight := weights[k]
		label := append(edges[k].Padded(widthOf(edges)), totals[k].Padded(widthOf(totals))...)
		sign := v.Span(" "+f.Sign+" ", Text)
		if y == spacer {
			sign = Gap(sign.Width)
		}
		arm, tip, then := none, Gap(1), Line{Gap(after.Width())}
		if y == v.Row {
			then = after
			arm, tip = out, v.Span(map[bool]string{true: "▸", false: "◂"}[forward], []Ink{Text, Quiet, Lit}[out])
		}
		if forward {
			join := Line{v.stroke(weight, 2), v.junction(above[k], below[k], weight, arm)}
			lines = append(lines, slices.Concat(Line{Gap(1), v.stroke(weight, 1), sign}, label, join, then, Line{v.stroke(arm, 1), tip}))
		} else {
			join := Line{tip, v.stroke(arm, 1), v.junction(above[k], below[k], arm, weight), v.stroke(weight, 2)}
			lines = append(lines, slices.Concat(join, label, Line{sign, v.stroke(weight, 1), Gap(1)}))
		}
	}
	return lines
}
