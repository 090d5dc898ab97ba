package decoders

import (
	"maps"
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

// unpinned is what a position without a pin shows, and what takes a pin away.
const unpinned = "*"

// pins holds the labels that positions are held to, and the chain that results.
type pins struct {
	*chain.Chain
	// allowed gives each pinned position's labels. While the file sets none, it is one pin to show what they do.
	allowed func() map[int][]int
	pinned  *task.Value[pinned]

	pin      ws.Family[int]
	evidence ws.ID
}

func newPins(c *chain.Chain) *pins {
	p := &pins{Chain: c}
	p.pin = ws.Define(c.Sheet, "pin", ws.Positions{First: 1, Last: c.N}, ws.Def[int]{
		Value: func(i int) ws.Value { return ws.Phrase{Plain: p.spell(p.allowed()[i])} },
		About: func(i int) say.Text {
			return say.T("the labels that {1} is pinned to; * is any", "{1} 被固定为哪些标记；* 表示不限", p.Position(i))
		},
		Input: p.input,
	})
	c.Model.Inputs = c.Model.Inputs.Then(p.everyPin())
	p.allowed = sync.OnceValue(p.suggestion)
	if given := p.read(); given != nil {
		p.allowed = func() map[int][]int { return given }
	}
	p.pinned = task.NewValue(c.File.Work, 4*sweep(c), p.compute)
	c.Sheet.Scopes = append(c.Sheet.Scopes, p.openScope)
	p.defineEvidence()
	return p
}

func (p *pins) everyPin() ws.Cells { return p.pin.List(p.N, func(k int) int { return k + 1 }) }

// read returns the pins under "set", or nil if it has none.
func (p *pins) read() (given map[int][]int) {
	set := p.File.Get("set")
	if !set.IsMap() {
		return nil
	}
	for _, pair := range set.Pairs() {
		t, err := ws.Parse(pair.Key.Text())
		if err != nil || t.Pos < 1 || p.pin.At(t.Pos).String() != t.Text {
			continue
		}
		if given == nil {
			given = map[int][]int{}
		}
		switch node := p.File.Setting(t.Text); {
		case t.Pos > p.N: // no mistake, since the sentence may be changed to a longer one
			pair.Key.Notice("{1} is left out, since the last position is {2}",
				"{1} 不起作用，因为最后一个位置是 {2}", say.S(t.Text), say.N(p.N))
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
			if chance := p.Posterior.Node(i, y); y != best[i-1] && chance.Cmp(highest) > 0 && !chance.Ties(highest) {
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

// spell writes labels as they are typed into a pin.
func (p *pins) spell(labels []int) string {
	if len(labels) == 0 {
		return unpinned
	}
	return ws.JoinArgs(p.Names(labels))
}

// input changes the pin at position i. Nudging goes through the labels, and then to none.
func (p *pins) input(i int) *ws.Input {
	labels := p.allowed()[i]
	return &ws.Input{
		Text: p.spell(labels), Line: p.File.At("set", p.pin.At(i).String()).Line(), Passing: true, Write: p.write,
		Nudge: func(direction int) string {
			none, from := p.M, p.M
			if len(labels) > 0 {
				from = labels[0]
			}
			next := (from + direction + p.M + 1) % (p.M + 1)
			if next == none {
				return ""
			}
			return p.spell([]int{next})
		},
	}
}

// write returns a typed pin as a YAML list.
func (p *pins) write(typed string) (string, error) {
	if p.isUnpinned(typed) {
		return "[]", nil
	}
	chosen, err := modelfile.ParsePath(p.Labels, typed)
	names := p.Names(chosen)
	for k, name := range names {
		names[k] = modelfile.Scalar(name)
	}
	return "[" + strings.Join(names, ", ") + "]", err
}
