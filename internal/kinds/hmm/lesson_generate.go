package hmm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"crfx/crf"
	"crfx/crf/hmm"
	"crfx/internal/kinds/chain"
	"crfx/internal/kinds/decoders"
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

func (g generation) stateDraw(t int) decoders.Draw {
	d := decoders.Draw{Roll: ws.At("stateroll", t), Names: g.Labels.All, Chances: g.Params.Pi, Cell: g.Pi, Role: ws.Boundary}
	if t > 1 {
		from := g.drawn.States[t-2]
		d.Chances, d.Role = g.Params.Moves(from), ws.Edge
		d.Names = slices.Concat(d.Names, []string{"stop"})[:len(d.Chances)]
		d.Cell = func(j int) ws.ID {
			if j == g.M {
				return g.End(from)
			}
			return g.A(from, j)
		}
	}
	d.Chosen = crf.Choose(d.Chances, g.drawn.StateRolls[t-1])
	return d
}

func (g generation) symbolDraw(t int) decoders.Draw {
	state := g.drawn.States[t-1]
	return decoders.Draw{
		Roll: ws.At("symbolroll", t), Names: g.Alphabet.All, Chances: mat.Row(nil, state, g.Params.B),
		Cell: func(k int) ws.ID { return g.B(state, k) }, Role: ws.Emission, Chosen: g.drawn.O[t-1],
	}
}

// addDraws adds the rolls and the results of one sort of draw.
func (g generation) addDraws(name string, noun say.Text, rolls []float64, at func(t int) decoders.Draw) {
	resolve := func(name string) func(ws.Typed) (ws.ID, error) {
		return func(t ws.Typed) (ws.ID, error) { return ws.At(name, t.Pos), chain.CheckPosition(t, 1, len(rolls)) }
	}
	g.Sheet.Families[name+"roll"] = ws.Untyped{
		Resolve: resolve(name + "roll"),
		Value:   func(id ws.ID) ws.Value { return ws.Float(rolls[id.Pos-1]) },
		About: func(id ws.ID) say.Text {
			return say.T("the random number, fixed by the seed, that chooses the {1} at time {2}", "决定时刻 {2} {1}的随机数，由种子确定", noun, say.N(id.Pos))
		},
	}
	g.Sheet.Families[name] = ws.Untyped{
		Resolve: resolve(name),
		Derive:  func(id ws.ID) ws.Expr { return at(id.Pos).Derivation() },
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

const (
	markovRule      = "P(iₜ | iₜ₋₁, oₜ₋₁, …, i₁, o₁) = P(iₜ | iₜ₋₁)"
	independentRule = "P(oₜ | i₁, …, iₜ, o₁, …, oₜ₋₁) = P(oₜ | iₜ)"
)

func (g generation) step(k int, v lesson.View) lesson.Step {
	t := (k + 1) / 2
	d, result, noun, rule := g.stateDraw(t), ws.At("state", t), say.T("state", "状态"), markovRule
	var says say.Text
	switch {
	case k%2 == 0:
		d, result, noun, rule = g.symbolDraw(t), ws.At("symbol", t), say.T("observation", "观测"), independentRule
		says = say.T("State {1}'s row of B gives {2}. No other state or observation has a say: that is the assumption of independent observations.",
			"按 B 中状态 {1} 那一行抽到 {2}。其他状态和观测都不起作用，这就是观测独立性假设。", g.Name(g.drawn.States[t-1]), v.Val(result))
	case d.Chosen < 0:
		says = say.T("Every probability here is 0, so the sequence can go no further.", "这里的概率全是 0，序列无法继续。")
	case t == 1:
		says = say.T("The model can make sequences of its own. Lay π end to end and pick a random number: {1} falls to state {2}.",
			"模型可以自己生成序列。把 π 的各个概率首尾相接，再取一个随机数：{1} 落在状态 {2} 的区间里。", v.Val(d.Roll), v.Val(result))
	case d.Chosen == g.M:
		says = say.T("After state {1} the random number falls to the end, so the sequence stops here.", "在状态 {1} 之后，随机数落在结束的区间里，序列到此为止。", g.Name(g.drawn.States[t-2]))
	default:
		says = say.T("State {1}'s row of A gives state {2}. Only the state before has a say, not earlier ones, nor the time: that is the Markov assumption.",
			"按 A 中状态 {1} 那一行抽到状态 {2}。它只依赖前一个状态，与更早的状态和时刻都无关，这就是齐次马尔可夫性假设。", g.Name(g.drawn.States[t-2]), v.Val(result))
	}
	return lesson.Step{
		Title: say.T("time {1} · {2}", "时刻 {1} · {2}", say.N(t), noun), Cells: ws.Listed(result), Knob: ws.Named("seed"), Says: says,
		Figures: []lesson.Figure{g.picture(k), d.Table(noun, v)}, More: g.More(0, rule),
	}
}

func (g generation) summary(v lesson.View) lesson.Step {
	symbols := make([]string, len(g.drawn.O))
	for t, k := range g.drawn.O {
		symbols[t] = g.Alphabet.All[k]
	}
	return lesson.Step{
		Title: say.T("the two assumptions", "两个基本假设"), Knob: ws.Named("seed"), More: g.More(0),
		Figures: []lesson.Figure{g.picture(len(g.drawn.StateRolls) + len(symbols)), lesson.Table{Rows: 2, At: func(row int) []lesson.Entry {
			return [][]lesson.Entry{
				{lesson.Remark(say.T("Markov", "齐次马尔可夫性")), lesson.Label(markovRule)},
				{lesson.Remark(say.T("independent observations", "观测独立性")), lesson.Label(independentRule)},
			}[row]
		}}},
		Says: say.T("Seed {1} gave the observations {2}; another seed gives others. An onlooker sees only those. The lessons that follow take the file's own O = {3} and work backwards: how likely was it, and which states made it?",
			"种子 {1} 生成了观测序列 {2}，换一个种子就会得到别的序列。旁观者只能看到观测。后面几课从文件给出的 O = {3} 往回推：它出现的概率有多大？是哪些状态产生了它？",
			say.N(g.seed), v.Show(ws.Path{Labels: symbols}), v.Val(ws.Named("x"))),
	}
}
