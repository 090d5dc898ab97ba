package kinds_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"crfx/examples"
	"crfx/internal/document"
	"crfx/internal/lesson"
	"crfx/internal/modeltest"
)

// opened returns a built-in or a file's text as a document, with NAME=VALUE settings applied.
func opened(t testing.TB, model string, settings ...string) *document.Document {
	t.Helper()
	return modeltest.Edited(t, model, settings...)
}

// bare returns a cell's value to six digits, or why it is refused.
func bare(d *document.Document, cell string) string {
	sheet := d.Model.Sheet
	id, err := sheet.Resolve(cell)
	if err != nil {
		return err.Error()
	}
	return sheet.Bare(sheet.Value(id), 6)
}

func TestFiguresBeyondTheChain(t *testing.T) {
	for _, c := range []struct {
		model, cell, want string
		settings          []string
	}{
		{"segments", "path", "V:2 N:2", nil},
		{"segments", "best", "4.5", nil},
		{"segments", "score(N:3 N：1)", "3.3", nil},
	} {
		if got := bare(opened(t, c.model, c.settings...), c.cell); got != c.want {
			t.Errorf("%s: %s = %s, want %s", c.model, c.cell, got, c.want)
		}
	}
}

func TestSegmentsOfOneWordAreTheChain(t *testing.T) {
	text, _ := examples.Text("names")
	text, _, _ = strings.Cut(text, "\nremarks:")
	chain, semi := opened(t, "names"), opened(t, "kind: semicrf\nlongest: 1\n"+text)
	for _, cell := range []string{"Z", "best", "alpha3", "beta2", "delta4", "psi3", "P2", "P3(PER,O)", "M2", "E(surname)", "P(PER,PER,O,LOC)"} {
		if _, err := semi.Model.Sheet.Resolve(cell); err != nil || bare(semi, cell) != bare(chain, cell) {
			t.Errorf("%s: got %s, want %s", cell, bare(semi, cell), bare(chain, cell))
		}
	}
}

func TestBadSegmentsAreRefusedWithTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"kind: semicrf\nlabels: [a]\ntemplates: [word]":                                                             `takes no "templates"`,
		"kind: semicrf\nlabels: [a]\nlength: 2\nfeatures: []":                                                       `"longest" is missing`,
		"kind: semicrf\nlabels: [a]\nlength: 3\nlongest: 2\nfeatures: [{name: f, label: a, size: 1, weight: -inf}]": "over position 3",
	} {
		if _, err := document.FromText("m.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func randomSegments(r *rand.Rand) string {
	text := fmt.Sprintf("kind: semicrf\nlabels: [N, V]\nlongest: %d\nx: %s\nfeatures:\n", 1+r.IntN(4), "a b a a b"[:1+2*r.IntN(5)])
	for k := range 5 {
		text += fmt.Sprintf("  - {name: f%d, %s%s, weight: %s}\n", k,
			[]string{"label: N", "label: V", "from: N, to: V", "from: start, to: V", "from: V, to: stop", "to: N"}[r.IntN(6)],
			[]string{"", ", size: 2", ", word: a b", ", word: a, offset: -1", ", match: b$, value: 2"}[r.IntN(5)],
			[]string{"1", "0.5", "-0.7", "2", "-inf"}[r.IntN(5)])
	}
	return text
}

func TestLessonsHoldOnOddModels(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	texts := []string{
		"kind: semicrf\nlabels: [a, b]\nlongest: 3\nlength: 12\nfeatures: []",
	}
	for range 7 {
		texts = append(texts, randomSegments(r))
	}
	for k, text := range texts {
		d, err := document.FromText("m.yaml", text)
		if err != nil && strings.Contains(err.Error(), "is possible") {
			continue
		}
		t.Run(fmt.Sprint(k), func(t *testing.T) {
			t.Parallel()
			t.Log(text)
			if err != nil {
				t.Fatal(err)
			}
			modeltest.Derivations(t, d.Model)
			modeltest.Pages(t, d.Model)
		})
	}
}

func BenchmarkNudge(b *testing.B) { modeltest.TimeNudge(b, "segments", "paths", "w(命)") }

func TestClicksAndNudgesAreTaken(t *testing.T) { modeltest.ClicksAndNudges(t, opened(t, "segments")) }

func TestSegmentsHaveBothScales(t *testing.T) {
	d := opened(t, "segments")
	for cell, want := range map[string]string{"logalpha2(N)": "1.01892", "logZ": "5.69892", "expdelta2(V)": "7.38906", "expbest": "90.0171", "score(y*)": "4.5"} {
		if got := bare(d, cell); got != want {
			t.Errorf("%s = %s, want %s", cell, got, want)
		}
	}
	k, _ := d.Model.Lesson("forward")
	if step := d.Model.StepAt(lesson.Place{Lesson: k, Scale: lesson.Log}, 5); step.Focus.Name != "logalpha" {
		t.Errorf("in logs the forward lesson fills %s", step.Focus)
	}
}
