package decoders_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"crfx/crf"
	"crfx/examples"
	"crfx/internal/document"
	"crfx/internal/draw"
	"crfx/internal/lesson"
	"crfx/internal/modeltest"
)

func open(t testing.TB, model string, settings ...string) *document.Document {
	t.Helper()
	if text, ok := examples.Text(model); ok {
		model = text
	}
	doc := modeltest.Open(t, model)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		var err error
		if doc, err = doc.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return doc
}

func number(t *testing.T, model *lesson.Model, cell string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(modeltest.Value(t, model, cell, 15), 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// told returns all that a lesson says in English.
func told(t *testing.T, model *lesson.Model, name string) (text string) {
	t.Helper()
	k, err := model.Lesson(name)
	if err != nil {
		t.Fatal(err)
	}
	for s := range model.Lessons[k].Len() {
		text += model.FinishedStep(lesson.Place{Lesson: k, Step: s}, 5).Says.EN + "\n"
	}
	return text
}

const deadEnd = "labels: [a, b]\nemissions: [[1, 0], [0, -inf], [0, 1]]\ntransitions: [[-inf, 0], [0, 0]]\n"

func TestValues(t *testing.T) {
	for _, c := range []struct{ model, set, cell, want string }{
		{"11.3", "", "marginal", "1 1 1"},
		{"10.1", "", "marginal", "4 4 3 2 4"},
		{"ex11.4", "", "rank1", "1 2 1"},
		{"ex11.4", "k=8", "rank8", "2 2 2"},
		{"ex11.4", "pin1=2", "evidence", "0.5"},
		{"ex11.4", "pin1=2", "P2(1)@pinned", "0.7"},
		{"ex11.4", "pin2=1 pin2=*", "evidence", "1"},
		{"decoders", "", "path", "B I I O"},
		{"decoders", "", "marginal", "B O I O"},
		{"decoders", "", "P(B,O,I,O)", "0"},
		{"decoders", "", "greedy", "B O B O"},
		{"decoders", "", "beampath", "O B I O"},
		{"decoders", "width=1", "beampath", "B O B O"},
		{"decoders", "width=3", "beampath", "B I I O"},
		{"decoders", "pin1=I", "evidence", "0"},
		{deadEnd, "", "greedy", "none"},
		{"overflow", "", "floatZ", "inf"},
		{"underflow", "", "floatZ", "0"},
	} {
		if got := modeltest.Value(t, open(t, c.model, strings.Fields(c.set)...).Model, c.cell, 6); got != c.want {
			t.Errorf("%s with %q: %s = %s, want %s", c.model, c.set, c.cell, got, c.want)
		}
	}
}

func randomModel(n, m int, rng *rand.Rand) string {
	var text strings.Builder
	table := func(key string, rows int) {
		text.WriteString(key + ": |\n")
		for range rows {
			for range m {
				fmt.Fprintf(&text, "  %.4f", rng.NormFloat64())
			}
			text.WriteString("\n")
		}
	}
	text.WriteString("labels: [0")
	for y := 1; y < m; y++ {
		fmt.Fprint(&text, ", ", y)
	}
	text.WriteString("]\n")
	table("emissions", n)
	table("transitions", m)
	table("end_transitions", 1)
	return text.String()
}

func spell(path []int) string { return strings.Trim(fmt.Sprint(path), "[]") }

func TestAgainstEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 8 {
		model := open(t, randomModel(4, 3, rng), "pin2=0 2", "pin4=1", "k=12", "seed="+strconv.Itoa(rng.IntN(100))).Model
		p := func(path []int) float64 { return number(t, model, "P("+spell(path)+")") }
		paths := slices.SortedFunc(crf.AllPaths(4, 3), func(a, b []int) int { return crf.Float(p(b)).Cmp(crf.Float(p(a))) })
		for k, path := range paths[:12] {
			if got := modeltest.Value(t, model, fmt.Sprint("rank", k+1), 6); got != spell(path) {
				t.Errorf("rank%d = %s, want %v", k+1, got, path)
			}
			if share := number(t, model, "share10000("+spell(path)+")"); math.Abs(share-p(path)) > 4.5*math.Sqrt(p(path)/10000) {
				t.Errorf("%v has probability %g, but a share of %g", path, p(path), share)
			}
		}
		obeying := slices.DeleteFunc(paths, func(path []int) bool { return path[1] == 1 || path[3] != 1 })
		var evidence, first float64
		for _, path := range obeying {
			if evidence += p(path); path[0] == 0 {
				first += p(path)
			}
		}
		for cell, want := range map[string]float64{"evidence": evidence, "P1(0)@pinned": first / evidence, "scaledlogZ": number(t, model, "logZ")} {
			if got := number(t, model, cell); math.Abs(got-want) > 1e-10 {
				t.Errorf("%s = %g, want %g", cell, got, want)
			}
		}
		if got := modeltest.Value(t, model, "path@pinned", 6); got != spell(obeying[0]) {
			t.Errorf("path@pinned = %s, want %v", got, obeying[0])
		}
	}
}

func TestTheLessonNamesWhereFloat64Breaks(t *testing.T) {
	// With one label of weight w, α is exp(w·i): past 1.8e308 from i = 709.8/w, and rounded to 0 from i = 745.1/|w|.
	const chain = "labels: [a]\nlength: 100\nfeatures: [{name: s, label: a, weight: %d}]"
	for weight, want := range map[int]string{10: "At position 71 float64 overflows", -10: "At position 75 float64 vanishes", 1: "overflow near position 710"} {
		if got := told(t, open(t, fmt.Sprintf(chain, weight)).Model, "stability"); !strings.Contains(got, want) {
			t.Errorf("weight %d: no %q in\n%s", weight, want, got)
		}
	}
}

func TestAwkwardChainsKeepTheLaws(t *testing.T) {
	for name, doc := range map[string]*document.Document{
		"dead end":        open(t, deadEnd, "width=1"),
		"cannot stop":     open(t, "labels: [a, b]\nemissions: [[1, 0]]\ntransitions: [[0, 0], [0, 0]]\nend_transitions: [-inf, 0]", "width=1"),
		"one node":        open(t, "labels: [a]\nemissions: [[1]]\ntransitions: [[0]]"),
		"huge steps":      open(t, "labels: [a, b]\nemissions: [[900, 0], [0, 800], [1, 2]]\ntransitions: [[0, 1], [2, 0]]"),
		"tiny steps":      open(t, "labels: [a, b]\nemissions: [[-900, -901], [0, 1], [1, 2]]\ntransitions: [[0, 1], [2, 0]]"),
		"impossible pins": open(t, "decoders", "pin2=O", "pin3=I"),
		"all pinned":      open(t, "10.3", "pin1=1", "pin2=2 3", "pin3=1"),
		"no pins":         open(t, "ex11.4", "pin2=*"),
		"long and wide":   open(t, randomModel(14, 8, rand.New(rand.NewPCG(1, 1))), "pin10=3 4"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			viterbi, _ := doc.Model.Lesson("viterbi")
			doc.Model.Lessons = doc.Model.Lessons[viterbi+1:][:3]
			modeltest.Derivations(t, doc.Model)
			modeltest.Pages(t, doc.Model)
		})
	}
}

