package worksheet

import (
	"fmt"
	"testing"

	"crfx/crf"
)

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		"alpha2(1)":          "alpha 2 0  [{ 1}] [] ",
		"α₂（1）":              "alpha 2 0  [{ 1}] [] ",
		`\alpha_{2}(1)`:      "alpha 2 0  [{ 1}] [] ",
		"α_2(y_2=1|X)":       "alpha 2 0  [{y_2 1}] [{ X}] ",
		"β_2(X)^T":           "beta 2 0  [{ X}] [] ",
		"α₂ᵀ":                "alpha 2 0  [] [] ",
		"Ψ3（2）":              "psi 3 0  [{ 2}] [] ",
		"ln α₂(1)":           "logalpha 2 0  [{ 1}] [] ",
		"log(Z(x))":          "logZ -1 0  [{ x}] [] ",
		"y*":                 "path -1 0  [] [] ",
		"y₂*":                "path 2 0  [] [] ",
		"P(y=(1,2,2)|x)":     "P -1 0  [{y 1} { 2} { 2}] [{ x}] ",
		"F(t1;1 2 2)":        "F -1 0 t1 [{ 1} { 2} { 2}] [] ",
		`M2(",",'(')`:        "M 2 0  [{ ,} { (}] [] ",
		"P2..4(名词)":          "P 2 4  [{ 名词}] [] ",
		"w(t1)@3":            "w -1 0  [{ t1}] [] 3",
		"P(A=1|C=0,D=1)":     "P -1 0  [{A 1}] [{C 0} {D 1}] ",
		"alpha2(B-PER)＠memm": "alpha 2 0  [{ B-PER}] [] memm",
	} {
		p, err := Parse(typed)
		if got := fmt.Sprintf("%s %d %d %s %v %v %s", p.Name, p.Pos, p.End, p.Lead, p.Args, p.Given, p.Scope); err != nil || got != want {
			t.Errorf("%s: got %q (%v), want %q", typed, got, err, want)
		}
	}
}

func FuzzEveryLabelSurvivesACellName(f *testing.F) {
	for _, label := range []string{",", `"`, "''", "，", "a b", "\x1b", "@", "“", `\`, "\xff"} {
		f.Add(label)
	}
	f.Fuzz(func(t *testing.T, label string) {
		_, _ = Parse(label)
		id := ID{Name: "M", Pos: 2, Args: JoinArgs([]string{label, "b"})}
		typed, err := Parse(id.String())
		if err != nil || len(typed.Args) != 2 || typed.Args[0].Value != label || id.List()[0] != label {
			t.Errorf("%s reads as %+v (%v)", id, typed, err)
		}
	})
}

func TestRounded(t *testing.T) {
	for want, w := range map[string]crf.Wide{
		"0.14": crf.Float(0.7).Mul(crf.Float(0.2)), "0.130218": crf.Float(0.130218), "20.997": crf.Float(20.99736123),
		"124.10": crf.Float(124.1003456), "2.9676e+2171": crf.Exp(5000), "7201840": crf.Float(7201840),
		"123457": crf.Float(123456.789), "1.0000": crf.Float(0.999999991), "-0.33333": crf.Float(-1.0 / 3),
	} {
		if got := Rounded(w, DefaultDigits); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestScoresTieByTheirDifferenceAndWeightsByTheirRatio(t *testing.T) {
	for _, c := range []struct {
		a, b     float64
		ofScores bool
		tied     int
	}{{0, 1e-12, true, 2}, {0, 1e-12, false, 1}, {1000, 1000 + 1e-7, true, 1}, {1000, 1000 + 1e-7, false, 2}} {
		e := OverLabels(OpArgmax, []string{"a", "b"}, func(y int) Expr { return Const([]float64{c.a, c.b}[y]) })
		e.OfScores = c.ofScores
		if got := Eval(e, nil).(Choice).Tied; len(got) != c.tied {
			t.Errorf("%+v: %v tie", c, got)
		}
	}
}
