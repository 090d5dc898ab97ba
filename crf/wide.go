package crf

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Wide is the number Frac × 2^Exp, with no practical limit on size. Unlike a logarithm, it
// loses no digits as it grows. It also carries what rounding left out of Frac, so its
// arithmetic is good to about 32 digits. The zero value is 0.
type Wide struct {
	Frac float64
	Exp  int64
	low  float64
}

var one = Float(1)

func wide(frac pair, exp int64) Wide { return Wide{frac.high, exp, frac.low} }

func (w Wide) frac() pair { return pair{w.Frac, w.low} }

// shifted returns w × 2^places.
func (w Wide) shifted(places int64) Wide { return Wide{w.Frac, w.Exp + places, w.low} }

// pair returns w without an exponent of its own, as Float64 does.
func (w Wide) pair() pair { return pair{w.Float64(), ldexp(w.low, w.Exp)} }

// ldexp returns x × 2^exp.
func ldexp(x float64, exp int64) float64 {
	if -1022 <= exp && exp <= 1023 {
		return x * twoTo(exp)
	}
	return math.Ldexp(x, int(min(max(exp, -4*negligible), 4*negligible)))
}

// twoTo returns 2^exp for exp in −1022…1023.
func twoTo(exp int64) float64 { return math.Float64frombits(uint64(exp+1023) << 52) }

// Constants split into a float64 and its remainder, so that multiplying them by
// a huge exponent keeps sixteen digits after the point.
const (
	ln2High    = 0.6931471805599453094172321214581765680755
	ln2Low     = 2.3190468138462996e-17
	log10High  = 0.3010299956639811952137388947244930267682
	log10Low   = -2.8037281277851704e-18
	negligible = 1100 // binary places below which an addend cannot show
)

// Float returns x as a Wide.
func Float(x float64) Wide { return Wide{Frac: x}.normal() }

// Exp returns e^score, to the digits of a float64.
func Exp(score float64) Wide {
	if size := math.Abs(score); size < 700 || size > 1e17 || math.IsNaN(score) {
		return Float(math.Exp(score))
	}
	k := math.Round(score / math.Ln2)
	rest := math.FMA(-k, ln2High, score) - k*ln2Low
	return Wide{Frac: math.Exp(rest), Exp: int64(k)}.normal()
}

// normal moves all of the magnitude into Exp, leaving ½ ≤ |Frac| < 1.
func (w Wide) normal() Wide {
	if exp := int64(math.Float64bits(w.Frac)>>52&0x7ff) - 1022; -1022 < exp && exp <= 1022 {
		scale := twoTo(-exp)
		return Wide{w.Frac * scale, w.Exp + exp, w.low * scale}
	}
	frac, exp := math.Frexp(w.Frac)
	if frac == 0 {
		return Wide{}
	}
	if math.IsInf(frac, 0) {
		return Wide{Frac: frac}
	}
	return Wide{Frac: frac, Exp: w.Exp + int64(exp)}
}

// Mul returns w × v.
func (w Wide) Mul(v Wide) Wide { return wide(w.frac().mul(v.frac()), w.Exp+v.Exp).normal() }

// Div returns w / v.
func (w Wide) Div(v Wide) Wide { return wide(w.frac().div(v.frac()), w.Exp-v.Exp).normal() }

// Pow returns wⁿ.
func (w Wide) Pow(n int64) Wide {
	if n < 0 {
		return one.Div(w.Pow(-n))
	}
	power := one
	for ; n > 0; n, w = n/2, w.Mul(w) {
		if n%2 == 1 {
			power = power.Mul(w)
		}
	}
	return power
}

// Add returns w + v.
func (w Wide) Add(v Wide) Wide {
	w, v = w.normal(), v.normal()
	switch {
	case w.Frac == 0:
		return v
	case v.Frac == 0:
		return w
	case w.Exp < v.Exp:
		w, v = v, w
	}
	return wide(w.frac().add(v.shifted(-w.Exp).pair()), w.Exp).normal()
}

// Sub returns w − v.
func (w Wide) Sub(v Wide) Wide { return w.Add(v.Neg()) }

// Neg returns −w.
func (w Wide) Neg() Wide { return Wide{-w.Frac, w.Exp, -w.low} }

// Abs returns |w|.
func (w Wide) Abs() Wide {
	if math.Signbit(w.Frac) {
		return w.Neg()
	}
	return w
}

// IsZero reports whether w is 0.
func (w Wide) IsZero() bool { return w.Frac == 0 }

// IsFinite reports whether w is neither infinite nor NaN.
func (w Wide) IsFinite() bool { return !math.IsInf(w.Frac, 0) && !math.IsNaN(w.Frac) }

// Cmp returns −1, 0 or +1 as w is less than, equal to or greater than v.
func (w Wide) Cmp(v Wide) int {
	if !w.IsFinite() || !v.IsFinite() {
		return cmp.Compare(w.Frac, v.Frac)
	}
	return cmp.Compare(w.Sub(v).Frac, 0)
}

// Near reports whether w and v differ by at most the given fraction of the larger.
func (w Wide) Near(v Wide, relative float64) bool {
	if !w.IsFinite() || !v.IsFinite() {
		return w.Frac == v.Frac
	}
	gap := w.Sub(v).Abs()
	return gap.Cmp(w.Abs().Mul(Float(relative))) <= 0 || gap.Cmp(v.Abs().Mul(Float(relative))) <= 0
}

// Float64 returns the nearest float64, which is 0 or ±Inf where w is out of its range.
func (w Wide) Float64() float64 { return ldexp(w.Frac, w.Exp) }

// FitsFloat64 reports whether Float64 keeps sixteen of w's digits.
func (w Wide) FitsFloat64() bool {
	exp := w.normal().Exp
	return -1020 < exp && exp < 1024
}

// Log returns ln w.
func (w Wide) Log() float64 {
	if w.low != 0 {
		return Wide{Frac: w.Frac, Exp: w.Exp}.Log() + w.low/w.Frac
	}
	if w.FitsFloat64() {
		return math.Log(w.Float64())
	}
	exp := float64(w.Exp)
	return math.FMA(exp, ln2High, math.Log(w.Frac)+exp*ln2Low)
}

// Text prints w rounded to the given number of significant digits, with no
// trailing zeros: 2.4, 3.1416e+5012, -inf.
func (w Wide) Text(digits int) string {
	switch {
	case w.IsZero():
		return "0"
	case !w.IsFinite():
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(w.Frac, 'g', -1, 64)), "+")
	case w.FitsFloat64():
		return strconv.FormatFloat(w.Float64(), 'g', digits, 64)
	}
	w = w.normal()
	exp := float64(w.Exp)
	tens := math.Floor(exp * log10High)
	rest := math.FMA(exp, log10High, -tens) + exp*log10Low
	mantissa, carry, _ := strings.Cut(strconv.FormatFloat(w.Frac*math.Pow(10, rest), 'e', digits-1, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	carried, _ := strconv.ParseInt(carry, 10, 64)
	power := int64(tens) + carried
	if power >= 0 {
		mantissa += "e+"
	} else {
		mantissa += "e"
	}
	return mantissa + strconv.FormatInt(power, 10)
}

// String prints w to twelve significant digits.
func (w Wide) String() string { return w.Text(12) }
