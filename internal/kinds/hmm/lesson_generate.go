package hmm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"crfx/crf"
	"crfx/crf/hmm"
	"crfx/internal/kinds/chain"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// longestGenerated is how far the lesson generates when the model's own observations are longer.
const longestGenerated = 100

// generation is a sequence drawn from the model, as cells: stateroll2 chooses state2, and symbolroll2 symbol2.
type generation struct {
	*HMM
	drawn hmm.Generated
}

// draw is one roll of the dice, and the row of probabilities that it chooses from.
type draw struct {
	roll, result ws.ID
	names        []string
	chances      []float64
	cell         func(k int) ws.ID
	role         ws.Role
	chosen       int // −1 if the row is all zeros
}

func (g generation) stateDraw(t int) draw {
	d := draw{roll: ws.At("stateroll", t), result: ws.At("state", t), names: g.Labels.All, chances: g.Params.Pi, cell: g.Pi, role: ws.Boundary}
	if t > 1 {
		from := g.drawn.States[t-2]
		d.chances, d.role = g.Params.Moves(from), ws.Edge
		d.names = slices.Concat(d.names, []string{"stop"})[:len(d.chances)]
		d.cell = func(j int) ws.ID {
			if j == g.M {
				return g.End(from)
			}
			return g.A(from, j)
		}
	}
	d.chosen = crf.Choose(d.chances, g.drawn.StateRolls[t-1])
	return d
}

func (g generation) symbolDraw(t int) draw {
	state := g.drawn.States[t-1]
	return draw{
		roll: ws.At("symbolroll", t), result: ws.At("symbol", t), names: g.Alphabet.All, chances: g.Params.B[state],
		cell: func(k int) ws.ID { return g.B(state, k) }, role: ws.Emission, chosen: g.drawn.O[t-1],
	}
}

func (d draw) value() ws.Value {
	if d.chosen < 0 {
		return ws.Choice{Tied: []string{"stop"}}
	}
	return ws.Choice{Tied: d.names[d.chosen : d.chosen+1]}
}

// addDraws adds the rolls and the results of one sort of draw.
func (g generation) addDraws(name string, noun say.Text, rolls []float64, at func(t int) draw) {
	resolve := func(name string) func(ws.Typed) (ws.ID, error) {
		return func(t ws.Typed) (ws.ID, error) { return ws.At(name, t.Pos), chain.CheckPosition(t, 1, len(rolls)) }
	}
	g.Sheet.Families[name+"roll"] = ws.Family{
		Resolve: resolve(name + "roll"),
		Value:   func(id ws.ID) ws.Value { return ws.Float(rolls[id.Pos-1]) },
		About: func(id ws.ID) say.Text {
			return say.T("the random number, fixed by the seed, that chooses the {1} at time {2}", "决定时刻 {2} {1}的随机数，由种子确定", noun, say.N(id.Pos))
		},
	}
	g.Sheet.Families[name] = ws.Family{
		Resolve: resolve(name),
		Derive: func(id ws.ID) ws.Expr {
			d := at(id.Pos)
			e := ws.Over(ws.OpDrawn, 1+len(d.chances), func(k int) ws.Expr {
				if k == 0 {
					return ws.Ref(d.roll, ws.Previous)
				}
				return ws.Ref(d.cell(k-1), d.role)
			})
			e.Value = d.value()
			return e
		},
		About: func(id ws.ID) say.Text {
			return say.T("the {1} generated at time {2}", "时刻 {2} 生成的{1}", noun, say.N(id.Pos))
		},
	}
}

// generateLesson draws a state and then its observation, time after time, which shows the model's two assumptions.
func (h *HMM) generateLesson() lesson.Lesson {
	g := generation{h, h.Params.Generate(min(h.N, longestGenerated), crf.NewDice(uint64(h.seed), math.MaxUint64))}
	h.AddInput("seed", h.seedCell)
	g.addDraws("state", say.T("state", "状态"), g.drawn.StateRolls, g.stateDraw)
	g.addDraws("symbol", say.T("observation", "观测"), g.drawn.SymbolRolls, g.symbolDraw)
	return lesson.Lesson{Name: "generate", Title: say.T("Generate", "生成"), Runs: []lesson.Run{
		{
			First: 1, Last: len(g.drawn.StateRolls) + len(g.drawn.SymbolRolls), Step: g.step,
			Locate: func(id ws.ID) int {
				if id.Name == "state" {
					return 2*id.Pos - 1
				}
				return 2 * id.Pos
			},
		},
		lesson.Once(g.summary),
	}}
}

// picture draws the sequence after the given number of draws.
func (g generation) picture(draws int) lesson.Trellis {
	upTo := func(name string, last int) func(t int) lesson.Entry {
		return func(t int) lesson.Entry {
			if t > last {
				return lesson.Entry{}
			}
			return lesson.Value(ws.At(name, t))
		}
	}
	t := (draws + 1) / 2
	return g.layers(len(g.drawn.StateRolls), t, t, upTo("state", t), upTo("symbol", draws/2))
}

