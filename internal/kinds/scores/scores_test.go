package scores_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"crfx/crf"
	"crfx/examples"
	"crfx/internal/check"
	"crfx/internal/document"
	"crfx/internal/modelfile"
	"crfx/internal/modeltest"
	ws "crfx/internal/worksheet"
)

func number(t *testing.T, doc *document.Document, cell string) float64 {
	t.Helper()
	return modeltest.Number(t, doc.Model, cell)
}

func set(t *testing.T, doc *document.Document, name, value string) *document.Document {
	t.Helper()
	doc, err := doc.Set(name, value)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// withEmissions opens a model of two words and two labels, with a file e.csv beside it.
func withEmissions(t *testing.T, emissions, csv string) (*document.Document, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "e.csv"), []byte(csv), 0o644); err != nil {
		t.Fatal(err)
	}
	return document.FromText(filepath.Join(dir, "m.yaml"), "labels: [B, I]\nx: a b\ntransitions: [[0, 1], [2, 3]]\nemissions: "+strings.ReplaceAll(emissions, "\n", "\n  "))
}

func TestEveryWayToGiveATable(t *testing.T) {
	for _, c := range [][2]string{
		{"[[1.5, -2], [0.25, 4]]"},
		{"[[3/2, 1 - 3], [1/4, 4]]"},
		{"[[1.5 -2], [0.25 4]]"},
		{"\n- 1.5 -2\n- 0.25 4"},
		{"{b: [0.25, 4], a: [1.5, -2], c: [0, 0]}"},
		{"tensor([[ 1.5000, -2.0000],\n[ 0.2500,  4.0000]], grad_fn=<AddmmBackward0>)"},
		{"|\nParameter containing:\ntensor([[ 1.5000e+00, -2.0000e+00],\n  [ 2.5000e-01,  4.0000e+00]], device='cuda:0',\n  requires_grad=True)"},
		{"|\ntensor([[[1.5, -2.], [0.25, 4.]]], dtype=torch.float64)"},
		{"|\ntensor([[[1.5, -2.]],\n\n[[0.25, 4.]]])"},
		{"|\n[[ 1.5\n  -2.  ]\n [ 0.25  4.  ]]"},
		{"|\narray([[ 1.5 , -2.  ],\n[ 0.25,  4.  ]], dtype=float32)"},
		{"|\n[[np.float64(1.5), np.float64(-2.0)], [np.float64(0.25), np.float64(4.0)]]"},
		{"|\ntf.Tensor(\n[[1.5 -2.]\n [0.25 4.]], shape=(2, 2), dtype=float32)"},
		{"|\n<tf.Tensor: shape=(2, 2), dtype=float32, numpy=\narray([[1.5, -2.], [0.25, 4.]], dtype=float32)>"},
		{"|\nTensor(shape=[2, 2], dtype=float32, place=Place(cpu), stop_gradient=True,\n[[1.5, -2.], [0.25, 4.]])"},
		{"|\n1.5\t−2\n\n0.25 4"},
		{"|\n>>> emissions[0]\ntensor([[1.5, -2.],\n[0.25, 4.]])\n>>>"},
		{"|\nIn [7]: feats\nOut[7]: \ntensor([[1.5, -2.], [0.25, 4.]])"},
		{"|\nlstm feats: tensor([[1.5, -2.], [0.25, 4.]]) torch.Size([2, 2])"},
		{"|\n[tensor([1.5, -2.], grad_fn=<SelectBackward0>), tensor([0.25, 4.])]"},
		{"e.csv", "1.5,-2\n0.25,4"},
		{"e.csv", "\ufeffB,I\r\n1.5,-2\r\n\r\n0.25,4\r\n,\r\n"},
		{"e.csv", "word,I,B\na,-2,1.5\nb,4,0.25\n"},
		{"e.csv", ",0,1\n0,1.5,-2\n1,0.25,4\n"},
		{"e.csv", "0,1\n1.5,-2\n0.25,4\n"},
		{"e.csv", "Scores\n\nB;I\n1,5;-2\n0,25;4\n"},
		{"e.csv", "# saved by NumPy\n1.5e+00 -2.0e+00\n2.5e-01 4.0e+00\n"},
		{"e.csv", "#,1.5,-2\n\",\",0.25,4\n"},
		{"e.csv", "I,word,B,remark\n-2,a,1.5,yes\n4,b,0.25,no\n"},
		{"e.csv", "B,I\na,1.5,-2\nb,0.25,4\n"},
		{"e.csv", "word,B,I\n1999,1.5,-2\nb,0.25,4\n"},
	} {
		doc, err := withEmissions(t, c[0], c[1])
		if err != nil {
			t.Errorf("%q: %v", c, err)
			continue
		}
		rows := func() string {
			return modeltest.Value(t, doc.Model, "emit1", 6) + "; " + modeltest.Value(t, doc.Model, "emit2", 6)
		}
		if got := rows(); got != "1.5 -2; 0.25 4" {
			t.Errorf("%q is read as %s", c, got)
		}
		if doc = set(t, set(t, doc, "emit2(B)", "9"), "emit2(B)", "8 -1"); rows() != "1.5 -2; 7 4" {
			t.Errorf("%q is edited to %s", c, rows())
		}
	}
}

