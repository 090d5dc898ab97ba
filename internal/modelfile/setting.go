package modelfile

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"crfx/internal/arith"
	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// Setting is a single input of a model, stated once: its key in the file, its cell, its bounds, its nudge and its message.
type Setting[T any] struct {
	// Key is the cell's name, and stands under "set" or, if TopLevel, beside it.
	Key      string
	TopLevel bool
	// AsList is for a value of several words, which a file may give as a list and which is written as one: [3,14].
	AsList  bool
	Default T
	// Required says that a file must give it.
	Required bool
	Range    Range[T]
	About    say.Text
	// The rest is passed on to the cell and its [worksheet.Input].
	Stem             string
	Passing, Selects bool
	Drops            []string
	Means            worksheet.Meaning
}

// Range is the values that a setting may take.
type Range[T any] interface {
	// Parse returns [ErrOutOfRange], or an error that says more.
	Parse(typed string) (T, error)
	// Wanted describes the range: "a whole number from 1 to 9".
	Wanted() say.Text
	Spell(T) string
	Value(T) worksheet.Value
	Nudge(from T, direction int) T
}

// ErrOutOfRange is a Range's error for a text that is none of its values.
var ErrOutOfRange = errors.New("out of range")

// Chosen is a setting with the value that a file gives it.
type Chosen[T any] struct {
	Setting[T]
	Value T
	// Line is where the file gives it, or 0 if it has the default.
	Line int

	keys []string
	text string
}

// ID returns the setting's cell, which need not be defined yet.
func (s Setting[T]) ID() worksheet.ID { return worksheet.DeclareCell(s.Key) }

// Read returns the setting as a file has it. A value out of range is recorded as a mistake.
func (s Setting[T]) Read(f *File) Chosen[T] {
	if s.TopLevel {
		return s.at(f.Get(s.Key), s.Key)
	}
	return s.at(f.Setting(s.Key), "set", s.Key)
}

// ReadFor is Read for a setting that may be given for each of some cases, as in step: {gd: 0.1}.
func (s Setting[T]) ReadFor(f *File, own string, cases []string) Chosen[T] {
	node := f.Setting(s.Key)
	if !node.IsMap() {
		return s.Read(f)
	}
	node.Only(cases...)
	return s.at(node.Get(own), "set", s.Key, own)
}

func (s Setting[T]) at(node Node, keys ...string) Chosen[T] {
	chosen := Chosen[T]{Setting: s, Value: s.Default, keys: keys, text: s.Range.Spell(s.Default)}
	if !node.Exists() && !s.Required {
		return chosen
	}
	value, err := s.parse(s.text(node))
	node.Refuse(err)
	if err == nil {
		chosen.Value, chosen.Line, chosen.text = value, node.line, s.spell(value, s.text(node))
	}
	return chosen
}

func (s Setting[T]) text(node Node) string {
	if s.AsList {
		return strings.Join(node.Words(), " ")
	}
	return node.Text()
}

// spell writes a value in the range's own way or, where that would round it as it would 1/3, as it was typed.
func (s Setting[T]) spell(value T, typed string) string {
	spelled := s.Range.Spell(value)
	if again, err := s.Range.Parse(spelled); err == nil && !worksheet.Same(s.Range.Value(again), s.Range.Value(value), 0) {
		return arith.Fold(typed)
	}
	return spelled
}

func (s Setting[T]) parse(typed string) (T, error) {
	value, err := s.Range.Parse(typed)
	if errors.Is(err, ErrOutOfRange) {
		err = say.Fail("{1} should be {2}, not {3}", "{1} 应当是{2}，而不是 {3}", say.S(s.Key), s.Range.Wanted(), say.Quote(typed))
	}
	return value, err
}

// As returns the setting with the value that takes effect, where that is not the file's.
func (c Chosen[T]) As(value T) Chosen[T] {
	c.Value, c.text = value, c.Range.Spell(value)
	return c
}

// Cell returns the setting's cell, for [worksheet.DefineCell]. Define is the usual way.
func (c Chosen[T]) Cell() worksheet.Cell {
	input := &worksheet.Input{
		Text: c.text, Line: c.Line, Keys: c.keys, Drops: c.Drops, Passing: c.Passing, Selects: c.Selects,
		Nudge: func(direction int) string { return c.Range.Spell(c.Range.Nudge(c.Value, direction)) },
		Write: func(typed string) (string, error) {
			value, err := c.parse(typed)
			if err != nil {
				return "", err
			}
			if c.AsList {
				return "[" + c.Range.Spell(value) + "]", nil
			}
			return Scalar(c.spell(value, typed)), nil
		},
	}
	return worksheet.Cell{
		Value: func() worksheet.Value { return c.Range.Value(c.Value) },
		Input: func() *worksheet.Input { return new(*input) },
		About: c.About, Stem: cmp.Or(c.Stem, c.Key), Traits: worksheet.Traits{Means: c.Means},
	}
}

// Define adds the setting's cell to a sheet.
func (c Chosen[T]) Define(sheet *worksheet.Sheet) worksheet.ID {
	return worksheet.DefineCell(sheet, c.Key, c.Cell())
}

// SeedSetting fixes a model's random numbers.
var SeedSetting = Setting[int]{
	Key: "seed", Default: 1, Range: Wholes{Most: math.MaxInt32}, Passing: true,
	About: say.T("the seed that fixes the random numbers", "确定随机数的种子"),
}
