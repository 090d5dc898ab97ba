package lesson

import "crfx/internal/say"

// Spans is a sentence with stretches of it marked underneath.
type Spans struct {
	Length int
	Word   func(i int) string
	// First and Last are the positions to keep in view.
	First, Last int
	// Rows is how many rows of spans there are, and Row the one to keep in view.
	Rows, Row int
	// Head names what stands after each row.
	Head []say.Text
	// At gives those of a row's spans that touch first…last, from left to right, and what stands after the row.
	At func(row, first, last int) (spans []Span, after []Entry)
}

// Span is the positions First…Last, with something written on them.
type Span struct {
	First, Last int
	Entry
	// Open marks a stretch that stands for every way to cut it, not for one segment.
	Open bool
}

func (Spans) isFigure() {}