func TestBadTables(t *testing.T) {
	for _, c := range [][3]string{
		{"|\ntensor([[1., 2.],\n...,\n[3., 4.]])", "", "shortened"},
		{"[[1, ..., 2], [3, 4]]", "", "shortened"},
		{"[[1, 2], [3]]", "", "row 2 has 1 entry"},
		{"[[1, 2], 3]", "", "uneven"},
		{"[1, [2, 3]]", "", "uneven"},
		{"[]", "", "empty"},
		{"' '", "", "empty"},
		{"|\ntensor([[1., 2.],\n[3., 4.]", "", "not closed"},
		{"|\ntensor([[1., nan], [3., 4.]])", "", "before the CRF layer"},
		{"[[1, inf], [3, 4]]", "", "out of range"},
		{"|\ntensor([[[1, 2], [3, 4]], [[1, 2], [3, 4]]])", "", "batch of shape 2×2×2"},
		{"|\n[1, 2] [3, 4]", "", "more than one table"},
		{"|\nloss 3 [[1, 2], [3, 4]]", "", "no part of a table"},
		{"[[1, 2, 3], [4, 5, 6]]", "", "transposing"},
		{"[[1, 2]]", "", "x has 2 words"},
		{"{a: [1, 2]}", "", `no row for "b"`},
		{"|\n[[1, 2],\n[3, 4x]]", "", "row 2"},
		{"none.csv", "", "no such file"},
		{"e.csv", "1,2\n3,x\n", "e.csv:2"},
		{"e.csv", "1,2\n3,4,5\n", "e.csv:2"},
		{"e.csv", "1,(2)\n3,4\n", "not a plain number"},
		{"e.csv", "word,B,I\nc,n/a,n/a\na,1,2\nb,3,4\n", "e.csv:2"},
		{"e.csv", "", "no numbers"},
	} {
		if _, err := withEmissions(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), "m.yaml:") {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestBothLayoutsGiveTheEnumeratedLoss(t *testing.T) {
	emit := [][]float64{{0.2, -0.4, 1.1}, {0.1, 0.3, 0.9}, {1.4, 0.2, -0.1}, {0.3, 1.2, 0.4}}
	trans := [][]float64{{-0.6, 1.1, -0.1}, {-0.2, 0.4, 0.3}, {0.5, -1.5, 0.7}}
	start, end := []float64{0.3, -1.2, 0.6}, []float64{-0.4, 0.5, 0.2}
	score := func(y []int) float64 {
		total := start[y[0]] + emit[0][y[0]] + end[y[3]]
		for i := 1; i < 4; i++ {
			total += trans[y[i-1]][y[i]] + emit[i][y[i]]
		}
		return total
	}
	var z, legal float64
	for y := range crf.AllPaths(4, 3) {
		if z += math.Exp(score(y)); y[0] != 1 && !strings.Contains(fmt.Sprint(y), "2 1") {
			legal += math.Exp(score(y))
		}
	}
	inside, _ := examples.Text("startstop")
	apart := fmt.Sprintf("labels: [B, I, O]\ny: O O B I\nemissions: '%v'\ntransitions: '%v'\nstart_transitions: %v\nend_transitions: %v\n", emit, trans, start, end)
	for _, text := range []string{inside, apart} {
		for constraint, z := range map[string]float64{"no": z, "yes": legal} {
			doc := set(t, modeltest.Open(t, text), "legal", constraint)
			if got, want := number(t, doc, "loss"), math.Log(z)-score([]int{2, 2, 0, 1}); math.Abs(got-want) > 1e-12 {
				t.Errorf("legal=%s: loss = %g, want %g in\n%s", constraint, got, want, text)
			}
		}
	}
	if _, err := document.FromText("m.yaml", strings.Replace(inside, "rows: to", "", 1)); err == nil || !strings.Contains(err.Error(), "rows: to") {
		t.Errorf("the wrong layout: %v", err)
	}
}

func TestGradientAgainstDifferences(t *testing.T) {
	const h = 1e-5
	for _, name := range []string{"bilstm", "startstop"} {
		text, _ := examples.Text(name)
		for _, constraint := range []string{"no", "yes"} {
			doc := set(t, modeltest.Open(t, text), "legal", constraint)
			for k := range 3*5 + 4*3 {
				input := doc.Model.Inputs.At(k)
				loss := func(by float64) float64 {
					return number(t, set(t, doc, input.String(), fmt.Sprint(number(t, doc, input.String())+by)), "loss")
				}
				grad := input
				grad.Name = "grad"
				if got, want := number(t, doc, grad.String()), (loss(h)-loss(-h))/(2*h); math.Abs(got-want) > 1e-8 {
					t.Errorf("%s, legal=%s: %s = %g, want %g", name, constraint, grad, got, want)
				}
			}
		}
	}
}

func TestTheConstraintReachesEveryLesson(t *testing.T) {
	text, _ := examples.Text("bilstm")
	free := modeltest.Open(t, text)
	legal := set(t, free, "legal", "yes")
	if before, after := modeltest.Value(t, free.Model, "path", 6), modeltest.Value(t, legal.Model, "path", 6); before != "O O O I" || after != "O O B I" {
		t.Errorf("the best path goes from %s to %s", before, after)
	}
	forbiddenGold := set(t, legal, "y", "I O O I")
	if got := modeltest.Value(t, forbiddenGold.Model, "loss", 6); got != "inf" {
		t.Errorf("an illegal gold path has the loss %s", got)
	}
	for _, doc := range []*document.Document{legal, forbiddenGold} {
		modeltest.Derivations(t, doc.Model)
		modeltest.Pages(t, doc.Model)
	}
}

func TestTheMarkerNamesALayersBugFromItsLoss(t *testing.T) {
	text, _ := examples.Text("bilstm")
	right := modeltest.Open(t, text)
	for want, buggy := range map[string]string{
		"other way round":              text + "rows: to\n",
		"left out the end transitions": strings.Replace(text, "end_transitions", "#", 1),
		"the start and the end":        strings.NewReplacer("end_transitions", "#", "start_transitions", "#").Replace(text),
	} {
		loss := modeltest.Value(t, modeltest.Open(t, buggy).Model, "loss", 7)
		if mark := check.Answer(right, ws.ID{Name: "loss", Pos: ws.NoPos}, loss, 7); !strings.Contains(mark.Diagnosis.EN, want) {
			t.Errorf("a loss of %s is told %q, not %q", loss, mark.Diagnosis.EN, want)
		}
	}
}

func TestATableOfTooManyRowsIsRefusedWhileItIsRead(t *testing.T) {
	if _, err := withEmissions(t, "e.csv", strings.Repeat("0\n", modelfile.MaxPositions+1000)); err == nil || !strings.Contains(err.Error(), "rows, which is the limit") {
		t.Error(err)
	}
}

func TestGoldLabelsAsTagIndices(t *testing.T) {
	text, _ := examples.Text("startstop")
	for y, want := range map[string]string{"tensor([[2, 2, 0, 1]])": "O O B I", "[2, 2, 0, 1]": "O O B I", "2 2 0 1": "O O B I", "[2, 2, 0, 3]": "index 3", "[2, 2, 0, -100]": "index -100"} {
		doc, err := document.FromText("m.yaml", strings.Replace(text, "y: O O B I", "y: "+y, 1))
		got := fmt.Sprint(err)
		if err == nil {
			got = modeltest.Value(t, doc.Model, "y", 6)
		}
		if !strings.Contains(got, want) || !strings.Contains(text, "y: O O B I") {
			t.Errorf("y: %s gives %s", y, got)
		}
	}
}

func TestSlipsInSavingAndPasting(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "e.csv"), []byte("word,B,I\na,1,2\nb,3,4\nTotal,4,6\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for emissions, want := range map[string]string{"e.csv": "e.csv:4: this row adds up", "|\ntensor([[1., 2.],\n        [3., 4.]])\n": "indented"} {
		_, err := document.FromText(filepath.Join(dir, "m.yaml"), "labels: [B, I]\ntransitions: [[0, 1], [2, 3]]\nemissions: "+emissions)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", emissions, err)
		}
	}
}
