package corpus

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crfx/crf"
	"crfx/crf/train"
)

func TestTemplatesExpand(t *testing.T) {
	s := FromWords(strings.Fields("Émile left 北京市 in 1867"))
	macro := func(pattern string) Template { return Template{Kind: Macro, Pattern: pattern} }
	for _, c := range []struct {
		template Template
		want     string // at each position
	}{
		{Template{Kind: Word}.At(-1), "- word[-1]=Émile word[-1]=left word[-1]=北京市 word[-1]=in"},
		{Template{Kind: Lower}.At(0, 3), "lower[0][+3]=émile|in lower[0][+3]=left|1867 - - -"},
		{Template{Kind: Prefix, Size: 3}, "prefix3=Émi prefix3=lef prefix3=北京市 - prefix3=186"},
		{Template{Kind: Suffix, Size: 3}, "suffix3=ile suffix3=eft suffix3=北京市 - suffix3=867"},
		{Template{Kind: Capital}, "capital - - - -"},
		{Template{Kind: Digit}.At(1), "- - - digit[+1] -"},
		{Template{Kind: List, Name: "city", Words: []string{"北京市"}}, "- - city - -"},
		{Template{Kind: Match, Name: "short", Match: regexp.MustCompile("^..$")}, "- - - short -"},
		{Template{Kind: Transitions}, "- transitions transitions transitions transitions"},
		{Template{Kind: Stop}, "- - - - stop"},
		{macro("U:%x[-2,0]/%x[4,0]!"), "U:_B-2/1867! U:_B-1/_B+1! U:Émile/_B+2! U:left/_B+3! U:北京市/_B+4!"},
	} {
		var got []string
		for i := 1; i <= s.Len(); i++ {
			name, ok := c.template.Expand(s, i)
			if !ok {
				name = "-"
			}
			got = append(got, name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%v gives %q, want %q", c.template, got, c.want)
		}
	}
}

func TestBadTemplatesNameTheirLine(t *testing.T) {
	for text, want := range map[string]Error{
		"# nothing\n":        {Problem: NoTemplates},
		"B\n\nX:%x[0,0]":     {Problem: BadTemplate, Line: 3, Text: "X:%x[0,0]"},
		"U:%x[0]/%x[0,0]":    {Problem: BadMacro, Line: 1, Text: "%x[0]"},
		"B\r\nU:%x[0,0\r\n":  {Problem: BadMacro, Line: 2, Text: "%x[0,0"},
		"U:%x[1000000000,0]": {Problem: BadMacro, Line: 1, Text: "%x[1000000000,0]"},
	} {
		_, err := ParseTemplates(text)
		if got, ok := errors.AsType[*Error](err); !ok || *got != want {
			t.Errorf("%q: got %v, want %v", text, err, &want)
		}
	}
}

func TestDerivedFeaturesFireWhereTheirAttributesAre(t *testing.T) {
	examples := []train.Example{
		{X: strings.Fields("Ann left Paris in 1867"), Y: []int{1, 0, 1, 0, 0}, Count: 1},
		{X: strings.Fields("a.b left"), Y: []int{0, 0}, Count: 1},
	}
	templates := DefaultTemplates(1, false)
	derived, err := Features(templates, []string{"O", "N"}, examples, false)
	if err != nil {
		t.Fatal(err)
	}
	model, names := crf.Model{Labels: 2}, []string{}
	for _, d := range derived {
		model.Features, names = append(model.Features, d.Feature), append(names, d.Name)
	}
	if !slices.Contains(names, "word=Paris/N") || slices.Contains(names, "word=Paris/O") || !slices.Contains(names, "start>N") {
		t.Errorf("features: %v", names)
	}
	unseen := strings.Fields("Paris LEFT axb Anna 7 in")
	in, err := model.Observe(unseen)
	if err != nil {
		t.Fatal(err)
	}
	for k, d := range derived {
		for i := 1; i <= len(unseen) && !d.Transition; i++ {
			name, _ := templates[d.Template].Expand(FromWords(unseen), i)
			if slices.Contains(in.Active(i), k) != (name == d.Attribute) {
				t.Errorf("%s at %d, where the attribute is %q", d.Name, i, name)
			}
		}
	}
}
