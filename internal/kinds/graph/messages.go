package graph

import (
	"cmp"
	"slices"
	"strings"

	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// message is what a port carries for one value of its receiver, or with graph.Free for all. An exact one has the round ws.NoPos.
type message struct{ round, port, value int }

// ends returns the variables that a port's messages come from, and the one that they go to.
func (g *model) ends(port int) (from []int, to int) {
	return g.net().From(port), g.net().Ports[port].To
}

func (g *model) senders(m message) []term { return terms(sorted(g.net().From(m.port)), nil) }
func (g *model) receiver(m message) term  { return term{g.net().Ports[m.port].To, m.value} }

// messageIndex is the index of a family of messages, which names the receiver last: m(A,B=1), m(A->B), raw3(A,B=1).
type messageIndex struct {
	g      *model
	rounds *ws.Positions // nil for the exact messages, which only a tree has
	alias  string        // what users call the family, if not by its name
}

func (ix messageIndex) Parse(t ws.Typed) (message, error) {
	g, example := ix.g, message{round: 1, port: 1}
	if ix.rounds == nil {
		example.round = ws.NoPos
		if _, err := g.scheduled(); err != nil {
			return message{}, g.explain(err)
		}
	}
	b, err := g.take(g.withoutArrow(t))
	if err != nil {
		return message{}, err
	}
	m, ok := ix.find(t.Pos, b)
	switch {
	case len(g.net().Ports) == 0:
		return m, say.Fail("no factor joins two variables, so there are no messages", "没有连接两个变量的因子，所以没有消息")
	case !ok:
		return m, say.Fail("a message names the variables of a factor, its receiver last, as in {1}",
			"消息要列出某个因子的各变量，接收者在最后，如 {1}", say.S(cmp.Or(ix.alias, t.Name)+ix.Spell(example).In("").String()))
	case ix.rounds != nil:
		return m, t.CheckPosition(ix.rounds.First, ix.rounds.Last)
	}
	return m, nil
}

func (ix messageIndex) find(pos int, b brackets) (message, bool) {
	last := len(b.args) - 1
	if last < 1 || !b.onlyArgs() || !lacksValues(b.args[:last]) || (pos == ws.NoPos) != (ix.rounds == nil) {
		return message{}, false
	}
	port := ix.g.net().Port(variablesOf(b.args[:last]), b.args[last].v)
	return message{pos, port, b.args[last].value}, port >= 0
}

func (ix messageIndex) Spell(m message) ws.ID {
	return ix.g.id(m.round, brackets{args: append(ix.g.senders(m), ix.g.receiver(m))})
}

func (ix messageIndex) Key(id ws.ID) (message, bool) {
	b, _ := ix.g.unspell(id.Args)
	return ix.find(id.Pos, b)
}

func (ix messageIndex) Entries(m message) (ws.Entries[message], bool) {
	return vectorOver(ix.g, ix.g.receiver(m), func(t term) message { return message{m.round, m.port, t.value} })
}

// withArrow returns the Shown of a family of messages: m₃(A→B=1).
func (g *model) withArrow(stem string) func(message) string {
	return func(m message) string {
		from, to, arrow := g.spell(g.senders(m)), g.spell([]term{g.receiver(m)}), "→"
		// Beside a quoted name, or one with an arrow of its own, the arrow's ASCII form could not be read back.
		if strings.ContainsAny(from+to, `">`) {
			arrow = ","
		}
		return ws.ID{Pos: m.round, Args: from + arrow + to}.Spelled(stem)
	}
}

// channel is a family of messages, at one round if it has rounds.
type channel struct {
	family ws.Family[message]
	round  int
}

func (ch channel) at(port, value int) ws.ID { return ch.family.At(message{ch.round, port, value}) }

// vector returns the cell of a port's message for all values.
func (ch channel) vector(port int) ws.ID { return ch.at(port, graph.Free) }

// singles returns the factors over v alone.
func (g *model) singles(v int) []int {
	return slices.DeleteFunc(slices.Clone(g.m.Touching(v)), func(k int) bool { return len(g.factors[k].Over) > 1 })
}

// weighsAlone reports whether φ can be other than 1 for a variable.
func (g *model) weighsAlone(v int) bool { return len(g.singles(v)) > 0 || g.given[v] != graph.Free }

// noLink, as the link to skip, skips none.
const noLink = -1

// heard lists φ(t), unless it is 1 for every value, and the messages into t's variable from every link but one.
func (g *model) heard(ch channel, t term, skipped int) (operands []ws.Expr) {
	if g.weighsAlone(t.v) {
		operands = append(operands, g.cells.phi.Ref(t, ws.Emission))
	}
	for _, port := range g.net().Into(t.v) {
		if g.net().Ports[port].Link != skipped {
			operands = append(operands, ws.Ref(ch.at(port, t.value), ws.Previous))
		}
	}
	return operands
}

// through is a link's weight at y times what some of its variables have heard from elsewhere.
func (g *model) through(ch channel, link int, row []term, y graph.Assignment) ws.Expr {
	var operands []ws.Expr
	for _, t := range row {
		operands = append(operands, g.heard(ch, t, link)...)
	}
	if len(operands) > 2 { // as one operand, so that a formula folds these before the link's own weight
		operands = []ws.Expr{times(operands...)}
	}
	return times(append(operands, g.weigh(g.net().Links[link].Parts, y)...)...)
}

// deriveMessage is m(i→j)(yⱼ) = Σ_yᵢ φ(yᵢ) Π m(k→i)(yᵢ) ψ(yᵢ,yⱼ), with the incoming messages from a channel.
func (g *model) deriveMessage(op ws.Op, incoming channel, m message) ws.Expr {
	return g.overRows(op, g.net().From(m.port), func(row []term) ws.Expr {
		return g.through(incoming, g.net().Ports[m.port].Link, row, assigning(g.given, row, []term{g.receiver(m)}))
	})
}
