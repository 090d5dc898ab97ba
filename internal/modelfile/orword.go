package modelfile

import (
	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// OrWord is a [Range] with one more value, which is written as a word: auto, last.
type OrWord[T comparable] struct {
	Range[T]
	Word string
	// Means is the value of the word, and lies outside the range.
	Means T
	// Down and Up are where a nudge goes from the word.
	Down, Up T
}

// Parse implements [Range].
func (r OrWord[T]) Parse(typed string) (T, error) {
	if isSpelling(r.Word, typed) {
		return r.Means, nil
	}
	return r.Range.Parse(typed)
}

// Wanted implements [Range].
func (r OrWord[T]) Wanted() say.Text {
	return say.T("{1}, or {2}", "{1}，或者 {2}", r.Range.Wanted(), say.S(r.Word))
}

// Spell implements [Range].
func (r OrWord[T]) Spell(value T) string {
	if value == r.Means {
		return r.Word
	}
	return r.Range.Spell(value)
}

// Value implements [Range].
func (r OrWord[T]) Value(value T) worksheet.Value {
	if value == r.Means {
		return worksheet.Phrase{Plain: r.Word}
	}
	return r.Range.Value(value)
}

// Nudge implements [Range].
func (r OrWord[T]) Nudge(from T, direction int) T {
	switch {
	case from != r.Means:
		return r.Range.Nudge(from, direction)
	case direction < 0:
		return r.Down
	}
	return r.Up
}