// table lays a draw's probabilities end to end, and marks the stretch in which the roll fell.
func (d draw) table(noun say.Text, v lesson.View) lesson.Table {
	ends := floats.CumSum(make([]float64, len(d.chances)), d.chances)
	total := ends[len(ends)-1]
	return lesson.Table{
		Head: []say.Text{noun, say.T("probability", "概率"), say.T("its stretch of 0…1", "在 0…1 中的区间"), say.T("random number", "随机数")},
		Rows: len(d.names), Row: max(d.chosen, 0),
		At: func(k int) []lesson.Entry {
			row := []lesson.Entry{lesson.Label(d.names[k]), lesson.Value(d.cell(k)), lesson.Remark(say.T("none", "无")), lesson.Label(" ")}
			if d.chances[k] > 0 {
				from := 0.0
				if k > 0 {
					from = ends[k-1]
				}
				row[2] = lesson.Entry{Text: say.T("[{1}, {2})", "[{1}, {2})", v.Show(ws.Float(from/total)), v.Show(ws.Float(ends[k]/total)))}
			}
			if k == d.chosen {
				row[0].Tone, row[2].Tone, row[3] = lesson.Lit, lesson.Lit, lesson.Value(d.roll)
			}
			return row
		},
	}
}

const (
	markovRule      = "P(iₜ | iₜ₋₁, oₜ₋₁, …, i₁, o₁) = P(iₜ | iₜ₋₁)"
	independentRule = "P(oₜ | i₁, …, iₜ, o₁, …, oₜ₋₁) = P(oₜ | iₜ)"
)

func (g generation) step(k int, v lesson.View) lesson.Step {
	t := (k + 1) / 2
	d, noun, rule := g.stateDraw(t), say.T("state", "状态"), markovRule
	var says say.Text
	switch {
	case k%2 == 0:
		d, noun, rule = g.symbolDraw(t), say.T("observation", "观测"), independentRule
		says = say.T("State {1}'s row of B gives {2}. No other state or observation has a say: that is the assumption of independent observations.",
			"按 B 中状态 {1} 那一行抽到 {2}。其他状态和观测都不起作用，这就是观测独立性假设。", g.Name(g.drawn.States[t-1]), v.Val(d.result))
	case d.chosen < 0:
		says = say.T("Every probability here is 0, so the sequence can go no further.", "这里的概率全是 0，序列无法继续。")
	case t == 1:
		says = say.T("The model can make sequences of its own. Lay π end to end and pick a random number: {1} falls to state {2}.",
			"模型可以自己生成序列。把 π 的各个概率首尾相接，再取一个随机数：{1} 落在状态 {2} 的区间里。", v.Val(d.roll), v.Val(d.result))
	case d.chosen == g.M:
		says = say.T("After state {1} the random number falls to the end, so the sequence stops here.", "在状态 {1} 之后，随机数落在结束的区间里，序列到此为止。", g.Name(g.drawn.States[t-2]))
	default:
		says = say.T("State {1}'s row of A gives state {2}. Only the state before has a say, not earlier ones, nor the time: that is the Markov assumption.",
			"按 A 中状态 {1} 那一行抽到状态 {2}。它只依赖前一个状态，与更早的状态和时刻都无关，这就是齐次马尔可夫性假设。", g.Name(g.drawn.States[t-2]), v.Val(d.result))
	}
	return lesson.Step{
		Title: say.T("time {1} · {2}", "时刻 {1} · {2}", say.N(t), noun), Cells: ws.Listed(d.result), Knob: ws.Named("seed"), Says: says,
		Figures: []lesson.Figure{g.picture(k), d.table(noun, v)}, More: g.More(0, rule),
	}
}

func (g generation) summary(v lesson.View) lesson.Step {
	symbols := make([]string, len(g.drawn.O))
	for t, k := range g.drawn.O {
		symbols[t] = g.Alphabet.All[k]
	}
	return lesson.Step{
		Title: say.T("the two assumptions", "两个基本假设"), Knob: ws.Named("seed"), More: g.More(0),
		Figures: []lesson.Figure{g.picture(len(g.drawn.StateRolls) + len(symbols)), lesson.Rule{markovRule, independentRule}},
		Says: say.T("Seed {1} gave the observations {2}; another seed gives others. An onlooker sees only those. The lessons that follow take the file's own O = {3} and work backwards: how likely was it, and which states made it?",
			"种子 {1} 生成了观测序列 {2}，换一个种子就会得到别的序列。旁观者只能看到观测。后面几课从文件给出的 O = {3} 往回推：它出现的概率有多大？是哪些状态产生了它？",
			say.N(g.seed), v.Show(ws.Path{Labels: symbols}), v.Val(ws.Named("x"))),
	}
}
