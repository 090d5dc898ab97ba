package decoders

import (
	"slices"
	"strings"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// lesson pins a position, follows the effect on Z, the marginals and the best path, and hands over to the reader.
func (p *pins) lesson() lesson.Lesson {
	return lesson.Lesson{Name: "pins", Title: say.T("Pins", "固定标记"), Runs: []lesson.Run{
		lesson.Once(p.before).Quoted(),
		p.ifPossible(p.evidence).Filling("evidence"),
		p.ifPossible(p.marginals).Within(pinnedScope),
		p.ifPossible(p.bestPath).Within(pinnedScope),
		lesson.Once(p.yourOwn).After(p.pinned.Ready).Filling("pin"),
	}}
}

// ifPossible returns the run of a step that needs some path to obey the pins.
func (p *pins) ifPossible(build func(pinned, lesson.View) lesson.Step) lesson.Run {
	return lesson.Once(func(v lesson.View) lesson.Step {
		step := lesson.Step{Title: say.T("no path", "没有路径"), Figures: []lesson.Figure{p.trellis("", p.firstPin(), v)}}
		if under := p.pinned.Get(); under.Chain != nil {
			step = build(under, v)
		} else {
			step.Says = p.sayImpossible()
		}
		step.Knob = ws.At("pin", p.firstPin())
		return step
	}).After(p.pinned.Ready)
}

func (p *pins) firstPin() int { return append(p.positions(), 1)[0] }

// conditions writes the pins as y₂ = B, y₃ ∈ {I,O}.
func (p *pins) conditions() say.Text {
	var parts []string
	for _, i := range p.positions() {
		labels := p.allowed()[i]
		if part := p.Sheet.Shown(ws.At("y", i)); len(labels) == 1 {
			parts = append(parts, part+" = "+p.spell(labels))
		} else {
			parts = append(parts, part+" ∈ {"+p.spell(labels)+"}")
		}
	}
	const most = 4
	if len(parts) > most {
		parts = append(parts[:most-1], "…")
	}
	if parts == nil {
		return say.T("nothing", "（无）")
	}
	return say.S(strings.Join(parts, ", "))
}

// trellis shows the marginals and the best path in a scope. A click on a node adds it to its position's pin, or takes it out.
func (p *pins) trellis(scope string, at int, v lesson.View) lesson.Trellis {
	path := p.Viterbi().Path
	if scope != "" {
		path = p.pinned.Get().best.path
	}
	trellis := p.TrellisByName("P", 1, p.N, at, append(slices.Clone(p.allowed()[at]), path[at-1])[0])
	trellis.Path = func(i int) int { return path[i-1] }
	trellis.Node = func(i, y int) lesson.Entry {
		entry, labels := lesson.Entry{Cell: ws.At("pin", i), Text: v.Val(p.Node("P", i, y).In(scope))}, p.allowed()[i]
		toggled := slices.DeleteFunc(slices.Clone(labels), func(other int) bool { return other == y })
		if len(toggled) == len(labels) {
			toggled = append(toggled, y)
		} else {
			entry.Text = say.T("● {1}", "● {1}", entry.Text)
		}
		if entry.Choose = p.spell(toggled); scope != "" && !p.allows(i, y) {
			entry.Tone = lesson.Dropped
		}
		return entry
	}
	return trellis
}

func (p *pins) before(v lesson.View) lesson.Step {
	says := say.T("Now suppose we know that {1} (●). Pinning a position forbids its other labels.", "现在假设已知 {1}（●）。固定一个位置，就是禁止它取别的标记。", p.conditions())
	if len(p.allowed()) == 0 {
		says = say.T("Nothing is pinned. Pinning a position forbids its other labels.", "目前没有固定任何位置。固定一个位置，就是禁止它取别的标记。")
	}
	return lesson.Step{
		Title: say.T("before", "固定之前"), Knob: ws.At("pin", p.firstPin()),
		Figures: []lesson.Figure{p.trellis("", p.firstPin(), v)}, More: p.More(p.firstPin()),
		Says: say.Sentences(say.T("These are the marginals and the best path, knowing only x.", "这是只知道 x 时的边缘概率和最优路径。"), says),
	}
}

func (p *pins) evidence(_ pinned, v lesson.View) lesson.Step {
	cell := ws.Named("evidence")
	return lesson.Step{
		Title: say.T("the paths that are left", "剩下的路径"), Cells: ws.Listed(cell),
		Figures: []lesson.Figure{p.trellis(pinnedScope, p.firstPin(), v)}, More: p.More(p.firstPin()),
		Says: say.T("Forward and backward run again without the forbidden nodes. The paths that are left held {1} of the probability, and now share all of it. The trellis shows the new marginals.",
			"去掉被禁止的结点，重新做一遍前向和后向计算。剩下的路径原本只占 {1} 的概率，现在要分得全部。图中是新的边缘概率。", v.Val(cell)),
	}
}

func (p *pins) marginals(under pinned, v lesson.View) lesson.Step {
	i, first := max(under.movedAt, 1), under.movedLabel
	label := func(k int) int { return (first + k) % p.M }
	was := func(y int) ws.ID { return p.Node("P", i, y) }
	now := func(y int) ws.ID { return was(y).In(pinnedScope) }
	says := say.T("A pin is felt at other positions too, before it as well as after. The largest rise is that of label {1} at {2}, from {3} to {4}.",
		"固定一处，前后其他位置都会受影响。升得最多的是{2} 的标记 {1}，从 {3} 变为 {4}。", p.Name(first), p.Position(i), v.Val(was(first)), v.Val(now(first)))
	if under.movedAt == 0 {
		says = say.T("Every position is pinned, so only the labels that the pins allow share the probability.", "每个位置都被固定了，概率只在允许的标记之间分配。")
	} else if ws.Same(v.Sheet.Value(was(first)), v.Sheet.Value(now(first)), 1e-8) {
		says = say.T("No other position's marginals change: these pins tell nothing new about them.", "其他位置的边缘概率都没有变：这些固定条件没有带来关于它们的新信息。")
	}
	change := []lesson.Figure{lesson.Table{
		Head: []say.Text{v.Name(ws.At("y", i)), say.T("before", "之前"), {}, say.T("pinned", "固定后"), {}}, Rows: p.M, Row: label(v.Among(p.M)),
		At: func(y int) []lesson.Entry {
			return []lesson.Entry{lesson.Label(p.Label(y)), lesson.Value(was(y)), {Cell: was(y), Bar: 1}, lesson.Value(now(y)), {Cell: now(y), Bar: 1}}
		},
	}}
	return lesson.Step{
		Title: say.T("the marginals respond", "边缘概率的变化"), Cells: ws.Cells{N: p.M, At: func(k int) ws.ID { return now(label(k)) }}, Says: says,
		Figures: change, Asking: change, More: []lesson.Figure{p.trellis(pinnedScope, i, v)},
	}
}

func (p *pins) bestPath(under pinned, v lesson.View) lesson.Step {
	cell := ws.Named("path").In(pinnedScope)
	var says say.Text
	switch {
	case under.best.differs == 0:
		says = say.T("The best path obeyed the pins already, so it stays.", "最优路径本来就满足这些条件，所以不变。")
	case under.dragged == 0:
		says = say.T("Here it changes only where a pin makes it.", "这里它只在被固定的位置上有改动。")
	default:
		says = say.T("Here it also changes at {1} where no pin made it, so overwriting the pinned label would not have been enough.",
			"这里另有 {1}也跟着变了，可见只改写被固定的标记是不够的。", say.Count(under.dragged, "position", "positions", "个位置"))
	}
	names := []string{v.Name(ws.Named("path")).EN, v.Name(cell).EN}
	return lesson.Step{
		Title: say.T("the best path responds", "最优路径的变化"), Cells: ws.Listed(cell), Unasked: true,
		Figures: []lesson.Figure{Strip(p.Frame, under.best.notable(), names, p.Viterbi().Path, under.best.path)},
		More:    []lesson.Figure{p.trellis(pinnedScope, under.best.notable(), v)},
		Says:    say.Sentences(say.T("Viterbi runs again too, for the best path that obeys the pins.", "维特比算法也重做一遍，求满足固定条件的最优路径。"), says),
	}
}

func (p *pins) yourOwn(v lesson.View) lesson.Step {
	position := func(k int) int { return (p.firstPin()-1+k)%p.N + 1 }
	at := position(v.Among(p.N))
	step := lesson.Step{
		Title: say.T("pinned: {1}", "已固定：{1}", p.conditions()), Cells: ws.Cells{N: p.N, At: func(k int) ws.ID { return ws.At("pin", position(k)) }},
		More: p.More(at),
		Says: say.T("Try your own. ↑↓ chooses a position, + and - go through its labels, and e takes one label, several, or * for any. A click on a node adds it or takes it out.",
			"自己试试：用 ↑↓ 选位置，用 + 和 - 换标记；按 e 可以写一个或几个标记，* 表示不限。点击结点也能加入或取消。"),
	}
	scope := pinnedScope
	if p.pinned.Get().Chain == nil {
		scope, step.Says = "", p.sayImpossible()
	}
	step.Figures = []lesson.Figure{p.trellis(scope, at, v)}
	return step
}
