package kinds_test

import (
	"strings"
	"testing"

	"crfx/internal/modeltest"
)

const umbrella = `kind: hmm
labels: [rain, dry]
symbols: [U, N]
pi: [0.5, 0.5]
A: [[0.7, 0.3], [0.3, 0.7]]
B: [[0.9, 0.1], [0.2, 0.8]]
x: U U N U
`

func TestFilteringSeesOnlyTheObservationsSoFar(t *testing.T) {
	d := opened(t, umbrella)
	for want, names := range map[string][]string{
		"0.883357": { // Russell and Norvig's 0.883
			"filter2(rain)", "P(i_2=rain|o1,o2)", "P(y₂=rain | x₁, x₂, λ)", "P2(rain|o_{1:2})", "P(i2=rain|o1=U,o2=U)", "P(i2=rain|O=(U,U))", "P(i2=rain|U,U)",
		},
		"0.883357 0.116643": {"filter2", "P2(|o1,o2)"},
		"0.816129":          {"P2(rain)", "P(i2=rain|O,λ)", "P(i2=rain|o1,o2,o3,o4)", "P(i2=rain|o1,…,oT)", "P(i2=rain|O=(U,U,N,U))"},
	} {
		for _, name := range names {
			if got := bare(d, name); got != want {
				t.Errorf("%s is %s, not %s", name, got, want)
			}
		}
	}
	if filtered, shortened := bare(d, "filter3"), bare(opened(t, umbrella, "x", "U U N"), "P3"); filtered != shortened {
		t.Errorf("filter3 is %s, but P3 of the first three days is %s", filtered, shortened)
	}
}

func TestNamesAsBooksWriteThem(t *testing.T) {
	for model, names := range map[string]map[string]string{
		"11.1": {
			"α_2(y_2=1|X)": "alpha2(1)", "α_2(X)^T": "alpha2", "α_2^T(y_i=1|x)": "alpha2(1)", "M2(y_{i-1}=1,y_i=2|x)": "M2(1,2)",
			"P(y=(1,2,2)|x;w)": "P(1,2,2)", "P(y2=1|x1,x2,x3)": "P2(1)", "λ2": "w(t2)", "t1": "w(t1)", "M1M2M3": "product3", "M1…M3": "product3",
			"F(t1,1,2,2)": "F(t1;1,2,2)", "y*^T": "path", "y2*": "path2", "Z(x)": "Z", "ln Z(x)": "logZ", "δ2(l=1)": "delta2(1)",
		},
		"10.2": {
			"P(O|λ)": "Z", "ln P(O=(red,white,red))": "logZ", "P(O,I=(3,3,3)|λ)": "unnorm(3,3,3)", "P(3,3,3,x)": "unnorm(3,3,3)", "P*": "best",
			"a₁₂": "A(1,2)", "b₁(o₂)": "emit2(1)", "ξ1(i=1,j=2)": "P2(1,2)", "P(i_2=q_1|O,λ)": "P2(1)",
		},
		"icecream": {"a_CH": "A(C,H)", "b_C(o2)": "emit2(C)"},
		"11.2":     {"a01": "symbol(a01)"},
		"learn":    {"η": "step", "count2": "count(2)"},
		"segments": {"P1..2(V|x)": "P1..2(V)"},
	} {
		sheet := opened(t, model).Model.Sheet
		for name, want := range names {
			if id, err := sheet.Resolve(name); id.String() != want {
				t.Errorf("%s: %s is %s (%v), not %s", model, name, id, err, want)
			}
			modeltest.NothingDropped(t, sheet, name)
		}
	}
}

func TestNamesWithAPartThatWouldBeLostAreRefused(t *testing.T) {
	for model, names := range map[string]map[string]string{
		umbrella: {
			"P(i_3=rain|o1,o2)": "no such probability", "P(i_2=rain|o2)": "no such probability", "P(i_2=rain|o1=N,o2=U)": "no such probability",
			"P(i_1=rain,i_2=rain|o1,o2)": "no such probability", "P(I|λ)": "no such probability", "gamma2(rain|o1,o2)": "conditioned on",
			"P(i_1=rain)": "no such probability", "P(i_1=rain,i_2=dry)": "no such probability", "P(I)": "no such probability",
			"P(i_2=rain,O|λ)": "no such probability", "P(o1,o2|λ)": "no such probability", "P(O|I)": "no such probability",
			"ln P(O=(U,U,N,U,U))": "no cell", "A^T": "only a vector", "A(to=dry,from=rain)": "to=",
		},
		"11.1": {
			"P(y2=1|x1,x2)": "conditioned on", "alpha2(1|y1=2)": "conditioned on", "M2(y_i=1,y_{i-1}=2)": "the label here", "alpha2(s_3=1)": "the label here",
			"alpha2(1=)": "out of place", "alpha(1)2": "cannot follow", "M2'": "only a vector", "M1M3": "no cell", "λ2(1)": "nothing more", "Z..3": "range",
		},
		"denoise": {"x2(3,4)": "no position"},
		"learn":   {"count1(2)": "number"},
	} {
		d := opened(t, model)
		for name, want := range names {
			if got := bare(d, name); !strings.Contains(got, want) {
				t.Errorf("%s gives %q, not an error with %q", name, got, want)
			}
		}
	}
}

func TestInputsWithTextLeftOverAreRefused(t *testing.T) {
	for _, c := range []struct{ model, input, typed string }{
		{"misconception", "given", "A=1) junk (B=0"}, {"misconception", "given", "A=1, B="}, {"misconception", "given", "A=0=1"},
		{"misconception", "test", "A, C | B | D"}, {"misconception", "test", "A; B; C | D"}, {"misconception", "test", "A, C) @B ("},
		{"11.1", "y", "1 = 2 2"}, {"11.1", "y", "(1 2) 2"}, {"11.1", "y", "1 2 2)"}, {"11.1", "λ2@crf", "1"},
		{"denoise", "pixel", "3|4"}, {"segments", "y", "V:2 = N:2"},
	} {
		if _, err := opened(t, c.model).Set(c.input, c.typed); err == nil {
			t.Errorf("%s takes %s=%s", c.model, c.input, c.typed)
		}
	}
}
