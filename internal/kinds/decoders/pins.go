package decoders

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"crfx/crf"
	"crfx/internal/kinds/chain"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/task"
	ws "crfx/internal/worksheet"
)

// pinnedScope is where the cells of the chain under the pins are: path@pinned.
const pinnedScope = "pinned"

// unpinned is what a position without a pin shows, and what takes a pin away.
const unpinned = "*"

// pins holds the labels that positions are held to, and the chain that results.
type pins struct {
	*chain.Chain
	// allowed gives each pinned position's labels. While the file sets none, it is one pin to show what they do.
	allowed func() map[int][]int
	pinned  *task.Value[pinned]
}

// pinned is the chain under the pins, or the position at which its last path dies.
type pinned struct {
	*chain.Chain
	dies int
	// movedAt and movedLabel are the node, at a position without a pin, whose marginal rises most; position 0 if all are pinned.
	movedAt, movedLabel int
	best                outcome
	// dragged counts the positions at which the best path changes though no pin makes it.
	dragged int
}

func newPins(c *chain.Chain) *pins {
	p := &pins{Chain: c}
	given := p.read()
	p.allowed = sync.OnceValue(func() map[int][]int {
		if given == nil {
			return p.suggestion()
		}
		return given
	})
	p.pinned = task.NewValue(c.File.Work, 4*sweep(c), p.compute)
	c.Sheet.Scopes = append(c.Sheet.Scopes, func(scope string) (*ws.Sheet, error) {
		if scope != pinnedScope {
			return nil, nil
		}
		if under := p.pinned.Get(); under.Chain != nil {
			return under.Sheet, nil
		}
		return nil, &say.Error{Text: p.sayImpossible()}
	})
	p.addCells()
	return p
}

// read returns the pins under "set", or nil if it has none.
func (p *pins) read() (given map[int][]int) {
	set := p.File.Get("set")
	if !set.IsMap() {
		return nil
	}
	for _, pair := range set.Pairs() {
		t, err := ws.Parse(pair.Key.Text())
		if err != nil || t.Pos < 1 || ws.At("pin", t.Pos).String() != t.Text {
			continue
		}
		if given == nil {
			given = map[int][]int{}
		}
		switch node := p.File.Setting(t.Text); {
		case t.Pos > p.N: // another sentence may be long enough
			pair.Key.Notice("{1} is left out, since the last position is {2}", "{1} 不起作用，因为最后一个位置是 {2}", say.S(t.Text), say.N(p.N))
		case node.IsList() || !p.isUnpinned(node.Text()):
			if labels := node.Path(p.Labels); len(labels) > 0 {
				given[t.Pos] = slices.Compact(slices.Sorted(slices.Values(labels)))
			}
		}
	}
	return given
}

func (p *pins) isUnpinned(typed string) bool {
	_, isLabel := p.Labels.Index(typed)
	return !isLabel && slices.Contains([]string{"", unpinned, "any", "none"}, strings.ToLower(typed))
}

// suggestion pins the likeliest node near the start that the best path avoids.
func (p *pins) suggestion() map[int][]int {
	best := p.Viterbi().Path
	at, label, highest := 1, best[0], crf.Wide{}
	for i := 1; i <= min(p.N, walked); i++ {
		for y := range p.M {
			if chance := p.Posterior.Node(i, y); y != best[i-1] && chance.Cmp(highest) > 0 && !chance.Near(highest, crf.TieTolerance) {
				at, label, highest = i, y, chance
			}
		}
	}
	return map[int][]int{at: {label}}
}

func (p *pins) allows(i, y int) bool {
	labels, isPinned := p.allowed()[i]
	return !isPinned || slices.Contains(labels, y)
}

func (p *pins) positions() []int { return slices.Sorted(maps.Keys(p.allowed())) }

