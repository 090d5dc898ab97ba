package graph

import (
	"crfx/crf/graph"
	ws "crfx/internal/worksheet"
)

// This file has the indexes that families of several topics share. Each of the others is beside its families.

// variableIndex is the index of a family with a cell for each variable: blanket(A).
type variableIndex struct{ g *model }

func (ix variableIndex) Parse(t ws.Typed) (int, error) {
	b, err := ix.g.take(t)
	if err != nil {
		return 0, err
	}
	if t.Pos != ws.NoPos || !b.onlyArgs() || len(b.args) != 1 || !lacksValues(b.args) {
		return 0, t.WrittenLike(ix.Spell(0))
	}
	return b.args[0].v, nil
}

func (ix variableIndex) Spell(v int) ws.ID { return termIndex(ix).Spell(valueless(v)) }

func (ix variableIndex) Key(id ws.ID) (int, bool) {
	t, ok := termIndex(ix).Key(id)
	return t.v, ok
}

// termIndex is the index of a family with a cell for each value of each variable, phi(A=1), and a vector for each variable, phi(A).
type termIndex struct{ g *model }

func (ix termIndex) Parse(t ws.Typed) (term, error) {
	b, err := ix.g.take(t)
	if err != nil {
		return term{}, err
	}
	if t.Pos != ws.NoPos || !b.onlyArgs() || len(b.args) != 1 {
		return term{}, t.WrittenLike(ix.Spell(term{}))
	}
	return b.args[0], nil
}

func (ix termIndex) Spell(t term) ws.ID { return ix.g.id(ws.NoPos, brackets{args: []term{t}}) }

func (ix termIndex) Key(id ws.ID) (term, bool) {
	b, ok := ix.g.unspell(id.Args)
	if !ok || len(b.args) != 1 {
		return term{}, false
	}
	return b.args[0], true
}

func (ix termIndex) Entries(t term) (ws.Entries[term], bool) {
	return vectorOver(ix.g, t, func(t term) term { return t })
}

// vectorOver returns a key for each value of a term's variable, and whether the term stands for them all.
func vectorOver[K any](g *model, t term, key func(term) K) (ws.Entries[K], bool) {
	if t.value != graph.Free {
		return ws.Entries[K]{}, false
	}
	return ws.Entries[K]{Rows: 1, Cols: g.m.Size(t.v), At: func(_, value int) K { return key(term{t.v, value}) }}, true
}

// roundIndex is the index of a family with one cell for each round, sweep or draw: change3.
type roundIndex struct {
	ws.Positions
	g *model
}

func (g *model) rounds(first, last int) roundIndex {
	return roundIndex{ws.Positions{First: first, Last: last}, g}
}

func (ix roundIndex) Spell(round int) ws.ID { return ix.g.id(round, brackets{}) }

// timed is a term in a round, a sweep or a draw.
type timed struct {
	round int
	term
}

// timedIndex is termIndex for each of some rounds: bp3(A=1), bp3(A).
type timedIndex struct{ rounds roundIndex }

func (ix timedIndex) Parse(t ws.Typed) (timed, error) {
	b, err := ix.rounds.g.take(t)
	if err != nil {
		return timed{}, err
	}
	if t.Pos == ws.NoPos || !b.onlyArgs() || len(b.args) != 1 {
		return timed{}, t.WrittenLike(ix.Spell(timed{round: 1}))
	}
	return timed{t.Pos, b.args[0]}, t.CheckPosition(ix.rounds.First, ix.rounds.Last)
}

func (ix timedIndex) Spell(at timed) ws.ID {
	return ix.rounds.g.id(at.round, brackets{args: []term{at.term}})
}

func (ix timedIndex) Key(id ws.ID) (timed, bool) {
	t, ok := termIndex{ix.rounds.g}.Key(id)
	return timed{id.Pos, t}, ok
}

func (ix timedIndex) Entries(at timed) (ws.Entries[timed], bool) {
	return vectorOver(ix.rounds.g, at.term, func(t term) timed { return timed{at.round, t} })
}
