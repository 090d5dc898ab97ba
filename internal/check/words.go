package check

import (
	"slices"
	"strings"

	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// CauseTitle says in a few words what a cause is.
func CauseTitle(cause ws.Cause) say.Text { return causeTitles[cause] }

var causeTitles = map[ws.Cause]say.Text{
	ws.Transposed:       {EN: "read a matrix as [to][from]", ZH: "把矩阵的行和列读反了"},
	ws.MissingFeature:   {EN: "left out a feature that fires", ZH: "漏掉了满足条件的特征"},
	ws.ExtraFeature:     {EN: "counted a feature that does not fire", ZH: "多算了不该算的特征"},
	ws.MissingTerm:      {EN: "left a term out of a sum", ZH: "求和时漏了一项"},
	ws.MissingFactor:    {EN: "left a factor out of a product", ZH: "乘积中漏了一个因子"},
	ws.WrongPosition:    {EN: "used a neighbouring position", ZH: "用了相邻位置的值"},
	ws.LogForExp:        {EN: "mixed up a score and its exp", ZH: "混淆了得分和它的指数"},
	ws.LogBase:          {EN: "used base 2 or 10, not e", ZH: "底数用了 2 或 10，而不是 e"},
	ws.SumForMax:        {EN: "summed where the maximum belongs", ZH: "该取最大值却求了和"},
	ws.MaxForSum:        {EN: "took the maximum where the sum belongs", ZH: "该求和却取了最大值"},
	ws.NotNormalised:    {EN: "did not divide by Z", ZH: "没有除以规范化因子"},
	ws.Rescaled:         {EN: "normalised α or β at each position, or a total by N", ZH: "对 α 或 β 逐位置做了规范化，或把总和除以了 N"},
	ws.BetaIncludesNode: {EN: "put a position's own score into its β", ZH: "把本位置的状态得分算进了 β"},
	ws.ZeroBased:        {EN: "counted labels from 0", ZH: "标记从 0 开始编号"},
	ws.Greedy:           {EN: "chose greedily instead of backtracking", ZH: "逐位置贪心选取，没有回溯"},
	ws.DecimalSlip:      {EN: "misplaced the decimal point", ZH: "小数点位置错了"},
	ws.Sign:             {EN: "has the opposite sign", ZH: "正负号反了"},
	ws.OtherPrinting:    {EN: "used another printing's figures", ZH: "用了另一印次的数据"},
}

// nearest returns the node of a slip that is closest to the answer.
func (g *graph) nearest(s *slip) *node {
	return &g.nodes[slices.MinFunc(s.nodes, func(a, b int) int { return g.nodes[a].depth - g.nodes[b].depth })]
}

// place says where a slip was made, as " in W₂(1,1)" and "在 W₂(1,1) 中". It is empty if that is the answer's own cell.
func (g *graph) place(s *slip) say.Text {
	first, sameCell, samePosition := g.nearest(s).owner, true, true
	for _, k := range s.nodes {
		owner := g.nodes[k].owner
		sameCell, samePosition = sameCell && owner == first, samePosition && owner.id.Pos == first.id.Pos
	}
	switch {
	case sameCell && first == g.target:
		return say.Text{}
	case sameCell:
		return say.T(" in {1}", "在 {1} 中", say.S(first.shown()))
	case samePosition && first.id.Pos != ws.NoPos:
		return say.T(" at position {1}", "在位置 {1} ", say.N(first.id.Pos))
	}
	return say.T(" at every step", "每一步都")
}

// spell writes a term with its cells' names.
func (t *term) spell() string {
	signs := map[ws.Op]string{ws.OpSum: " + ", ws.OpProduct: " × ", ws.OpQuotient: " / ", ws.OpDifference: " − "}
	calls := map[ws.Op]string{ws.OpLn: "ln ", ws.OpExp: "exp ", ws.OpNegate: "−"}
	x, isNumber := t.Value.(ws.Number)
	switch {
	case t.ref != nil:
		return t.ref.shown()
	case isNumber:
		return ws.Rounded(x.Wide, ws.DefaultDigits)
	case calls[t.Op] != "":
		return calls[t.Op] + t.args[0].spell()
	case signs[t.Op] == "" || len(t.args) > 4:
		return "…"
	}
	parts := make([]string, len(t.args))
	for k, arg := range t.args {
		parts[k] = arg.spell()
		if arg.Op == ws.OpSum && len(arg.args) > 1 && t.Op != ws.OpSum {
			parts[k] = "(" + parts[k] + ")"
		}
	}
	return strings.Join(parts, signs[t.Op])
}

// feature names a feature by its weight's cell: s3 (label 1 at 2, 3; weight 0.8).
func (g *graph) feature(weight *cell) say.Text {
	name := weight.shown()
	if args := weight.id.List(); len(args) == 1 {
		name = args[0]
	}
	return say.T("{1} ({2}; weight {3})", "{1}（{2}；权值 {3}）", say.S(name), g.s.sheet.About(weight.id), g.s.show(weight.truth()))
}

func (g *graph) sayMissingFeature(s *slip) say.Text {
	place := g.place(s)
	isElsewhere := func(k int) bool { return g.nodes[k].owner.id.Pos != g.target.id.Pos }
	if g.nearest(s).owner.id.Pos == g.target.id.Pos && !slices.ContainsFunc(s.nodes, isElsewhere) && len(s.nodes) > 1 {
		place = say.Text{}
	}
	return say.T("you left out {1}{2}", "你{2}漏掉了 {1}", g.feature(g.nearest(s).subject()), place)
}

func (g *graph) sayMissedFiring(s *slip) say.Text {
	n := g.nearest(s)
	return say.T("you missed that the feature fires at {1}{2}",
		"你{2}漏掉了特征在 {1} 处的取值", say.S(n.parent.Tag(slices.Index(n.parent.args, n.term))), g.place(s))
}

func (g *graph) sayExtraFeature(s *slip, extra miss) say.Text {
	text := say.T("you counted {1}{2}, where it does not fire", "你{2}多算了 {1}", g.feature(extra.weight), g.place(s))
	return say.Join(say.T(": ", "："), text, extra.why)
}

func (g *graph) sayNotNormalised(s *slip) say.Text {
	if n := g.nearest(s); n.under(ws.OpDifference) {
		return say.T("you left out the normaliser, {1}{2}", "你{2}漏掉了规范化项 {1}", say.S(n.spell()), g.place(s))
	}
	return say.T("you did not divide by {1}{2}", "你{2}没有除以 {1}", say.S(g.nearest(s).spell()), g.place(s))
}

func (g *graph) sayLeftOut(s *slip) say.Text {
	n := g.nearest(s)
	if len(s.nodes) > 1 {
		return say.T("you left out {1} and the others like it{2}", "你{2}漏掉了 {1} 及其同类的量", say.S(n.spell()), g.place(s))
	}
	what := say.S(n.spell())
	// The value of the model's own number is a help; that of a whole term may be the answer.
	if n.ref != nil && g.s.sheet.Input(n.ref.id) != nil {
		what = say.T("{1} = {2}", "{1} = {2}", what, g.s.show(n.ref.truth()))
	}
	switch {
	case n.under(ws.OpMax):
		return say.T("you overlooked the candidate {1}{2}", "你{2}漏看了候选项 {1}", what, g.place(s))
	case n.under(ws.OpProduct):
		return say.T("you left out the factor {1}{2}", "你{2}漏乘了 {1}", what, g.place(s))
	}
	return say.T("you left out the term {1}{2}", "你{2}漏掉了 {1} 这一项", what, g.place(s))
}

func (g *graph) sayMixedUp(s *slip, how move) say.Text {
	n := g.nearest(s)
	taken, wanted := say.S(n.ref.neighbour(how).shown()), say.S(n.ref.shown())
	text := say.T("you took {1} for {2}{3}", "你{3}把 {1} 当成了 {2}", taken, wanted, g.place(s))
	switch {
	case n.depth == 0:
		text = say.T("you gave {1}, not {2}", "你写的是 {1}，而不是 {2}", taken, wanted)
	case len(s.nodes) > 1:
		text = say.T("you took {1} for {2}, and so on", "你把 {1} 当成了 {2}，其余类推", taken, wanted)
	}
	switch how {
	case across:
		return say.T("{1}; a matrix's row is the earlier label", "{1}；矩阵的行才是前一个标记", text)
	case back:
		return say.T("{1}: one position too early", "{1}：早了一个位置", text)
	}
	return say.T("{1}: one position too late", "{1}：晚了一个位置", text)
}

func (g *graph) sayMaxForSum(s *slip) say.Text {
	if _, hasViterbi := g.s.sheet.NameOf(ws.BestSoFar); !hasViterbi {
		return say.T("you kept only the largest term{1}; here the terms are added", "你{1}只保留了最大的一项，这里要把各项相加", g.place(s))
	}
	return say.T("you kept only the largest term{1}, as Viterbi does; here the terms are added",
		"你{1}只保留了最大的一项，那是维特比算法的做法，这里要把各项相加", g.place(s))
}

func (g *graph) saySumForMax(s *slip) say.Text {
	return say.T("you added the candidates{1}, as the forward algorithm does; Viterbi keeps only the largest",
		"你{1}把各候选项加了起来，那是前向算法的做法，维特比算法只取最大的一项", g.place(s))
}

func (g *graph) sayLogForExp(s *slip, op ws.Op) say.Text {
	n := g.nearest(s)
	used := "exp " + n.spell()
	if own := n.ref.derivation(nil); own != nil && (own.Op == ws.OpExp || own.Op == ws.OpLn) && own.Op != op {
		used = own.args[0].spell()
	} else if op == ws.OpLn {
		used = "ln " + n.spell()
	}
	text := say.T("you used the score {1} where its exp, {2}, belongs",
		"你用了得分 {1}，而这里要用它的指数 {2}", say.S(used), say.S(n.spell()))
	if n.under(ws.OpLn) {
		text = say.T("you did not take the logarithm of {1}", "你没有对 {1} 取对数", say.S(n.spell()))
	} else if op == ws.OpExp {
		text = say.T("you used {1} where the score {2} belongs", "你用了 {1}，而这里要用得分 {2}", say.S(used), say.S(n.spell()))
	}
	if len(s.nodes) > 1 {
		return say.T("{1}, and so on", "{1}，其余类推", text)
	}
	return text
}

func (g *graph) sayAddedLogs(s *slip) say.Text {
	return say.T("you added the logarithms{1}; take exp of each, add, and then take ln",
		"你{1}直接把对数相加了，应先取指数，相加后再取对数", g.place(s))
}

func sayLogBase(base float64) say.Text {
	return say.T("you took log{1}; the logarithm here is the natural one, ln",
		"你取的是 log{1}，而这里的对数是自然对数 ln", say.S(say.Sub(int(base))))
}

func sayPowerBase(base float64) say.Text {
	return say.T("you raised {1} to the score; exp raises e", "你用了以 {1} 为底的幂，而 exp 以 e 为底", say.N(int(base)))
}
