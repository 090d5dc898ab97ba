package learn_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"crfx/internal/check"
	"crfx/internal/document"
	"crfx/internal/draw"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// screen returns the first step with a title, as a window of 80×24 shows it.
func screen(d *document.Document, title string, lang say.Lang) string {
	for step := range steps(d) {
		if strings.HasPrefix(step.Title.EN, title) {
			pen := draw.Pen{Style: draw.Style{Lang: lang, Digits: ws.DefaultDigits}, Sheet: d.Model.Sheet}
			return fmt.Sprint(pen.Page(step, step.Focus, 79, 20))
		}
	}
	return ""
}

func TestWhatASmallScreenShows(t *testing.T) {
	tagger := open(edited("tagger"), "")
	for _, c := range []struct {
		d     *document.Document
		title string
		lang  say.Lang
		wants []string
	}{
		{open(book, ""), "update 3", say.English, []string{"observed", "┤", "is 1 2 1"}},
		{open(book, "method=sgd"), "update 1", say.English, []string{"w before", "w then"}},
		{open(book, "method=gis"), "update 1", say.English, []string{"ln(9 / 7) / 5"}},
		{open(edited("tagger"), "method=iis"), "update 1", say.English, []string{"w before", "its part of expected"}},
		{tagger, "update 1", say.English, []string{"direction", "best path", "✗"}},
		{tagger, "update 3", say.English, []string{"observed", "┤", "best path", "✓"}},
		{tagger, "what the data has", say.English, []string{"label PER, word starts with a capital", "word ends in da"}},
		{open(edited("segmenter"), ""), "template 1", say.Chinese, []string{"前一个字是 我"}},
		{open(edited("tagger"), "method=newton"), "ended after", say.English, []string{"newton converged"}},
	} {
		shown := screen(c.d, c.title, c.lang)
		for _, want := range c.wants {
			if !strings.Contains(shown, want) {
				t.Errorf("%s lacks %q:\n%s", c.title, want, shown)
			}
		}
	}
}

func TestTheBooksAverageIsRecognised(t *testing.T) {
	d := open(book, "")
	for cell, typed := range map[string]string{"grad(t2)": "0.0357", "loss": "2.079", "observed(t1)": "0.643"} {
		if mark := check.Answer(d, must(d.Model.Sheet.Resolve(cell)), typed, ws.DefaultDigits); !slices.Contains(mark.Causes, ws.Rescaled) {
			t.Errorf("%s = %s: %v, %v", cell, typed, mark.Verdict, mark.Causes)
		}
	}
}

func TestAFeaturesNameMayHoldAnEqualsSign(t *testing.T) {
	d := open(edited("tagger"), "")
	wantValues(t, must(d.Given([]document.Setting{{Name: "word[-1]", Typed: "in/LOC=1/2"}})), map[string]string{"w(word[-1]=in/LOC)": "0.5"})
	if _, err := d.Model.Sheet.Resolve("w(word=Ada/PR)"); err == nil || !strings.Contains(err.Error(), "Did you mean word=Ada/PER") {
		t.Errorf("a misspelt feature: %v", err)
	}
}
