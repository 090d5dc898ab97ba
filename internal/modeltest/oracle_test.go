package modeltest_test

import (
	"math"
	"math/big"
	"testing"

	"crfx/internal/lesson"
	"crfx/internal/modeltest"
)

// exact is a number of as many bits as a test asks for. It shares no arithmetic with crfx.
type exact struct{ *big.Float }

// bits is a precision, and makes numbers of it.
type bits uint

// read takes a decimal or a fraction as it is written.
func (b bits) read(text string) exact {
	r, _ := new(big.Rat).SetString(text)
	return exact{new(big.Float).SetPrec(uint(b)).SetRat(r)}
}

func (b bits) of(x float64) exact { return exact{big.NewFloat(x).SetPrec(uint(b))} }

func (x exact) rounded(b bits) exact { return exact{new(big.Float).SetPrec(uint(b)).Set(x.Float)} }

func (x exact) like(y float64) exact { return bits(x.Prec()).of(y) }

func (x exact) plus(y exact) exact  { return exact{new(big.Float).Add(x.Float, y.Float)} }
func (x exact) minus(y exact) exact { return exact{new(big.Float).Sub(x.Float, y.Float)} }
func (x exact) times(y exact) exact { return exact{new(big.Float).Mul(x.Float, y.Float)} }
func (x exact) over(y exact) exact  { return exact{new(big.Float).Quo(x.Float, y.Float)} }
func (x exact) negated() exact      { return x.like(0).minus(x) }

// exp sums Taylor's series for x / 2⁴⁰, and squares that forty times.
func (x exact) exp() exact {
	const halvings = 40
	small, sum, term := x.over(x.like(1<<halvings)), x.like(1), x.like(1)
	for k := 1.0; term.Sign() != 0 && term.MantExp(nil) > -int(x.Prec()); k++ {
		term = term.times(small).over(x.like(k))
		sum = sum.plus(term)
	}
	for range halvings {
		sum = sum.times(sum)
	}
	return sum
}

// ln solves exp(y) = x by Newton's method.
func (x exact) ln() exact {
	mantissa := new(big.Float)
	twos := x.MantExp(mantissa)
	fraction, _ := mantissa.Float64()
	y := x.like(math.Log(fraction) + float64(twos)*math.Ln2)
	for right := uint(16); right < 2*x.Prec(); right *= 2 {
		y = y.plus(x.over(y.exp())).minus(x.like(1))
	}
	return y
}

// prints checks that a cell is printed as the oracle's value, rightly rounded to twelve digits.
func prints(t *testing.T, model *lesson.Model, cell string, want exact) {
	t.Helper()
	printed := modeltest.Value(t, model, cell, 17)
	got, _, err := big.ParseFloat(printed, 10, 200, big.ToNearestEven)
	if err != nil {
		t.Fatalf("%s is %s", cell, printed)
	}
	if want.Sign() == 0 {
		if got.Sign() != 0 {
			t.Errorf("%s is %s, want 0", cell, printed)
		}
		return
	}
	// The unit of the twelfth digit, as a share of the value, is 10⁻¹¹ over its mantissa.
	mantissa := new(big.Float)
	twos := want.MantExp(mantissa)
	fraction, _ := mantissa.Float64()
	tens := math.Log10(math.Abs(fraction)) + float64(twos)*math.Log10(2)
	unit := 1e-11 / math.Pow(10, tens-math.Floor(tens))
	if miss, _ := (exact{got}).minus(want).over(want).Float64(); math.Abs(miss) > 0.501*unit {
		t.Errorf("%s is %s, which is off by %.2g in the twelfth digit", cell, printed, miss/unit)
	}
}

// printsDownTo is prints for what is left of terms that may cancel past the floor, below which digits are left off.
func printsDownTo(t *testing.T, model *lesson.Model, cell string, want, floor exact) {
	t.Helper()
	got, _, err := big.ParseFloat(modeltest.Value(t, model, cell, 17), 10, want.Prec(), big.ToNearestEven)
	if err != nil || new(big.Float).Abs(want.minus(exact{got}).Float).Cmp(floor.Float) > 0 {
		prints(t, model, cell, want)
	}
}
