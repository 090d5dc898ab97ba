package crf

import (
	"bytes"
	"math"
	"strconv"
)

// A number written with up to shortDigits digits, or as a fraction with a denominator up
// to shortDenominator, is told from its float64 with next to no chance of a mistake.
const (
	shortDigits      = 12
	shortDenominator = 100_000
)

// Written returns the number that x was written as: one tenth for 0.1 and one third
// for 1.0/3, which a float64 only comes near. Failing such a fraction, it is the
// shortest decimal that rounds to x. Over 100,000 positions the difference shows.
func Written(x float64) Wide {
	p, _ := written(x)
	return wide(p, 0).normal()
}

// written also reports whether x needs all its digits, as what has been rounded does.
func written(x float64) (p pair, rounded bool) {
	size := math.Abs(x)
	if x == math.Trunc(x) && size < 1e15 || !(1e-290 < size && size < 1e290) {
		return pair{high: x}, false
	}
	const exactTens = 22 // the largest power of ten that a float64 holds exactly
	if places := shortDigits - 1 - int(math.Floor(float64(math.Ilogb(x))*log10High)); 0 <= places && places <= exactTens {
		if p, ok := over(x, math.Pow10(places)); ok {
			return p, false
		}
	}
	// The denominators of the continued fraction's convergents.
	for rest, before, denominator := size, 0.0, 1.0; denominator <= shortDenominator && size < shortDenominator; {
		if p, ok := over(x, denominator); ok {
			return p, false
		}
		rest = 1 / (rest - math.Floor(rest))
		before, denominator = denominator, math.Floor(rest)*denominator+before
	}
	return shortestDecimal(x)
}

// over returns the fraction with this denominator that rounds to x, if there is one.
func over(x, denominator float64) (p pair, ok bool) {
	p = pair{high: math.Round(x * denominator)}
	if p.high/denominator != x {
		return p, false
	}
	return p.div(pair{high: denominator}), true
}

func shortestDecimal(x float64) (p pair, rounded bool) {
	var room [32]byte
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(room[:0], math.Abs(x), 'e', -1, 64), []byte("e"))
	var whole int64
	digits := 0
	for _, c := range mantissa {
		if c != '.' {
			whole, digits = 10*whole+int64(c-'0'), digits+1
		}
	}
	tens, _ := strconv.Atoi(string(exponent))
	high := float64(whole)
	size := wide(pair{high, float64(whole - int64(high))}, 0).Mul(Float(10).Pow(int64(tens - digits + 1)))
	return pair{x, math.Copysign(1, x) * size.Sub(Float(math.Abs(x))).Float64()}, digits > 14
}
