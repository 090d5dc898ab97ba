// Package kind has what a kind of model says about itself, and states any kind's problem on a paper.
package kind

import (
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
)

// Kind is a kind of model. Only Name and Read are required.
type Kind struct {
	// Name is the value of the key "kind" in its files.
	Name string
	// Telltales are keys that only this kind has, by which a file that omits its kind is told which to write.
	Telltales []string
	Read      Reader
	// Pointer, if set, returns the text of a model file that stands for the file at a path, if that is in a format of the kind's own.
	Pointer func(path string) (text string, ok bool)
	// Roles names the lessons that exercises and handouts treat specially. If Givens is empty, it is "model".
	Roles     lesson.Roles
	Statement Statement
}

// Reader builds the model that a file describes.
type Reader func(*modelfile.File) (*lesson.Model, error)

// Statement says how a kind's problem is put on a paper. The zero value lists each key of the file with its value.
type Statement struct {
	// Intro is the sentence that says what sort of model it is.
	Intro say.Text
	// Reading, if set, says after it how the file's numbers are read.
	Reading func(*modelfile.File) say.Text
	// Keys lists those that are not simply stated as they are typed.
	Keys []Key
	// Refusal, if set, is why the kind's models cannot be stated on a paper.
	Refusal error
}

// Key says how one key of a model file is stated.
type Key struct {
	Name string // in lower case
	// Caption stands for the name, at the top level and as the heading of a column.
	Caption say.Text
	// Figures, if set, states the value. Where it returns nil, the value is stated as it is typed.
	Figures func(p Problem, value modelfile.Node) []lesson.Figure
	// Omitted marks a key that is no part of the problem, and Optional one that is stated only if some answer depends on it.
	Omitted, Optional bool
}
