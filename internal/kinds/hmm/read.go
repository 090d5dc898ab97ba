package hmm

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"crfx/crf"
	"crfx/crf/hmm"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Keys are the top-level keys of an HMM's file.
var Keys = []string{"labels", "symbols", "pi", "A", "B", "end", "x", "y", "data"}

// Read reads a file of kind hmm.
func Read(file *modelfile.File) (*HMM, error) {
	file.Root().Only(Keys...)
	states := ws.NewNames(say.T("state", "状态"), file.Labels().All)
	alphabet := file.Get("symbols").Names(say.T("symbol", "观测符号"))
	if err := file.Err(); err != nil {
		return nil, err
	}
	params := readTables(file, states.All, len(alphabet.All))
	x := file.Get("x")
	if first := file.At("data", "0", "x"); !x.Exists() && first.Exists() {
		x = first
	}
	if !x.Exists() {
		x.Fail("give the observations, as in \"x: {1} {1}\"", "请给出观测序列，如 “x: {1} {1}”", say.S(alphabet.All[0]))
	}
	o := Observations(x, alphabet)
	x.CheckSize(len(o), len(states.All))
	seed := modelfile.SeedSetting.Read(file)
	if err := file.Err(); err != nil {
		return nil, err
	}
	return build(states, alphabet, seed, Setup{File: file, Params: params, O: o})
}

// Observations reads a sequence of symbols: a list, or one string in which spaces
// or commas separate them. Symbols of one character need nothing between them.
func Observations(node modelfile.Node, alphabet *ws.Names) []int {
	words := node.Words()
	if slices.ContainsFunc(alphabet.All, func(symbol string) bool { return strings.HasPrefix(symbol, "#") }) {
		words = node.Sentence()
	}
	unknown := func(word string) bool {
		_, ok := alphabet.Index(word)
		return !ok
	}
	if !node.IsList() && slices.ContainsFunc(words, unknown) {
		if separated, err := ws.Words(node.Text()); err == nil {
			words = separated
		}
		letters := strings.Split(strings.Join(words, ""), "")
		if len(words) == 1 && unknown(words[0]) && !slices.ContainsFunc(letters, unknown) {
			words = letters
		}
	}
	o := make([]int, len(words))
	for t, word := range words {
		k, err := alphabet.Find(word)
		if err != nil {
			node.Fail("position {1}: {2}", "位置 {1}：{2}", say.N(t+1), say.Explain(err))
			break
		}
		o[t] = k
	}
	return o
}

func readTables(file *modelfile.File, states []string, symbols int) hmm.Model {
	n := len(states)
	vector := func(key string) []float64 {
		return probabilities(file.Get(key).Row(say.T("\"{1}\"", "“{1}” ", say.S(key)), n))
	}
	matrix := func(key string, cols int) mat.Matrix {
		entries := probabilities(file.Get(key).Matrix(key, n, cols))
		if file.Err() != nil {
			return nil
		}
		return mat.NewDense(n, cols, entries)
	}
	model := hmm.Model{Pi: vector("pi"), A: matrix("A", n), B: matrix("B", symbols)}
	moves := say.S("A")
	if file.Get("end").Exists() {
		model.End, moves = vector("end"), say.T("A, with its end,", "A（连同 end）")
	}
	if file.Err() != nil {
		return model
	}
	if sum, off := offOne(model.Pi); off {
		file.Get("pi").Notice("pi sums to {1}, not 1. It is computed as typed.", "pi 之和是 {1}，不是 1。现按所写的数值计算。", sum)
	}
	// One notice a table is enough to send the reader there.
	doubt := func(key string, table say.Text, row func(i int) []float64) {
		for i := range n {
			if sum, off := offOne(row(i)); off {
				file.Get(key).List()[i].Notice("state {1}'s row of {2} sums to {3}, not 1. It is computed as typed.",
					"状态 {1} 在 {2} 中的那一行之和是 {3}，不是 1。现按所写的数值计算。", say.S(states[i]), table, sum)
				return
			}
		}
	}
	doubt("A", moves, model.Moves)
	doubt("B", say.S("B"), func(i int) []float64 { return mat.Row(nil, i, model.B) })
	return model
}

// offOne returns a row's sum, and whether that misses 1 by more than a saved model's rounding.
func offOne(row []float64) (say.Text, bool) {
	sum := floats.Sum(row)
	return say.S(crf.Float(sum).Text(7)), math.Abs(sum-1) > 1e-6
}

// mostProbable bounds an entry. Past 1 it is no probability, but an excerpt or a density is computed as typed.
const mostProbable = 1e9

func probabilities(entries []modelfile.Node) []float64 {
	row := make([]float64, len(entries))
	for k, entry := range entries {
		p := entry.Number()
		row[k] = p.Float64()
		switch {
		case p.Frac < 0:
			entry.Fail("{1} is negative, so it is no probability. Write 0 for what cannot happen, or exp(…) around a logarithm.",
				"{1} 是负数，不能作为概率。不可能发生的写 0；对数请写成 exp(…)。", say.Quote(entry.Text()))
		case row[k] > mostProbable:
			entry.Fail("{1} is far too large for a probability", "{1} 太大，不能作为概率", say.Quote(entry.Text()))
		case !p.FitsFloat64():
			entry.Fail("{1} is too small: a probability here is 0, or at least 1e-300",
				"{1} 太小：这里的概率要么是 0，要么不小于 1e-300", say.Quote(entry.Text()))
		}
	}
	return row
}
