package chain

import (
	"strconv"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// What the marker tells a writer of each mistake.
var (
	summedBeta = say.T("you summed β₁ for Z, which leaves out the step into position 1",
		"你把 β₁ 的各分量相加当作 Z，漏掉了进入位置 1 的那一步")
	readMatricesTransposed = say.T("you read the matrices as [to][from]; a row is the earlier label",
		"你把矩阵的行和列读反了，行才是前一个标记")
	readFeaturesBackwards = say.T("you read the transition features backwards; in a→b, a is the earlier label",
		"你把转移特征的方向读反了，a→b 中 a 是前一个标记")
	scaledOwnVector = say.T("you scaled the vector to sum to 1, as some books do; here it stays unnormalised",
		"你像有些书那样把向量缩放成和为 1，而这里不做规范化")
	scaledAlphaBefore = say.T("you scaled the α before it to sum to 1, as some books do; here it stays unnormalised",
		"你像有些书那样把前一个 α 缩放成和为 1，而这里不做规范化")
	scaledBetaAfter = say.T("you scaled the β after it to sum to 1, as some books do; here it stays unnormalised",
		"你像有些书那样把后一个 β 缩放成和为 1，而这里不做规范化")
	scaledBetaByAlpha = say.T("you divided β by α's scaling factors, as some books do; here it stays unnormalised",
		"你像有些书那样用 α 的缩放因子去除 β，而这里不做规范化")
	addedPaths = say.T("you added the paths up, as the forward algorithm does; Viterbi keeps only the best",
		"你像前向算法那样把各路径加了起来，而维特比算法只保留最优的一条")
	countedFromZero     = say.T("you counted the labels from 0", "你把标记从 0 开始编号了")
	tookLikeliestLabels = say.T("you took each position's likeliest label; the best path comes from following ψ back from the end",
		"你在每个位置各取了概率最大的标记，而最优路径要从终点沿 ψ 回溯")
	tookLargestDelta = say.T(
		"you took the label with the largest δ, whatever step comes next; the best path comes from following ψ back from the end",
		"你只取了 δ 最大的标记，没有考虑下一步，而最优路径要从终点沿 ψ 回溯")
	tookBestNextStep = say.T("you took the best next step each time; the best path comes from following ψ back from the end",
		"你每次都只走当前最好的一步，而最优路径要从终点沿 ψ 回溯")
)

// mistakes are those that are peculiar to chains.
func (c *Chain) mistakes() []ws.Variant {
	mistakes := []ws.Variant{
		{Cause: ws.WrongPosition, Says: summedBeta, Derive: only(c.Z, func() ws.Expr { return columnSum(c.Beta, 1) })},
		{Cause: ws.Transposed, Says: readMatricesTransposed, Derive: c.transposedMatrices},
	}
	if c.Symbols != nil {
		return mistakes
	}
	return append(mistakes, []ws.Variant{
		{Cause: ws.Transposed, Says: readFeaturesBackwards, Derive: c.transposedFeatures},
		{Cause: ws.Rescaled, Alone: true, Says: scaledOwnVector, Derive: c.rescaled(columnSum, 0, c.Alpha, c.Beta)},
		{Cause: ws.Rescaled, Alone: true, Says: scaledAlphaBefore, Derive: c.rescaled(columnSum, -1, c.Alpha)},
		{Cause: ws.Rescaled, Alone: true, Says: scaledBetaAfter, Derive: c.rescaled(columnSum, +1, c.Beta)},
		// Books differ on whether position i's own factor divides βᵢ.
		{Cause: ws.Rescaled, Alone: true, Says: scaledBetaByAlpha, Derive: c.rescaled(c.laterFactors, 0, c.Beta)},
		{Cause: ws.Rescaled, Alone: true, Says: scaledBetaByAlpha, Derive: c.rescaled(c.laterFactors, -1, c.Beta)},
		{Cause: ws.BetaIncludesNode, Alone: true, Says: c.wording.OwnNodeInBeta, Derive: c.withOwnNode},
		{Cause: ws.SumForMax, Alone: true, Says: addedPaths, Derive: c.forwardForViterbi},
		{Cause: ws.ZeroBased, Alone: true, Says: countedFromZero, Derive: c.zeroBased},
		{Cause: ws.Greedy, Alone: true, Says: tookLikeliestLabels, Derive: func(id ws.ID) ws.Expr { return c.largestOf(OfWeights, c.NodeP, id) }},
		{Cause: ws.Greedy, Alone: true, Says: tookLargestDelta, Derive: c.largestDelta},
		{Cause: ws.Greedy, Alone: true, Says: tookBestNextStep, Derive: only(c.BestPath.Whole(), c.stepByStep)},
	}...)
}

// innerNode returns the node of a cell such as alpha2(1), and which of the families it is of, if it is at a position in 1…n.
func (c *Chain) innerNode(id ws.ID, families ...Nodes) (Node, Nodes, bool) {
	for _, family := range families {
		if n, ok := family.Key(id); ok && c.isInside(n.I) && n.Y >= 0 {
			return n, family, true
		}
	}
	return Node{}, Nodes{}, false
}

// columnSum adds up a family's cells at position i.
func columnSum(family Nodes, i int) ws.Expr { return family.Over(ws.OpSum, i, ws.Previous) }

// laterFactors is the product of α's scaling factors after position i, which is Z over the sum of αᵢ.
func (c *Chain) laterFactors(_ Nodes, i int) ws.Expr {
	return ws.Apply(ws.OpQuotient, ws.Ref(c.Z, ws.NoRole), columnSum(c.Alpha, i))
}

// rescaled divides the families' cells at each position i by the divisor at position i+offset.
func (c *Chain) rescaled(divisor func(family Nodes, i int) ws.Expr, offset int, families ...Nodes) func(ws.ID) ws.Expr {
	return func(id ws.ID) ws.Expr {
		n, family, ok := c.innerNode(id, families...)
		if !ok {
			return usual
		}
		return ws.Apply(ws.OpQuotient, ws.Ref(id, ws.NoRole), divisor(family, n.I+offset))
	}
}

func constant(value ws.Value) ws.Expr { return ws.Expr{Op: ws.OpConst, Value: value} }

// withOwnNode multiplies βᵢ(y), or a marginal made from it, by the state weight of y at i.
func (c *Chain) withOwnNode(id ws.ID) ws.Expr {
	n, _, ok := c.innerNode(id, c.Beta, c.Scores.Beta, c.NodeP)
	if !ok || c.Numbers.Node(n.I) == nil {
		return usual
	}
	own := c.Numbers.Node(n.I)
	if c.Scores.Beta.Contains(id) {
		return ws.Apply(ws.OpSum, ws.Ref(id, ws.NoRole), ws.Const(own.Score(0, n.Y)))
	}
	return ws.Apply(ws.OpProduct, ws.Ref(id, ws.NoRole), constant(ws.Number{Wide: own.Weight(0, n.Y)}))
}

// forwardForViterbi gives α for δ and Z for the best value, on δ's own scale.
func (c *Chain) forwardForViterbi(id ws.ID) ws.Expr {
	g := c.Native()
	if n, _, ok := c.innerNode(id, g.Delta); ok {
		return g.Alpha.Ref(n.I, n.Y, ws.NoRole)
	}
	if id == g.Best {
		return ws.Ref(g.Z, ws.NoRole)
	}
	return usual
}

// transposedMatrices turns every typed matrix over, the first and the last too.
func (c *Chain) transposedMatrices(id ws.ID) ws.Expr {
	s, ok := c.StepWeight.Key(id)
	if !ok || c.Padding == nil {
		return usual
	}
	return constant(c.Sheet.Value(c.StepWeight.At(s.I, c.place(s.B), c.place(s.A))))
}

// transposedFeatures scores a → b with the state features of b as ever, and the transition features of b → a.
func (c *Chain) transposedFeatures(id ws.ID) ws.Expr {
	s, ok := c.StepScore.Key(id)
	if !ok || !c.scoresByFeatures() || s.I < 2 || s.I > c.N {
		return usual
	}
	f := c.Features
	var terms []ws.Expr
	for _, k := range f.Instance.Firing(s.I, s.A, s.B) {
		if !f.All[k].Transition {
			terms = append(terms, f.Term(k))
		}
	}
	for _, k := range f.Instance.Firing(s.I, s.B, s.A) {
		if f.All[k].Transition {
			terms = append(terms, f.Term(k))
		}
	}
	return ws.Apply(ws.OpSum, terms...)
}

// zeroBased gives ψ or the best path with each label's place in the list, counted from 0.
func (c *Chain) zeroBased(id ws.ID) ws.Expr {
	if !c.Psi.Contains(id) && (!c.BestPath.Contains(id) || c.N > handPositions) {
		return usual
	}
	places := func(labels []string) (places []string) {
		for _, label := range labels {
			places = append(places, strconv.Itoa(c.spelledLabel(label)))
		}
		return places
	}
	switch value := c.Sheet.Value(id).(type) {
	case ws.Choice:
		return constant(ws.Choice{Tied: places(value.Tied)})
	case ws.Path:
		return constant(ws.Path{Labels: places(value.Labels)})
	}
	return usual
}

func largestAt(g Arithmetic, family Nodes, i int) ws.Expr {
	return g.Comparing(family.Over(ws.OpArgmax, i, ws.Previous))
}

// largestOf takes for the best path, at each position, the label whose cell of a family is largest.
func (c *Chain) largestOf(g Arithmetic, family Nodes, id ws.ID) ws.Expr {
	if id == c.BestPath.Whole() {
		return ws.Over(ws.OpList, c.N, func(k int) ws.Expr { return largestAt(g, family, k+1) })
	}
	if i, ok := c.BestPath.Key(id); ok && c.isInside(i) {
		return largestAt(g, family, i)
	}
	return usual
}

// largestDelta takes the label with the largest δ, for the best path and for ψ alike.
func (c *Chain) largestDelta(id ws.ID) ws.Expr {
	g := c.Native()
	if n, ok := c.Psi.Key(id); ok && n.I > 1 {
		return largestAt(g.Arithmetic, g.Delta, n.I-1)
	}
	return c.largestOf(g.Arithmetic, g.Delta, id)
}

// stepByStep is the path that takes the best next step each time.
func (c *Chain) stepByStep() ws.Expr {
	if c.N > handPositions {
		return usual
	}
	path, err := c.Numbers.Greedy()
	if err != nil {
		return usual
	}
	return constant(ws.Path{Labels: c.Names(path)})
}
