// Package hmm gives a hidden Markov model its cells and lessons, in the notation
// of chapter 10 of Li Hang's 《统计学习方法》. It is a chain whose Z is P(O|λ),
// with each step taken apart into aᵢⱼ and bⱼ(oₜ).
package hmm

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"crfx/crf/hmm"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// HMM is a hidden Markov model's worksheet and lessons. The chain's labels are its states.
type HMM struct {
	*chain.Chain
	Params hmm.Model
	// Alphabet names the symbols, and O lists the ones observed.
	Alphabet *ws.Names
	O        []int
	// Entries lists the cells of π, A, B and the end, row by row.
	Entries ws.Cells

	// subscripts says that every state is named by one digit, so that a₁₂ can be read.
	subscripts    bool
	seed          int
	seedCell      ws.Untyped
	approximation func() []int
}

// With returns the same states, symbols and observations under other parameters.
func (h *HMM) With(params hmm.Model) (*HMM, error) { return h.On(h.File, params, h.O) }

// On is With for other observations too, and the file that gives their y, if any. Any goroutine may call it.
func (h *HMM) On(file *modelfile.File, params hmm.Model, o []int) (*HMM, error) {
	return (&HMM{Params: params, Alphabet: h.Alphabet, O: o, seed: h.seed, seedCell: h.seedCell}).build(file, h.Labels)
}

func (h *HMM) build(file *modelfile.File, states *ws.Names) (*HMM, error) {
	numbers, err := h.Params.Chain(h.O)
	if err != nil {
		return nil, say.At(file.Name, 0, err)
	}
	words := make([]string, len(h.O))
	for t, k := range h.O {
		words[t] = h.Alphabet.All[k]
	}
	h.subscripts = !slices.ContainsFunc(states.All, func(name string) bool { return len(name) != 1 || name < "0" || name > "9" })
	h.Chain, err = chain.New(chain.Spec{
		File: file, Labels: states, Words: words, Vocabulary: h.Alphabet.All, Numbers: numbers, Multiplies: true, Timed: true,
		Origin: h.deriveStep, Reference: h.reference,
		DeadEnd: func(t int) error { return say.At(file.Name, file.Get("x").Line(), h.impossible(t)) },
	})
	if err != nil {
		return nil, err
	}
	h.AddSentence()
	h.addParameters()
	h.addRecurrences()
	h.addProbabilities()
	h.addFilter()
	h.addCounts()
	h.addApproximation()
	h.Model.Lessons = slices.Concat([]lesson.Lesson{
		h.modelLesson(), h.generateLesson(), h.pathsLesson(), h.forwardLesson(), h.backwardLesson(), h.marginalsLesson(), h.viterbiLesson(),
	}, h.crfLesson())
	return h, nil
}

// impossible explains why no sequence of states gets past time t.
func (h *HMM) impossible(t int) error {
	if t > len(h.O) {
		return say.Fail("these observations are impossible, P(O|λ) = 0: every state that can stand at the last position, {1}, has 0 under \"end\".",
			"这个观测序列不可能出现，P(O|λ) = 0：能出现在最后一个位置 {1} 的状态，其 “end” 都是 0。", say.N(len(h.O)))
	}
	k := h.O[t-1]
	cause := say.T("its column of B is all 0", "它在 B 中的那一列全是 0")
	switch shown := slices.Max(mat.Col(nil, k, h.Params.B)) > 0; {
	case shown && t == 1:
		cause = say.T("every state that can show it has π = 0", "能产生它的状态，π 都是 0")
	case shown:
		cause = say.T("A lets no state that is possible at position {1} move to one that can show it", "按照 A，位置 {1} 上可能的状态都无法转移到能产生它的状态", say.N(t-1))
	}
	return say.Fail("the observation {1} at position {2} is impossible, so P(O|λ) = 0: {3}. Change \"x\", or replace a 0 by a small probability.",
		"位置 {2} 的观测 {1} 不可能出现，所以 P(O|λ) = 0：{3}。请修改 “x”，或把某个 0 改成一个很小的概率。", say.Quote(h.Alphabet.All[k]), say.N(t), cause)
}
