package hmm

import (
	"strconv"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"crfx/crf/hmm"
	"crfx/internal/kinds/decoders"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// overTime sums a cell at each of count times.
func overTime(count int, time func(k int) int, cell func(t int) ws.Expr) ws.Expr {
	sum := ws.Over(ws.OpSum, count, func(k int) ws.Expr { return cell(time(k)) })
	sum.Tag = func(k int) string { return "t=" + strconv.Itoa(time(k)) }
	return sum
}

// addCounts adds the expected counts of the book's section 10.2.4, and those of the observations, which Baum–Welch needs too.
func (h *HMM) addCounts() {
	counts := sync.OnceValue(func() hmm.Counts { return h.Params.Expected(h.Posterior, h.O) })
	showing := sync.OnceValue(func() [][]int {
		times := make([][]int, len(h.Alphabet.All))
		for k, symbol := range h.O {
			times[symbol] = append(times[symbol], k+1)
		}
		return times
	})
	h.Model.Warm = append(h.Model.Warm, func() { counts() }, func() { showing() })
	each := func(k int) int { return k + 1 }
	gamma := func(i int) func(t int) ws.Expr {
		return func(t int) ws.Expr { return ws.Ref(h.Gamma(t, i), ws.Emission) }
	}
	h.AddTable(Table{
		Name: "visits", Whole: say.T("how often each state is expected", "各状态出现次数的期望"),
		Value:  func(i, _ int) float64 { return floats.Sum(mat.Row(nil, i, counts().B)) },
		Derive: func(i, _ int) ws.Expr { return overTime(h.N, each, gamma(i)) },
		About: func(i, _ int) say.Text {
			return say.T("how often state {1} is expected, given O", "在观测 O 下，状态 {1} 出现次数的期望", h.Name(i))
		},
	})
	h.AddTable(Table{
		Name: "departures", Whole: say.T("how often a move from each state is expected", "由各状态转移次数的期望"),
		Value:  func(i, _ int) float64 { return floats.Sum(mat.Row(nil, i, counts().A)) },
		Derive: func(i, _ int) ws.Expr { return overTime(h.N-1, each, gamma(i)) },
		About: func(i, _ int) say.Text {
			return say.T("how often a move from state {1} is expected, given O", "在观测 O 下，由状态 {1} 转移的次数的期望", h.Name(i))
		},
	})
	h.AddTable(Table{
		Name: "moves", Columns: h.Labels, Whole: say.T("how often each move is expected", "各种转移次数的期望"),
		Value: func(i, j int) float64 { return counts().A.At(i, j) },
		Derive: func(i, j int) ws.Expr {
			return overTime(h.N-1, each, func(t int) ws.Expr { return ws.Ref(h.Xi(t, i, j), ws.Edge) })
		},
		About: func(i, j int) say.Text {
			return say.T("how often the move {1} is expected, given O", "在观测 O 下，转移 {1} 的次数的期望", say.S(h.Arrow(i, j)))
		},
	})
	h.AddTable(Table{
		Name: "shows", Columns: h.Alphabet, Whole: say.T("how often each state is expected to show each symbol", "各状态产生各观测的次数的期望"),
		Value: func(j, k int) float64 { return counts().B.At(j, k) },
		Derive: func(j, k int) ws.Expr {
			times := showing()[k]
			return overTime(len(times), func(at int) int { return times[at] }, gamma(j))
		},
		About: func(j, k int) say.Text {
			return say.T("how often state {1} is expected to show {2}, given O", "在观测 O 下，状态 {1} 产生 {2} 的次数的期望", h.Name(j), h.symbol(k))
		},
	})
}

// addApproximation adds the path of the book's approximate algorithm: the state with the largest γ at each time.
func (h *HMM) addApproximation() {
	h.approximation = h.AddMarginalPath("approx", decoders.AboutPath(h.Chain, say.T("the approximate algorithm's path", "近似算法的路径")))
	h.Model.Warm = append(h.Model.Warm, func() { h.Sheet.Value(ws.Named("approx")) })
}