func TestRefusals(t *testing.T) {
	for setting, want := range map[string]string{
		"width=0": "from 1 to 3", "k=2.5": "whole number", "pin9=B": "from 1 to 4", "pin1=Q": `no label "Q"`, "legal=perhaps": "yes or no",
	} {
		name, value, _ := strings.Cut(setting, "=")
		if _, err := open(t, "decoders").Set(name, value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", setting, err, want)
		}
	}
	if _, err := open(t, "decoders", "pin2=O", "pin3=I").Model.Sheet.Resolve("path@pinned"); err == nil || !strings.Contains(err.Error(), "position 3") {
		t.Errorf("impossible pins: %v", err)
	}
}

// BenchmarkSlowestStep reports the longest that building and drawing any one step takes, once its values are there.
func BenchmarkSlowestStep(b *testing.B) {
	for _, size := range [][2]int{{100_000, 5}, {200, 50}} {
		model := open(b, randomModel(size[0], size[1], rand.New(rand.NewPCG(2, 2)))+"y: "+strings.Repeat("0 ", size[0])).Model
		pen := draw.Pen{Style: draw.Style{Digits: 5}, Sheet: model.Sheet}
		for _, name := range []string{"model", "decoders", "pins", "stability", "loss"} {
			b.Run(fmt.Sprintf("%dx%d/%s", size[0], size[1], name), func(b *testing.B) {
				k, _ := model.Lesson(name)
				steps := model.Lessons[k].Len()
				quickest := map[int]time.Duration{}
				for b.Loop() {
					for s := range steps {
						if s > 40 && s < steps-3 && max(s-steps/2, steps/2-s) > 3 {
							continue
						}
						place := lesson.Place{Lesson: k, Step: s}
						model.FinishedStep(place, 5)
						start := time.Now()
						step := model.StepAt(place, 5)
						pen.Page(step, step.Focus, 139, 36)
						quickest[s] = min(time.Since(start), cmp.Or(quickest[s], time.Hour))
					}
				}
				b.ReportMetric(slices.Max(slices.Collect(maps.Values(quickest))).Seconds()*1000, "ms/slowest")
			})
		}
	}
}
