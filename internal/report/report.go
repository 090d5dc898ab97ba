// Package report prints a model's steps and derivations: as text, Markdown, LaTeX or JSON.
package report

import (
	"bufio"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"crfx/internal/draw"
	"crfx/internal/lesson"
	"crfx/internal/say"
)

// Scope is the part of a model to print.
type Scope struct {
	// Lessons lists lessons by index; if empty, all of them.
	Lessons []int
	// Place, if set, narrows the report to that one step, on its scale.
	Place *lesson.Place
}

// Job is one report to write.
type Job struct {
	draw.Style
	Model *lesson.Model
	Scope
	// Width is the columns that text may take.
	Width int
}

// printers holds a printer for each format. They leave write errors to the final flush.
var printers = map[string]func(*bufio.Writer, Job){
	"text":     printText,
	"json":     printJSON,
	"markdown": printMarkdown,
	"latex":    printLaTeX,
}

// Formats returns the names of the formats.
func Formats() []string { return slices.Sorted(maps.Keys(printers)) }

// Write prints a job in a format.
func Write(w io.Writer, format string, job Job) error {
	printer, known := printers[format]
	if !known {
		return say.Fail("there is no format {1}. {2}", "没有 {1} 这种格式。{2}", say.Quote(format), say.Suggest(format, Formats()))
	}
	out := bufio.NewWriter(w)
	printer(out, job)
	return out.Flush()
}

// lessons returns the indices of the lessons in scope.
func (j Job) lessons() (indices []int) {
	switch {
	case j.Place != nil:
		return []int{j.Place.Lesson}
	case len(j.Lessons) > 0:
		return j.Lessons
	}
	for k := range j.Model.Lessons {
		indices = append(indices, k)
	}
	return indices
}

// forReading returns the lessons in scope for a person to read, and the names of the side topics that this leaves out.
func (j Job) forReading() (indices []int, leftOut []string) {
	for _, k := range j.lessons() {
		if l := j.Model.Lessons[k]; l.Elective && len(j.Lessons) == 0 && j.Place == nil && k != j.Model.Opening().Lesson {
			leftOut = append(leftOut, l.Name)
		} else {
			indices = append(indices, k)
		}
	}
	return indices, leftOut
}

// steps yields the steps of a lesson that are in scope, finished, each with its place.
func (j Job) steps(k int) iter.Seq2[lesson.Place, lesson.Step] {
	return func(yield func(lesson.Place, lesson.Step) bool) {
		if j.Place != nil {
			yield(*j.Place, j.Model.FinishedStep(*j.Place, j.Digits))
			return
		}
		for place := (lesson.Place{Lesson: k}); place.Step < j.Model.Lessons[k].Len(); place.Step++ {
			if !yield(place, j.Model.FinishedStep(place, j.Digits)) {
				return
			}
		}
	}
}

// picks yields a step once for each of its cells, with that cell as its focus.
func (j Job) picks(place lesson.Place, step lesson.Step) iter.Seq[lesson.Step] {
	return func(yield func(lesson.Step) bool) {
		for pick := range step.Cells.N {
			// Only a step with a route of its own, or on another scale, can derive a cell otherwise than its sheet does.
			place.Pick = pick
			if pick > 0 && (step.Via.Op != 0 || place.Scale != lesson.Book) {
				step = j.Model.StepAt(place, j.Digits)
			}
			step.Focus = step.Cells.At(pick)
			if !yield(step) {
				return
			}
		}
	}
}

func (j Job) pen() draw.Pen { return draw.Pen{Style: j.Style, Sheet: j.Model.Sheet} }

var extensions = map[string]string{"text": ".txt", "markdown": ".md", "latex": ".tex", "json": ".json"}

// Extension returns how the name of a file in a format ends.
func Extension(format string) string { return extensions[format] }

// FormatOf returns the format that a file's name asks for, which is text unless it says otherwise.
func FormatOf(path string) string {
	for format, extension := range extensions {
		if strings.EqualFold(filepath.Ext(path), extension) {
			return format
		}
	}
	return "text"
}
