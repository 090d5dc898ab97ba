package hmm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Pi returns the ID of πᵢ.
func (h *HMM) Pi(i int) ws.ID { return ws.Named("pi", h.Label(i)) }

// A returns the ID of aᵢⱼ.
func (h *HMM) A(i, j int) ws.ID { return ws.Named("A", h.Label(i), h.Label(j)) }

// B returns the ID of bⱼ(k).
func (h *HMM) B(j, k int) ws.ID { return ws.Named("B", h.Label(j), h.Alphabet.All[k]) }

// End returns the ID of state i's probability of ending, which is a cell only if the model has an end.
func (h *HMM) End(i int) ws.ID { return ws.Named("end", h.Label(i)) }

// Emit returns the ID of bⱼ(oₜ).
func (h *HMM) Emit(t, j int) ws.ID { return h.Node("emit", t, j) }

func (h *HMM) ends() bool { return h.Params.End != nil }

// indexed writes a name as the book does, a₁₂ or b₁(red), where the states are digits, and otherwise as a(C,H).
func (h *HMM) indexed(stem string, states []string, rest ...string) string {
	if h.subscripts {
		stem += say.SubDigits(strings.Join(states, ""))
	} else {
		rest = slices.Concat(states, rest)
	}
	return ws.Named(stem, rest...).String()
}

// addParameters adds π, A, B and end, which the user may change, and bⱼ(oₜ).
func (h *HMM) addParameters() {
	add := func(t Table, whole, stem string, states int) {
		t.Input = func(i, col int) *ws.Input {
			keys := []string{t.Name, strconv.Itoa(i)}
			if t.Columns != nil {
				keys = append(keys, strconv.Itoa(col))
			}
			return h.File.NumberInput(crf.Float(t.Value(i, col)), 0.05, 0, keys...)
		}
		h.Entries = h.Entries.Then(h.AddTable(t))
		h.Amend(t.Name, func(f *ws.Untyped) {
			f.Shown = func(id ws.ID) string {
				if args := id.List(); len(args) > 0 && stem != "" {
					return h.indexed(stem, args[:states], args[states:]...)
				}
				return id.Spelled(whole)
			}
		})
	}
	add(Table{
		Name: "pi", Whole: say.T("the initial probabilities", "初始状态概率向量"),
		Value: func(i, _ int) float64 { return h.Params.Pi[i] },
		About: func(i, _ int) say.Text {
			return say.T("the probability of starting in state {1}", "初始处于状态 {1} 的概率", h.Name(i))
		},
	}, "π", "π", 1)
	add(Table{
		Name: "A", Columns: h.Labels, Whole: say.T("the transition probabilities", "状态转移概率矩阵"),
		Value: func(i, j int) float64 { return h.Params.A.At(i, j) },
		About: func(i, j int) say.Text {
			return say.T("the probability of moving from state {1} to state {2}", "从状态 {1} 转移到状态 {2} 的概率", h.Name(i), h.Name(j))
		},
	}, "A", "a", 2)
	add(Table{
		Name: "B", Columns: h.Alphabet, Whole: say.T("the observation probabilities", "观测概率矩阵"),
		Value: func(j, k int) float64 { return h.Params.B.At(j, k) },
		About: func(j, k int) say.Text {
			return say.T("the probability that state {1} shows {2}", "状态 {1} 产生观测 {2} 的概率", h.Name(j), h.symbol(k))
		},
	}, "B", "b", 1)
	if h.ends() {
		add(Table{
			Name: "end", Whole: say.T("the probabilities of ending", "结束概率向量"),
			Value: func(i, _ int) float64 { return h.Params.End[i] },
			About: func(i, _ int) say.Text {
				return say.T("the probability of ending after state {1}", "在状态 {1} 之后结束的概率", h.Name(i))
			},
		}, "end", "", 1)
	}
	h.Model.Inputs = h.Entries.Then(h.Model.Inputs)
	h.addEmissions()
	h.Sheet.Aliases = append(h.Sheet.Aliases, h.runTogether)
}

func (h *HMM) symbol(k int) say.Text { return say.S(h.Alphabet.All[k]) }

// addEmissions adds bⱼ(oₜ). It has a position of its own, so that taking a neighbour's observation is a slip that can be named.
func (h *HMM) addEmissions() {
	h.AddNodes(chain.Nodes{
		Name: "emit", First: 1, Last: h.N, Vector: say.T("the observation's probabilities", "观测概率"),
		Derive: func(t, j int) ws.Expr { return ws.Ref(h.B(j, h.O[t-1]), ws.Emission) },
		About: func(t, j int) say.Text {
			return say.T("the probability that state {1} shows {2}, the observation at time {3}", "状态 {1} 产生时刻 {3} 的观测 {2} 的概率", h.Name(j), h.symbol(h.O[t-1]), say.N(t))
		},
	})
	h.Amend("emit", func(f *ws.Untyped) {
		f.Shown = func(id ws.ID) string {
			o := "o" + say.Sub(id.Pos)
			_, taken := h.Alphabet.Index(o)
			if _, takenInASCII := h.Alphabet.Index(say.ASCII(o)); taken || takenInASCII || id.Args == "" {
				return id.Spelled("emit")
			}
			return h.indexed("b", id.List(), o)
		}
		f.Input = func(id ws.ID) *ws.Input {
			if id.Args == "" {
				return nil
			}
			return h.Sheet.Input(h.B(h.LabelsOf(id)[0], h.O[id.Pos-1]))
		}
	})
}

// runTogether resolves π_C, b_C(3) and a_CH, whose states are letters.
func (h *HMM) runTogether(t ws.Typed) (ws.ID, bool) {
	for stem, name := range map[string]string{"pi": "pi", "a": "A", "b": "B"} {
		rest, ok := strings.CutPrefix(t.Name, stem)
		if rest += t.Digits; !ok || t.Name == stem {
			continue
		}
		for cut := 1; cut <= len(rest); cut++ {
			states := slices.DeleteFunc([]string{rest[:cut], rest[cut:]}, func(part string) bool { return part == "" })
			_, first := h.Labels.Index(states[0])
			_, last := h.Labels.Index(cmp.Or(rest[cut:], states[0]))
			spelled := ws.Named(name, slices.Concat(states, t.Values())...)
			if typed, err := ws.Parse(spelled.String()); first && last && err == nil {
				if id, err := h.Sheet.Families[name].Resolve(typed); err == nil {
					t.Understood(ws.Position | ws.Arguments)
					return id, true
				}
			}
		}
	}
	return ws.ID{}, false
}
