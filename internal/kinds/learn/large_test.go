package learn_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"crfx/internal/document"
	"crfx/internal/draw"
	"crfx/internal/lesson"
	ws "crfx/internal/worksheet"
)

// large returns a tagger of 400 sentences and some thousands of features.
func large() string {
	var text strings.Builder
	text.WriteString("labels: [a, b, c, d, e]\ntemplates: [{kind: word, window: 1}, transitions]\nset: {l2: 1}\ndata:\n")
	for s := range 400 {
		var x, y string
		for i := range 12 {
			word := (s*s*31 + i*i*17 + s*i) % 601
			x, y = x+fmt.Sprint(" w", word), y+" "+string(rune('a'+(word+s*i/3%2)%5))
		}
		fmt.Fprintf(&text, "  - {x:%s, y:%s}\n", x, y)
	}
	return text.String()
}

func TestALargeModelLearnsInTheBackground(t *testing.T) {
	d := open(large(), "")
	id, k := must(d.Model.Sheet.Resolve("loss")).In("1"), must(d.Model.Lesson("learn"))
	last := lesson.Place{Lesson: k, Step: d.Model.Lessons[k].Len() - 10}
	if step := d.Model.StepAt(last, ws.DefaultDigits); !step.Pending {
		t.Errorf("%s did not wait", step.Title.EN)
	}
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			if step := d.Model.FinishedStep(last, ws.DefaultDigits); step.Cells.N == 0 || d.Model.Sheet.Number(id).Float64() >= number(d, "loss") {
				t.Errorf("%s has learned nothing", step.Title.EN)
			}
		})
	}
	readers.Wait()
}

func TestFindingACellDoesNotWaitForLearning(t *testing.T) {
	d := open(large(), "")
	after := must(d.Model.Sheet.Resolve("after"))
	if _, found := d.Model.Find(after, lesson.Place{}); found {
		t.Error("Find waited for learning to end")
	}
	place, _ := d.Model.FindFinished(after, lesson.Place{})
	if title := d.Model.StepAt(place, ws.DefaultDigits).Title.EN; title != "to the end" {
		t.Errorf("FindFinished leads to %q", title)
	}
}

func BenchmarkOpen(b *testing.B) {
	for name, text := range map[string]string{"learn": book, "tagger": edited("tagger"), "experiment": edited("experiment"), "icecream": edited("icecream"), "large": large()} {
		b.Run(name, func(b *testing.B) {
			k := 0
			for b.Loop() {
				k++
				must(document.FromText(fmt.Sprint(k), text)) // under another name, so that no run is shared
			}
		})
	}
}

// BenchmarkStep draws every step of a lesson whose runs have finished, and reports the slowest.
func BenchmarkStep(b *testing.B) {
	for name, text := range map[string]string{"learn": book, "tagger": edited("tagger"), "large": large()} {
		b.Run(name, func(b *testing.B) {
			d := open(text, "")
			k, pen := must(d.Model.Lesson("learn")), draw.Pen{Style: draw.Style{Digits: ws.DefaultDigits}, Sheet: d.Model.Sheet}
			count, slowest := len(slices.Collect(steps(d))), time.Duration(0)
			for b.Loop() {
				for s := range count {
					began := time.Now()
					step := d.Model.StepAt(lesson.Place{Lesson: k, Step: s}, ws.DefaultDigits)
					pen.Page(step, step.Focus, 140, 36)
					slowest = max(slowest, time.Since(began))
				}
			}
			b.ReportMetric(slowest.Seconds()*1000, "ms/slowest")
		})
	}
}
