package modelfile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/arith"
	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// Reals is the [Range] of numbers from Least to Most. A nudge moves by Notch or, if that is 0, through 0.1, 0.2, 0.5, 1.
type Reals struct{ Least, Most, Notch float64 }

// Parse implements [Range].
func (r Reals) Parse(typed string) (float64, error) {
	number, err := arith.Number(typed)
	x := number.Float64()
	switch {
	case err != nil && strings.ContainsAny(typed, ",，"): // which the error explains
		return 0, err
	case err != nil || !(r.Least <= x && x <= r.Most):
		return 0, ErrOutOfRange
	}
	return x, nil
}

// Wanted implements [Range].
func (r Reals) Wanted() say.Text {
	return say.T("a number from {1} to {2}", " {1} 到 {2} 之间的数", say.S(r.Spell(r.Least)), say.S(r.Spell(r.Most)))
}

// Spell implements [Range].
func (Reals) Spell(x float64) string { return crf.Float(x).String() }

// Value implements [Range].
func (Reals) Value(x float64) worksheet.Value { return worksheet.Float(x) }

// Nudge implements [Range].
func (r Reals) Nudge(x float64, direction int) float64 {
	const smallest = 0.01 // the rung next to 0
	switch {
	case r.Notch != 0:
		x = nudged(x, float64(direction)*r.Notch)
	case x == 0:
		x = smallest * float64(direction)
	case r.Least == 0 && x <= smallest && direction < 0:
		x = 0
	default:
		decade, rungs := math.Pow10(int(math.Floor(math.Log10(x)+1e-9))), []float64{0.5, 1, 2, 5, 10}
		if direction < 0 {
			slices.Reverse(rungs)
		}
		x = decade * rungs[slices.IndexFunc(rungs, func(rung float64) bool { return (rung-x/decade)*float64(direction) > 1e-6 })]
	}
	return min(max(x, r.Least), r.Most)
}

// nudged returns x + by, rounded so that 0.1 + 0.2 stays short and a weight can come back to exactly 0.
func nudged(x, by float64) float64 { return math.Round((x+by)*1e12) / 1e12 }

// Wholes is the [Range] of whole numbers from Least to Most.
type Wholes struct{ Least, Most int }

// Parse implements [Range].
func (w Wholes) Parse(typed string) (int, error) {
	x, err := Reals{Least: float64(w.Least), Most: float64(w.Most)}.Parse(typed)
	if err != nil || x != math.Trunc(x) {
		return 0, ErrOutOfRange
	}
	return int(x), nil
}

// Wanted implements [Range].
func (w Wholes) Wanted() say.Text {
	return say.T("a whole number from {1} to {2}", " {1} 到 {2} 之间的整数", say.N(w.Least), say.N(w.Most))
}

// Spell implements [Range].
func (Wholes) Spell(n int) string { return strconv.Itoa(n) }

// Value implements [Range].
func (Wholes) Value(n int) worksheet.Value { return worksheet.Float(float64(n)) }

// Nudge implements [Range].
func (w Wholes) Nudge(n, direction int) int { return min(max(n+direction, w.Least), w.Most) }

// Choices is the [Range] of a few words. Letter case and hyphens are forgiven, and a nudge goes round them.
type Choices[T ~string] []T

var joiners = strings.NewReplacer("-", "", "_", "", " ", "", "–", "")

func isSpelling(word, typed string) bool {
	return strings.EqualFold(joiners.Replace(word), joiners.Replace(arith.Fold(typed)))
}

// Parse implements [Range].
func (c Choices[T]) Parse(typed string) (T, error) {
	for _, word := range c {
		if isSpelling(string(word), typed) {
			return word, nil
		}
	}
	return "", ErrOutOfRange
}

// Wanted implements [Range].
func (c Choices[T]) Wanted() say.Text {
	words := make([]string, len(c))
	for k, word := range c {
		words[k] = string(word)
	}
	return say.T("one of {1}", " {1} 之一", say.Enumerate(words))
}

// Spell implements [Range].
func (Choices[T]) Spell(word T) string { return string(word) }

// Value implements [Range].
func (Choices[T]) Value(word T) worksheet.Value { return worksheet.Phrase{Plain: string(word)} }

// Nudge implements [Range].
func (c Choices[T]) Nudge(word T, direction int) T {
	return c[(slices.Index(c, word)+direction+len(c))%len(c)]
}