func (p *pins) compute() (under pinned) {
	spec := chain.Spec{
		Multiplies: p.Multiplies,
		Origin: func(i, a, b int) ws.Expr {
			switch {
			case p.allows(i, b):
				return ws.Ref(step(p.Chain, i, a, b).Ref.In(ws.Outer), ws.Edge)
			case p.Multiplies:
				return ws.Const(0)
			}
			return ws.Const(math.Inf(-1))
		},
	}
	spec.Numbers, _ = p.Numbers.Pin(p.allowed()) // read has checked the positions and labels
	if _, err := spec.Numbers.Viterbi(); err != nil {
		dead, _ := errors.AsType[*crf.DeadEndError](err)
		return pinned{dies: dead.Position}
	}
	under.Chain, _ = chain.New(p.File, p.Frame, spec) // some path is possible
	under.Sheet.Condition = say.T("given {1}", "已知 {1}", p.conditions())
	under.best = judge(p.Chain, under.Viterbi().Path)
	for k, y := range p.Viterbi().Path {
		if y != under.best.path[k] && p.allows(k+1, y) {
			under.dragged++
		}
	}
	before, after, largest := p.Posterior.Marginals(), under.Posterior.Marginals(), -1.0
	for i := 1; i <= p.N; i++ {
		_, isPinned := p.allowed()[i]
		for y := 0; y < p.M && !isPinned; y++ {
			if rise := after.At(i-1, y) - before.At(i-1, y); rise > largest+crf.TieTolerance {
				under.movedAt, under.movedLabel, largest = i, y, rise
			}
		}
	}
	return under
}

func (p *pins) sayImpossible() say.Text {
	return say.T("No path obeys the pins: the last one dies at {1}. Change a pin, or set it to * to take it away.",
		"没有路径能满足这些固定条件：最后一条路径止于{1}。请换一个标记，或改成 * 取消固定。", p.Position(min(p.pinned.Get().dies, p.N)))
}

// spell writes labels as they are typed into a pin.
func (p *pins) spell(labels []int) string {
	if len(labels) == 0 {
		return unpinned
	}
	return ws.JoinArgs(p.Names(labels))
}

func (p *pins) addCells() {
	p.Sheet.Families["pin"] = ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) { return ws.At("pin", t.Pos), chain.CheckPosition(t, 1, p.N) },
		Value:   func(id ws.ID) ws.Value { return ws.Phrase{Plain: p.spell(p.allowed()[id.Pos])} },
		About: func(id ws.ID) say.Text {
			return say.T("the labels that {1} is pinned to; * is any", "{1} 被固定为哪些标记；* 表示不限", p.Position(id.Pos))
		},
		Input: p.input,
	}
	p.Model.Inputs = p.Model.Inputs.Then(ws.Cells{N: p.N, At: func(k int) ws.ID { return ws.At("pin", k+1) }})
	p.Sheet.Families["evidence"] = ws.Untyped{
		Resolve: ws.Plainly("evidence"),
		Derive: func(ws.ID) ws.Expr {
			obeying := ws.Ref(ws.Named("Z").In(pinnedScope), ws.Edge)
			if p.pinned.Get().Chain == nil {
				obeying = ws.Const(0)
			}
			return ws.Apply(ws.OpQuotient, obeying, ws.Ref(ws.Named("Z"), ws.Normaliser))
		},
		About: func(ws.ID) say.Text {
			return say.T("the probability that a path obeys the pins, {1}", "路径满足固定条件 {1} 的概率", p.conditions())
		},
	}
}

// input changes a pin. Nudging goes through the labels, and then to none.
func (p *pins) input(id ws.ID) *ws.Input {
	labels := p.allowed()[id.Pos]
	return &ws.Input{
		Text: p.spell(labels), Line: p.File.At("set", id.String()).Line(), Passing: true,
		Write: func(typed string) (string, error) {
			if p.isUnpinned(typed) {
				return "[]", nil
			}
			chosen, err := modelfile.ParsePath(p.Labels, typed)
			names := p.Names(chosen)
			for k, name := range names {
				names[k] = modelfile.Scalar(name)
			}
			return "[" + strings.Join(names, ", ") + "]", err
		},
		Nudge: func(direction int) string {
			at := p.M
			if len(labels) > 0 {
				at = labels[0]
			}
			if at = (at + direction + p.M + 1) % (p.M + 1); at == p.M {
				return ""
			}
			return p.spell([]int{at})
		},
	}
}
