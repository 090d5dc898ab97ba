package check

import (
	"slices"

	ws "crfx/internal/worksheet"
)

// graph is a cell's derivation unfolded through the cells that the writer skipped, down to those
// that they wrote or to the model's inputs. Operands come before their users; the last node refers to the cell.
type graph struct {
	nodes []node
	// written lists the answers at which it stops.
	written []*answer
	// varied says whether the variant that it was unfolded in changed anything.
	varied bool

	s      *script
	target *cell
	stops  []int // the nodes that refer to answers

	// What is the same for every writer is worked out once, when it is first needed.
	variants   *[]*ws.Variant
	slips      *[]slip
	fromTruths *[]outcome

	// Scratch space for trying a slip.
	values  []ws.Value
	state   []nodeState
	args    []ws.Value
	touched []int
	steps   int
}

type node struct {
	*term
	owner  *cell // the cell in whose derivation it stands
	parent *term // the operation that it is an operand of, if any
	depth  int   // how many cells down from the answer
	args   []int
	users  []int
	answer *answer // for a reference to a cell that the writer gave
	prefer string  // the label to take if it ties for first
}

type nodeState uint8

const (
	stale nodeState = 1 << iota
	slipped
	dropped
)

func (g *graph) root() int { return len(g.nodes) - 1 }

// behind returns the node that computes what node k only refers to.
func (g *graph) behind(k int) *node {
	for g.nodes[k].Op == ws.OpRef && len(g.nodes[k].args) > 0 {
		k = g.nodes[k].args[0]
	}
	return &g.nodes[k]
}

// favour settles the ties along a path as the writer did.
func (g *graph) favour(a *answer) *graph {
	if labels, ok := a.written.(path); ok {
		if list := g.behind(g.root()); list.Op == ws.OpList && len(list.args) == len(labels) {
			for k, arg := range list.args {
				g.behind(arg).prefer = labels[k]
			}
		}
	}
	return g
}

// basis says which values a writer worked from.
type basis struct {
	// uses reports whether they went on from an answer as they wrote it, and not from the true value. It may be nil.
	uses func(*answer) bool
	// digits, if not 0, is the digits to which they read the answer's own operands off the screen.
	digits int
}

func (b basis) valueOf(c *cell, a *answer) ws.Value {
	if a != nil && b.uses != nil && b.uses(a) {
		return a.own()
	}
	return c.truth()
}

// evaluate computes every node, and returns the cell's value.
func (g *graph) evaluate(b basis) ws.Value {
	if g.values == nil {
		g.values, g.state = make([]ws.Value, len(g.nodes)), make([]nodeState, len(g.nodes))
	}
	for k := range g.nodes {
		g.values[k] = g.compute(&g.nodes[k], g.nodes[k].Op, b)
	}
	return g.values[g.root()]
}

func (g *graph) compute(n *node, op ws.Op, b basis) (v ws.Value) {
	g.args, g.steps = g.args[:0], g.steps+1+len(n.args)
	for _, arg := range n.args {
		if g.state[arg]&dropped == 0 {
			g.args = append(g.args, g.values[arg])
		}
	}
	switch {
	case op == ws.OpConst, op == ws.OpSolved, op == ws.OpDrawn, op == ws.OpGiven:
		v = n.Value
	case op == ws.OpRef && len(n.args) == 0:
		v = b.valueOf(n.ref, n.answer)
	case op == ws.OpDifference && g.state[n.args[0]]&dropped != 0 && len(g.args) == 1:
		v = apply(ws.OpNegate, g.args[0])
	case len(g.args) == 0 && (op == ws.OpDifference || op == ws.OpQuotient):
	case op == ws.OpRef, (op == ws.OpQuotient || op == ws.OpDifference) && len(g.args) == 1:
		v = g.args[0]
	case op == ws.OpPick:
		v = picked(g.args, n.Tag)
	default:
		changed := n.Expr
		changed.Op = op
		v = defined(changed.Combine(g.args...))
	}
	if choice, ok := v.(ws.Choice); ok && slices.Contains(choice.Tied, n.prefer) {
		return ws.Choice{Tied: []string{n.prefer}}
	}
	if x, ok := v.(ws.Number); ok && b.digits > 0 && op == ws.OpRef && n.depth == 1 {
		return asShown(x, b.digits)
	}
	return v
}

func picked(args []ws.Value, tag func(int) string) ws.Value {
	if choice, ok := args[0].(ws.Choice); ok {
		for k := 1; k < len(args); k++ {
			if tag(k) == choice.Tied[0] {
				return args[k]
			}
		}
	}
	return nil
}

func asShown(x ws.Number, digits int) ws.Value {
	if shown, ok := readStep(ws.Rounded(x.Wide, digits)); ok {
		return ws.Number{Wide: shown.Wide}
	}
	return x
}

// try returns the cell's value after a slip, recomputing only what depends on it. It follows an evaluate on the same basis.
func (g *graph) try(s *slip, b basis) ws.Value {
	var saved [32]ws.Value
	before := saved[:0]
	g.touched = g.touched[:0]
	for _, k := range s.nodes {
		g.state[k] = stale | slipped
	}
	for k := slices.Min(s.nodes); k < len(g.nodes); k++ {
		if g.state[k] == 0 {
			continue
		}
		n := &g.nodes[k]
		g.touched, before = append(g.touched, k), append(before, g.values[k])
		switch {
		case g.state[k]&slipped == 0:
			g.values[k] = g.compute(n, n.Op, b)
		case s.change != nil:
			g.values[k] = defined(s.change(n, g.compute(n, n.Op, b), b))
		case s.op != 0:
			g.values[k] = g.compute(n, s.op, b)
		default:
			g.state[k] |= dropped
		}
		for _, user := range n.users {
			g.state[user] |= stale
		}
	}
	result := g.values[g.root()]
	for at, k := range g.touched {
		g.values[k], g.state[k] = before[at], 0
	}
	return result
}

// nodesOf returns the references to an answer.
func (g *graph) nodesOf(a *answer) (nodes []int) {
	for k := range g.nodes {
		if g.nodes[k].answer == a {
			nodes = append(nodes, k)
		}
	}
	return nodes
}
