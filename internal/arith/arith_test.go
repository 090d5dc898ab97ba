package arith

import (
	"strings"
	"testing"
)

func TestValuesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"0.5": "0.5", "1/3": "0.333333333333", "1e-3": "0.001", "exp(2.4)": "11.0231763806", "e^2.4": "11.0231763806",
		"ln(0.3)": "-1.20397280433", "-inf": "-inf", "-.inf": "-inf", "−∞": "-inf", "ln(0)": "-inf", "e^-inf": "0",
		"3×10⁻³": "0.003", "２。４": "2.4", "54%": "0.54", "-2^2": "-4", "2e^1": "5.43656365692", "e^{1+1}": "7.38905609893",
		"3.1416e+5012": "3.1416e+5012", "1e-400": "1e-400", "exp(1)^2": "7.38905609893", "1 - 2 - 3": "-4", "8/2/2": "2",
		"b11*a01 + a₀₁b₁₁": "2*a01*b11", "a_{01}(1-p)": "a01 - a01*p", "(a+b)^2": "a*a + 2*a*b + b*b",
	} {
		if got, err := Poly(typed); err != nil || got.String() != want {
			t.Errorf("%s = %v (%v), want %s", typed, got, err, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for typed, cause := range map[string]string{
		"0,6": "0.6", "": "missing", "1/0": "zero", "1 000": "out of place", "(1": "ends too soon", "ln(-1)": "undefined",
		"heavy": "not a number", "NaN": "undefined", strings.Repeat("(", 1e5): "nests", "1.2.3": "out of place",
	} {
		if value, err := Number(typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q = %v (%v), want an error with %q", typed, value, err, cause)
		}
	}
}

func FuzzPoly(f *testing.F) {
	f.Add("2.72×4.06 + e^{-3}/a01")
	f.Fuzz(func(t *testing.T, typed string) {
		if p, err := Poly(typed); err == nil && strings.Contains(p.String(), "NaN*") {
			t.Errorf("%q = %v", typed, p)
		}
	})
}
