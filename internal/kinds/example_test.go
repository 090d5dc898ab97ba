package kinds_test

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"testing"

	"crfx/crf"
	"crfx/internal/cli"
	"crfx/internal/kinds"
	"crfx/internal/kinds/kind"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/modeltest"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Kind turns scores into probabilities: pᵢ = exp(sᵢ/T) / Z.
var Kind = kind.Kind{Name: "softmax", Read: read}

var temperature = modelfile.Setting[float64]{
	Key: "T", TopLevel: true, Default: 1, Range: modelfile.Reals{Least: 0.01, Most: 100}, About: say.T("the temperature", "温度"),
}

func read(file *modelfile.File) (*lesson.Model, error) {
	file.Root().Only("scores", temperature.Key)
	var scores []crf.Wide
	for _, item := range file.Get("scores").List() {
		scores = append(scores, item.Number())
	}
	if len(scores) == 0 {
		file.Get("scores").Fail("give some scores, as in scores: [1, 2]", "请给出得分，如 scores: [1, 2]")
	}
	sheet, n := ws.NewSheet(), len(scores)
	t := temperature.Read(file).Define(sheet)
	if file.Err() != nil {
		return nil, file.Err()
	}

	s := ws.Define(sheet, "s", ws.Positions{First: 1, Last: n}, ws.Def[int]{
		Value: func(i int) ws.Value { return ws.Number{Wide: scores[i-1]} },
		Input: func(i int) *ws.Input { return file.NumberInput(scores[i-1], 0.1, -100, "scores", strconv.Itoa(i-1)) },
		About: func(i int) say.Text { return say.T("score {1}", "第 {1} 个得分", say.N(i)) },
	})
	weight := func(i int) ws.Expr {
		return ws.Apply(ws.OpExp, ws.Apply(ws.OpQuotient, s.Ref(i, ws.Emission), ws.Ref(t, ws.NoRole)))
	}
	z := ws.DefineCell(sheet, "Z", ws.Cell{
		Derive: func() ws.Expr { return ws.Over(ws.OpSum, n, func(k int) ws.Expr { return weight(k + 1) }) },
		About:  say.T("the normaliser", "规范化因子"),
	})
	p := ws.Define(sheet, "p", ws.Positions{First: 1, Last: n}, ws.Def[int]{
		Derive: func(i int) ws.Expr { return ws.Apply(ws.OpQuotient, weight(i), ws.Ref(z, ws.Normaliser)) },
		About:  func(i int) say.Text { return say.T("probability {1}", "第 {1} 个概率", say.N(i)) },
	})

	fromOne := func(k int) int { return k + 1 }
	table := func(family ws.Family[int]) []lesson.Figure {
		return []lesson.Figure{lesson.Table{Rows: n, At: func(row int) []lesson.Entry {
			return []lesson.Entry{lesson.Label(sheet.Shown(family.At(row + 1))), lesson.Value(family.At(row + 1))}
		}}}
	}
	givens := lesson.Once(func(lesson.View) lesson.Step {
		return lesson.Step{Cells: s.List(n, fromOne), Figures: table(s), Says: say.T("These are the scores.", "这些是得分。")}
	})
	adding := lesson.Once(func(v lesson.View) lesson.Step {
		return lesson.Step{Cells: ws.Listed(z), Figures: table(s), Says: say.T("The terms add up to {1}.", "各项之和为 {1}。", v.Val(z))}
	})
	dividing := lesson.Run{First: 1, Last: n, Step: func(i int, _ lesson.View) lesson.Step {
		return lesson.Step{Cells: ws.Listed(p.At(i)), Figures: table(p), Says: say.T("Divide its term by Z.", "把它那一项除以 Z。")}
	}}
	return &lesson.Model{Sheet: sheet, Inputs: s.List(n, fromOne).Then(ws.Listed(t)), Lessons: []lesson.Lesson{
		{Name: "model", Title: say.T("Model", "模型"), Runs: []lesson.Run{givens}},
		{Name: "softmax", Title: say.S("Softmax"), Runs: []lesson.Run{adding, dividing}},
	}}, nil
}

func TestTheManualsKindIsMarkedAndSetAsAnExercise(t *testing.T) {
	source, _ := os.ReadFile("example_test.go")
	manual, _ := os.ReadFile("../../docs/architecture.md")
	_, listing, _ := strings.Cut(string(manual), "```go\n")
	listing, _, _ = strings.Cut(listing, "```")
	if listing == "" || !strings.Contains(string(source), listing) {
		t.Error("the listing in docs/architecture.md is not this file's")
	}

	const text = "kind: softmax\nscores: [1, 2]\n"
	kinds.Register(t, Kind)
	model := modeltest.Open(t, text).Model
	modeltest.Derivations(t, model)
	modeltest.Pages(t, model)

	t.Chdir(t.TempDir())
	if err := os.WriteFile("m.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(command, input string) string {
		var out bytes.Buffer
		cli.Main(strings.Fields(command+" --lang en"), strings.NewReader(input), &out, &out)
		return out.String()
	}
	// e + e² = 10.107, and this writer has left e out.
	marks := run("check m.yaml -", "Z = 7.389\np1 = 0.3679\n")
	if !strings.Contains(marks, "1 carried") || !strings.Contains(marks, "1 wrong") {
		t.Errorf("marks:\n%s", marks)
	}
	said := run("exercise m.yaml -o set", "")
	if key, _ := os.ReadFile("set/teacher/key.txt"); !strings.Contains(string(key), "0.2689") {
		t.Errorf("%sthe key is:\n%s", said, key)
	}
}
