package chain

import (
	"math"
	"slices"
	"strconv"

	"crfx/crf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// By hand, nobody lists more paths than this, or follows a path through more positions.
const (
	handPaths     = 81
	handPositions = 100
)

// usual is the derivation by which a variant leaves a cell as it is.
var usual ws.Expr

// addVariants tells the marker of the other routes to a chain's cells, and of the mistakes that are peculiar to chains.
func (c *Chain) addVariants() {
	add := func(cause ws.Cause, alone bool, derive func(ws.ID) ws.Expr, en, zh string) {
		c.Sheet.Variants = append(c.Sheet.Variants, ws.Variant{Cause: cause, Alone: alone, Derive: derive, Says: say.T(en, zh)})
	}
	c.addRoutes()
	add(ws.WrongPosition, false, forZ(func() ws.Expr { return c.columnSum("beta", 1) }),
		"you summed β₁ for Z, which leaves out the step into position 1", "你把 β₁ 的各分量相加当作 Z，漏掉了进入位置 1 的那一步")
	add(ws.Transposed, false, c.transposedMatrices,
		"you read the matrices as [to][from]; a row is the earlier label", "你把矩阵的行和列读反了，行才是前一个标记")
	if c.Symbols != nil {
		return
	}
	add(ws.Transposed, false, c.transposedFeatures,
		"you read the transition features backwards; in a→b, a is the earlier label", "你把转移特征的方向读反了，a→b 中 a 是前一个标记")
	add(ws.Rescaled, true, c.rescaled(func(id ws.ID) ws.Expr { return c.columnSum(id.Name, id.Pos) }, "alpha", "beta"),
		"you scaled the vector to sum to 1, as some books do; here it stays unnormalised", "你像有些书那样把向量缩放成和为 1，而这里不做规范化")
	add(ws.Rescaled, true, c.rescaled(func(id ws.ID) ws.Expr { return c.columnSum("alpha", id.Pos-1) }, "alpha"),
		"you scaled the α before it to sum to 1, as some books do; here it stays unnormalised", "你像有些书那样把前一个 α 缩放成和为 1，而这里不做规范化")
	add(ws.Rescaled, true, c.rescaled(func(id ws.ID) ws.Expr { return c.columnSum("beta", id.Pos+1) }, "beta"),
		"you scaled the β after it to sum to 1, as some books do; here it stays unnormalised", "你像有些书那样把后一个 β 缩放成和为 1，而这里不做规范化")
	for _, back := range []int{0, 1} { // books differ on whether position i's own factor divides βᵢ
		add(ws.Rescaled, true, c.rescaled(func(id ws.ID) ws.Expr {
			return ws.Apply(ws.OpQuotient, ws.Ref(ws.Named("Z"), ws.NoRole), c.columnSum("alpha", id.Pos-back))
		}, "beta"), "you divided β by α's scaling factors, as some books do; here it stays unnormalised", "你像有些书那样用 α 的缩放因子去除 β，而这里不做规范化")
	}
	add(ws.BetaIncludesNode, true, c.withOwnNode,
		"you put the position's own state score into its β, as CRF++ does; here α holds it, and β starts with the next step",
		"你像 CRF++ 那样把本位置的状态得分算进了 β，而这里它属于 α，β 从下一步算起")
	add(ws.SumForMax, true, c.forwardForViterbi,
		"you added the paths up, as the forward algorithm does; Viterbi keeps only the best", "你像前向算法那样把各路径加了起来，而维特比算法只保留最优的一条")
	add(ws.ZeroBased, true, c.zeroBased, "you counted the labels from 0", "你把标记从 0 开始编号了")
	add(ws.Greedy, true, c.greedy("P"),
		"you took each position's likeliest label; the best path comes from following ψ back from the end", "你在每个位置各取了概率最大的标记，而最优路径要从终点沿 ψ 回溯")
	add(ws.Greedy, true, c.greedy("delta"),
		"you took the label with the largest δ, whatever step comes next; the best path comes from following ψ back from the end",
		"你只取了 δ 最大的标记，没有考虑下一步，而最优路径要从终点沿 ψ 回溯")
	add(ws.Greedy, true, c.stepByStep,
		"you took the best next step each time; the best path comes from following ψ back from the end", "你每次都只走当前最好的一步，而最优路径要从终点沿 ψ 回溯")
}

// addRoutes adds the right ways to a cell other than its own derivation, so that a slip is carried along them too.
func (c *Chain) addRoutes() {
	add := func(alone bool, derive func(ws.ID) ws.Expr) {
		c.Sheet.Variants = append(c.Sheet.Variants, ws.Variant{Alone: alone, Derive: derive})
	}
	add(false, c.byMatrices)
	add(false, c.byPaths)
	add(false, forZ(func() ws.Expr { return ws.Ref(c.Node("beta", 0, crf.Start), ws.Following) }))
	add(true, forZ(func() ws.Expr { return ws.Ref(c.product(c.N+1, crf.Start, crf.Stop), ws.Previous) }))
	for i := 1; i <= min(c.N, spelledOut); i++ {
		add(true, forZ(func() ws.Expr { return c.Meeting(Weights, i) }))
	}
	add(false, func(id ws.ID) ws.Expr {
		if id != ws.Named("logZ") {
			return usual
		}
		return c.DeriveZ(Scores)
	})
}

func forZ(derive func() ws.Expr) func(ws.ID) ws.Expr {
	return func(id ws.ID) ws.Expr {
		if id != ws.Named("Z") {
			return usual
		}
		return derive()
	}
}

// byMatrices takes a path's score or weight step by step.
func (c *Chain) byMatrices(id ws.ID) ws.Expr {
	switch {
	case c.N > handPositions:
	case id.Name == "score":
		return c.Along(Scores, c.PathOf(id), c.LastStep())
	case id.Name == "unnorm":
		return c.Along(Weights, c.PathOf(id), c.LastStep())
	}
	return usual
}

// byPaths takes Z, a marginal or the best value from the list of all paths.
func (c *Chain) byPaths(id ws.ID) ws.Expr {
	op, name, through := ws.OpSum, "unnorm", []int(nil)
	switch {
	case c.N > spelledOut || math.Pow(float64(c.M), float64(c.N)) > handPaths:
		return usual
	case id == ws.Named("best") && c.Multiplies:
		op = ws.OpMax
	case id == ws.Named("best"):
		op, name = ws.OpMax, "score"
	case id.Name == "P" && id.Pos != ws.NoPos:
		name, through = "P", c.LabelsOf(id)
	case id != ws.Named("Z"):
		return usual
	}
	var terms []ws.ID
	for path := range crf.AllPaths(c.N, c.M) {
		passes := true
		for k, y := range through {
			passes = passes && crf.LabelAt(path, id.Pos-len(through)+1+k) == y
		}
		if passes {
			terms = append(terms, c.OnPath(name, path))
		}
	}
	all := ws.Over(op, len(terms), func(k int) ws.Expr { return ws.Ref(terms[k], ws.Previous) })
	all.Tag = func(k int) string { return terms[k].Args }
	return all
}

// columnSum adds up a family's cells at a position.
func (c *Chain) columnSum(name string, i int) ws.Expr {
	return ws.OverLabels(ws.OpSum, c.Labels.All, func(y int) ws.Expr { return ws.Ref(c.Node(name, i, y), ws.Previous) })
}

// nodeOf returns the label of a cell such as alpha2(1), if it is of one of the families and at a position in 1…n.
func (c *Chain) nodeOf(id ws.ID, families ...string) (y int, ok bool) {
	if !slices.Contains(families, id.Name) || id.Pos < 1 || id.Pos > c.N || len(id.List()) != 1 {
		return 0, false
	}
	y = c.LabelsOf(id)[0]
	return y, y >= 0
}

func (c *Chain) rescaled(divisor func(ws.ID) ws.Expr, families ...string) func(ws.ID) ws.Expr {
	return func(id ws.ID) ws.Expr {
		if _, ok := c.nodeOf(id, families...); !ok {
			return usual
		}
		return ws.Apply(ws.OpQuotient, ws.Ref(id, ws.NoRole), divisor(id))
	}
}

// withOwnNode multiplies βᵢ(y), or a marginal made from it, by the state weight of y at i.
func (c *Chain) withOwnNode(id ws.ID) ws.Expr {
	y, ok := c.nodeOf(id, "beta", "logbeta", "P")
	if !ok || c.Numbers.Node(id.Pos) == nil {
		return usual
	}
	node := c.Numbers.Node(id.Pos)
	if id.Name == "logbeta" {
		return ws.Apply(ws.OpSum, ws.Ref(id, ws.NoRole), ws.Const(node.Score(0, y)))
	}
	return ws.Apply(ws.OpProduct, ws.Ref(id, ws.NoRole), ws.Expr{Op: ws.OpConst, Value: ws.Number{Wide: node.Weight(0, y)}})
}

// forwardForViterbi gives α for δ and Z for the best value, on δ's own scale.
func (c *Chain) forwardForViterbi(id ws.ID) ws.Expr {
	if y, ok := c.nodeOf(id, "delta"); ok {
		return ws.Ref(c.Node(c.Native().Alpha, id.Pos, y), ws.NoRole)
	} else if id == ws.Named("best") {
		return ws.Ref(ws.Named(c.Native().Z), ws.NoRole)
	}
	return usual
}

// transposedMatrices turns every typed matrix over, the first and the last too.
func (c *Chain) transposedMatrices(id ws.ID) ws.Expr {
	if id.Name != "M" || c.Padding == nil || len(id.List()) != 2 {
		return usual
	}
	pair := c.LabelsOf(id)
	if pair[0] == crf.Start {
		pair[0] = c.StartLabel
	}
	if pair[1] == crf.Stop {
		pair[1] = c.StopLabel
	}
	return ws.Expr{Op: ws.OpConst, Value: c.Sheet.Value(c.Step("M", id.Pos, pair[1], pair[0]))}
}

// transposedFeatures scores a → b with the transition features of b → a, and the state features of b as ever.
func (c *Chain) transposedFeatures(id ws.ID) ws.Expr {
	f := c.Features
	if id.Name != "W" || f == nil || c.Multiplies || id.Pos < 2 || id.Pos > c.N || len(id.List()) != 2 {
		return usual
	}
	pair := c.LabelsOf(id)
	var terms []ws.Expr
	for side, transition := range []bool{false, true} {
		for _, k := range f.Instance.Firing(id.Pos, pair[side], pair[1-side]) {
			if f.All[k].Transition == transition {
				terms = append(terms, f.Term(k))
			}
		}
	}
	return ws.Apply(ws.OpSum, terms...)
}

// zeroBased gives ψ or the best path with each label's place in the list, counted from 0.
func (c *Chain) zeroBased(id ws.ID) ws.Expr {
	if id.Name != "psi" && (id.Name != "path" || c.N > handPositions) {
		return usual
	}
	places := func(labels []string) (places []string) {
		for _, label := range labels {
			y, _ := c.findLabel(label)
			places = append(places, strconv.Itoa(y))
		}
		return places
	}
	switch value := c.Sheet.Value(id).(type) {
	case ws.Choice:
		return ws.Expr{Op: ws.OpConst, Value: ws.Choice{Tied: places(value.Tied)}}
	case ws.Path:
		return ws.Expr{Op: ws.OpConst, Value: ws.Path{Labels: places(value.Labels)}}
	}
	return usual
}

// greedy takes at each position the label whose cell of a family is largest.
func (c *Chain) greedy(name string) func(ws.ID) ws.Expr {
	largest := func(i int) ws.Expr {
		column := c.columnSum(name, i)
		column.Op = ws.OpArgmax
		return column
	}
	return func(id ws.ID) ws.Expr {
		switch {
		case id == ws.Named("path"):
			return ws.Over(ws.OpList, c.N, func(k int) ws.Expr { return largest(k + 1) })
		case id.Name == "path":
			return largest(id.Pos)
		case id.Name == "psi" && id.Pos > 1 && name == "delta":
			return largest(id.Pos - 1)
		}
		return usual
	}
}

func (c *Chain) stepByStep(id ws.ID) ws.Expr {
	if id != ws.Named("path") || c.N > handPositions {
		return usual
	}
	path, err := c.Numbers.Greedy()
	if err != nil {
		return usual
	}
	return ws.Expr{Op: ws.OpConst, Value: ws.Path{Labels: c.Names(path)}}
}
