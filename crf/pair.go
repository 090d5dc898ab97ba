package crf

import "math"

// pair is the unevaluated sum high + low, where low is what rounding left out of
// high: about 32 digits. This is Dekker's double-double arithmetic. The conversions
// to float64 stop a compiler from fusing a product whose rounding is the point.
type pair struct{ high, low float64 }

var ln2 = pair{ln2High, ln2Low}

// joined returns large + small. An infinity leaves NaN for its remainder, which is dropped.
func joined(large, small float64) pair {
	if math.IsNaN(small) {
		return pair{large, 0}
	}
	high := large + small
	return pair{high, small - (high - large)}
}

// exactSum returns a + b, whichever is larger.
func exactSum(a, b float64) pair {
	high := a + b
	fromB := high - a
	return pair{high, (a - (high - fromB)) + (b - fromB)}
}

func (p pair) add(q pair) pair {
	highs, lows := exactSum(p.high, q.high), exactSum(p.low, q.low)
	sum := joined(highs.high, highs.low+lows.high)
	return joined(sum.high, sum.low+lows.low)
}

func (p pair) sub(q pair) pair { return p.add(pair{-q.high, -q.low}) }

func (p pair) mul(q pair) pair {
	high := float64(p.high * q.high)
	return joined(high, math.FMA(p.high, q.high, -high)+(p.high*q.low+p.low*q.high))
}

func (p pair) div(q pair) pair {
	high := p.high / q.high
	return joined(high, (math.FMA(-high, q.high, p.high)+(p.low-high*q.low))/q.high)
}

// dot returns Σ x[k] × (highs[k] + lows[k]).
func dot(x []pair, highs, lows []float64) pair {
	var sum, rest float64
	highs, lows = highs[:len(x)], lows[:len(x)]
	for k, p := range x {
		product := float64(p.high * highs[k])
		next := exactSum(sum, product)
		sum = next.high
		rest += (next.low + math.FMA(p.high, highs[k], -product)) + (p.high*lows[k] + p.low*highs[k])
	}
	return joined(sum, rest)
}
