package kinds

import (
	"context"

	"crfx/internal/kinds/learn"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/worksheet"
)

// The methods that estimate probabilities, with labels and without.
const (
	Counting  = learn.Counting
	BaumWelch = learn.BaumWelch
)

// Methods lists the ways in which some kind of model learns.
func Methods() []string { return learn.Methods() }

// LearningSetting returns the cell of one of a model's settings of learning, or says why it has none.
func LearningSetting(model *lesson.Model, name string) (worksheet.ID, error) {
	return learn.Setting(model, name)
}

// Trained is a model file with what it has learned written into it.
type Trained = learn.Trained

// Train learns by the settings in one file, and writes the result into another that differs from it
// at most in those. It reports each update's loss. Once the context is done it keeps what it has.
func Train(ctx context.Context, tuned, into *modelfile.File, threads int, report func(update int, loss float64)) (Trained, error) {
	return learn.Train(ctx, tuned, into, threads, report)
}
