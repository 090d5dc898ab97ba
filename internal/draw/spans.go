package draw

import (
	"slices"

	"crfx/internal/lesson"
	ws "crfx/internal/worksheet"
)

// The columns that one word of a Spans figure takes, and that the entries after a row may.
const (
	narrowestWord = 7
	widestWord    = 16
	afterSpans    = 30
)

func (p Pen) spans(f lesson.Spans, width, height int) []Line {
	rows := visible(f.Rows, max(3, height-1), f.Row)
	after := make([][]lesson.Entry, 1, 1+len(rows))
	for _, heading := range f.Head {
		after[0] = append(after[0], lesson.Remark(heading))
	}
	for _, row := range rows {
		_, entries := f.At(row, f.First, f.First)
		after = append(after, entries)
	}
	right := p.columns(after, min(afterSpans, width/2))
	room := width - widthOf(right) - 2*p.Span("…", Quiet).Width - 2
	first, last, pitch := p.spanWindow(f, rows, room)
	ellipsis := func(shown bool) Span {
		if span := p.Span("…", Quiet); shown {
			return span
		}
		return Gap(1)
	}
	lead := ellipsis(first > 1)
	words := Line{Gap(1), lead}
	for i := first; i <= last; i++ {
		words = append(words, p.Shortened(Line{p.Span(f.Word(i), Strong)}, pitch-1).Centred(pitch-1).Padded(pitch)...)
	}
	lines := []Line{append(words, ellipsis(last < f.Length))}
	for _, row := range rows {
		line := Line{Gap(1 + lead.Width)}
		spans, _ := f.At(row, first, last)
		for _, span := range spans {
			if from, to := max(span.First, first), min(span.Last, last); from <= to && !p.hidesSpans() {
				line = append(line.Padded(1+lead.Width+(from-first)*pitch),
					p.spanBracket(span, (to-from+1)*pitch-1, from == span.First, to == span.Last)...)
			}
		}
		lines = append(lines, line)
	}
	lines = Beside(lines, lines[0].Width(), right)
	if len(rows) < f.Rows {
		lines = append(lines, p.more(rows, f.Rows))
	}
	return lines
}

// hidesSpans reports whether a quiz asks for labels, which the spans would show.
func (p Pen) hidesSpans() bool {
	if p.focus.IsZero() || !p.isHidden(p.focus) {
		return false
	}
	_, isNumber := p.Sheet.Value(p.focus).(ws.Number)
	return !isNumber
}

// spanWindow returns the positions that fit in a width, and the columns that each then takes.
func (p Pen) spanWindow(f lesson.Spans, rows []int, width int) (first, last, pitch int) {
	for pitch = narrowestWord; ; {
		shown := Window(f.Length, width/pitch, (f.First+f.Last)/2-1)
		first, last = shown[0]+1, shown[len(shown)-1]+1
		needed := pitch
		for i := first; i <= last; i++ {
			needed = max(needed, p.Span(f.Word(i), Text).Width+2)
		}
		for _, row := range rows {
			spans, _ := f.At(row, first, last)
			for _, span := range spans {
				needed = max(needed, p.Say(span.Text, Text).Width+5)
			}
		}
		needed = min(needed, widestWord)
		if needed == pitch {
			return first, last, pitch
		}
		pitch = needed
	}
}

// spanBracket draws a span in a width. An end that lies out of view is left open.
func (p Pen) spanBracket(span lesson.Span, width int, begins, ends bool) Line {
	left, stroke, right, ink := "└", "─", "┘", Text
	switch {
	case span.Open:
		left, stroke, right, ink = "·", "·", "·", Previous
	case span.Tone == lesson.Lit && p.Hidden == nil:
		left, stroke, right, ink = "┗", "━", "┛", Lit
	}
	if !begins {
		left = stroke
	}
	if !ends {
		right = stroke
	}
	label := p.Shortened(Line{p.Say(span.Text, ink)}, width-4)
	fill := width - label.Width() - 4
	return slices.Concat(Line{p.Span(left, ink), p.Rule(stroke, fill/2, ink), Gap(1)},
		label, Line{Gap(1), p.Rule(stroke, fill-fill/2, ink), p.Span(right, ink)})
}
