package modeltest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"crfx/examples"
	"crfx/internal/document"
	"crfx/internal/draw"
	"crfx/internal/lesson"
	ws "crfx/internal/worksheet"
)

// Edited opens a built-in or a file's text, and then sets inputs, given as a name and a value each.
func Edited(t testing.TB, model string, settings ...string) *document.Document {
	t.Helper()
	if text, ok := examples.Text(model); ok {
		model = text
	}
	d := Open(t, model)
	for setting := range slices.Chunk(settings, 2) {
		next, err := d.Set(setting[0], setting[1])
		if err != nil {
			t.Fatal(err)
		}
		d = next
	}
	return d
}

// ClicksAndNudges checks that whatever a click or a nudge types is taken, and leaves a model whose lessons still hold.
func ClicksAndNudges(t testing.TB, d *document.Document) {
	t.Helper()
	const tries = 60
	r := rand.New(rand.NewPCG(2, 2))
	for range tries {
		sheet, k := d.Model.Sheet, r.IntN(len(d.Model.Lessons))
		step := d.Model.FinishedStep(lesson.Place{Lesson: k, Step: r.IntN(d.Model.Lessons[k].Len())}, ws.DefaultDigits)
		var edits []draw.Span
		if !step.Knob.IsZero() && sheet.Input(step.Knob).Nudge != nil {
			edits = append(edits, draw.Span{Cell: step.Knob, Choose: sheet.Input(step.Knob).Nudge(2*r.IntN(2) - 1)})
		}
		pen := draw.Pen{Style: draw.Style{Digits: ws.DefaultDigits}, Sheet: sheet}
		for _, line := range pen.Page(step, step.Focus, pageWidth, pageHeight) {
			edits = append(edits, slices.DeleteFunc(line, func(span draw.Span) bool { return span.Choose == "" })...)
		}
		if len(edits) == 0 {
			continue
		}
		edit := edits[r.IntN(len(edits))]
		next, err := d.With(edit.Cell, edit.Choose)
		if err != nil {
			t.Fatalf("%s = %s: %v", edit.Cell, edit.Choose, err)
		}
		d = next
	}
	Derivations(t, d.Model)
}

// TimeNudge times one key in the explorer: an input changes, the model is rebuilt, and a lesson's last step is drawn at 140×40.
func TimeNudge(b *testing.B, model, lessonName, input string) {
	d := Edited(b, model)
	id, _ := d.Model.Sheet.Resolve(input)
	k, _ := d.Model.Lesson(lessonName)
	for b.Loop() {
		next, err := d.With(id, d.Model.Sheet.Input(id).Nudge(1))
		if err != nil {
			b.Fatal(err)
		}
		step := next.Model.FinishedStep(lesson.Place{Lesson: k, Step: next.Model.Lessons[k].Len() - 1}, ws.DefaultDigits)
		draw.Pen{Style: draw.Style{Digits: ws.DefaultDigits}, Sheet: next.Model.Sheet}.Page(step, step.Focus, 139, 36)
	}
}
