package kinds_test

import (
	"strings"
	"testing"

	"crfx/internal/document"
)

// tutorial has the PyTorch tutorial's layout, without the keys that say so.
const tutorial = `labels: [B, O, <START>, <STOP>]
y: B O
emissions: [[1.0, 0.2, 0.3, 0.1], [0.4, 0.9, 0.2, 0.5]]
transitions: [[0.1, 1.2, 0.6, -10000], [-0.7, 0.3, -0.4, -10000], [-10000, -10000, -10000, -10000], [0.2, 0.8, 0.5, -10000]]
`

// Each file is refused with what to write, and gives the right value once that is written.
func TestAmbiguousFilesSayWhatToWrite(t *testing.T) {
	features := func(x, feature string) string {
		return "labels: [a, b]\nx: " + x + "\nfeatures: [{name: f, weight: 1, " + feature + "}]\n"
	}
	for _, c := range []struct{ file, says, old, mended, cell, want string }{
		{tutorial, `rows: to, start: "<START>" and stop: "<STOP>"`, "y:", "rows: to\nstart: \"<START>\"\nstop: \"<STOP>\"\ny:", "loss", "0.939236"},
		{tutorial + "rows: to\nstart: <START>\n", `stop: "<STOP>"`, "y:", "stop: <STOP>\ny:", "loss", "0.939236"},
		{tutorial, "start_transitions", "y:", "start_transitions: [0, 0, 0, 0]\nend_transitions: [0, 0, 0, 0]\ny:", "score(y)", "3.1"},
		{features("u v w", "from: [a, a], to: a"), "any of its labels", "[a, a]", "[a, b]", "F(f;b,a,a)", "2"},
		{features("u v", "label: [a, a]"), "any of its labels", "[a, a]", "a", "F(f;a,a)", "2"},
		{features("u v w", "from: a, to: b, at: [1, 2]"), `"at: 2"`, "[1, 2]", "[2, 3]", "F(f;a,a,b)", "1"},
		{features("we are #1", "label: a"), "in quotes", "we are #1", "'we are #1'", "x", "we are #1"},
		{features("we are #1", "label: a"), "a space after", "#1", "# 1", "x", "we are"},
		{features("研究生命起源", "label: a"), "x: [研究生命起源]", "研究生命起源", "[研究生命起源]", "F(f;a)", "1"},
		{features("北京", "label: a, word: 北"), "spaces", "北京", "北 京", "F(f;a,a)", "1"},
		{features("u v", "label: a, word: u v"), "write a list", "word: u v", "word: [u, v]", "F(f;a,a)", "2"},
		{features("u v", "label: a, when: [{word: u v}]"), "write a list", "word: u v", "word: u", "F(f;a,a)", "1"},
		{features("u", "label: a") + "data: [{x: u v, y: a b}]\ntest:\n- y: a\n  x: u #v\n", "in quotes", "#v", "", "x", "u"},
		{features("研 究", "label: a, word: 研究") + "kind: semicrf\nlongest: 2", `"研 究"`, "word: 研究", "word: 研 究", "F(f;a:2)", "1"},
		{features("u", "label: a") + "title: [Draft]", "not a list", "[Draft]", "'[Draft]'", "x", "u"},
		{features("u", "<<: {label: a}"), "merge key", "<<: {label: a}", "label: a", "F(f;a)", "1"},
		{"labels: [a, b]\nmatrices: [[[1, 2], [0, 0]], [[3, 4], [5, 6]]]", `"stop: a"`, "matrices", "stop: a\nmatrices", "Z", "13"},
		{"labels: [a]\nemissions: [[1]]\ntransitions: [[0]]\nset: {emit1(a|b): 2}", "no symbol or setting", "|b", "", "logZ", "2"},
	} {
		if _, err := document.FromText("model.yaml", c.file); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s\ngives %v, not an error with %s", c.file, err, c.says)
		}
		mended := strings.Replace(c.file, c.old, c.mended, 1)
		if got := bare(opened(t, mended), c.cell); got != c.want {
			t.Errorf("%s\nhas %s = %s, not %s", mended, c.cell, got, c.want)
		}
	}
}

func TestFilesThatOnlyLookAmbiguousOpen(t *testing.T) {
	for _, file := range []string{
		"labels: [a]\nx: 中华人民共和国\nfeatures: [{name: f, label: a, word: 中华人民共和国, weight: 1}]",
		"labels: [a]\nx: [New York, sleeps]\nfeatures: [{name: f, label: a, word: New York, weight: 1}]",
		"labels: [BEGIN, END]\nemissions: [[1, 0]]\ntransitions: [[0, 1], [1, 0]]",
	} {
		if model := opened(t, file).Model; len(model.Notices) > 0 {
			t.Errorf("%s\nhas the notices %v", file, model.Notices)
		}
	}
}
