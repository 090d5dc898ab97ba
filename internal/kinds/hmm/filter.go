package hmm

import (
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// addFilter adds P(iₜ | o₁…oₜ), which is αₜ divided by its sum.
func (h *HMM) addFilter() {
	h.AddNodes(chain.Nodes{
		Name: "filter", First: 1, Last: h.N,
		Derive: func(t, i int) ws.Expr {
			alpha := func(j int) ws.Expr { return ws.Ref(h.Node("alpha", t, j), ws.Previous) }
			return ws.Apply(ws.OpQuotient, alpha(i), ws.OverLabels(ws.OpSum, h.Labels.All, alpha).As(ws.Normaliser))
		},
		About: func(t, i int) say.Text {
			return say.T("the probability of state {1} at time {2}, given the observations up to then",
				"给定到时刻 {2} 为止的观测，该时刻处于状态 {1} 的概率（滤波概率）", h.Name(i), say.N(t))
		},
		Vector: say.T("the filtered probabilities", "滤波概率"),
	})
}

// conditioned returns the cell for a probability of states, id, under the conditions that were typed for it.
func (h *HMM) conditioned(id ws.ID, given []ws.Arg) (ws.ID, error) {
	seen, ok := h.Observed(given)
	switch {
	case len(given) == 0, ok && seen == h.N:
		return id, nil
	case ok && seen > 0 && seen == id.Pos && len(id.List()) < 2:
		id.Name = "filter"
		return id, nil
	}
	return ws.ID{}, say.Fail("there is no such probability given {1}. States are given all of O, as in {2}, or one state the observations up to its time, as in {3}.",
		"没有以 {1} 为条件的这种概率。状态的概率以整个 O 为条件，如 {2}；单个状态也可以只以到该时刻为止的观测为条件，如 {3}。",
		say.Quote(ws.SpellArgs(given)), say.S("P(i1="+ws.Quote(h.Label(0))+"|O)"), say.S(h.Node("filter", 1, 0).String()))
}
