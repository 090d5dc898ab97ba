package graph

import (
	"crfx/crf/graph"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// assignmentIndex is the index of a family with a cell for each whole assignment: unnorm(0,1,1,0).
type assignmentIndex struct{ g *model }

func (ix assignmentIndex) Parse(t ws.Typed) (graph.Assignment, error) {
	g, all := ix.g, upTo(ix.g.m.Len())
	b, err := g.take(g.keyed(t, all))
	if err != nil || t.Pos != ws.NoPos || !b.onlyArgs() || len(b.args) != len(all) || !hasValues(b.args) {
		return nil, say.Fail("it takes a value for each of {1}, in that order", "它要依次给出 {1} 的取值", g.list(all))
	}
	return assigning(g.given, b.args), nil
}

func (ix assignmentIndex) Spell(y graph.Assignment) ws.ID {
	return ws.ID{Pos: ws.NoPos, Args: ws.JoinArgs(ix.g.labels(y)), Scope: ix.g.scope}
}

func (ix assignmentIndex) Key(id ws.ID) (y graph.Assignment, ok bool) {
	labels := id.List()
	if len(labels) != ix.g.m.Len() {
		return nil, false
	}
	for v, label := range labels {
		value, known := ix.g.values[v].Index(label)
		if !known {
			return nil, false
		}
		y = append(y, value)
	}
	return y, true
}

func (g *model) labels(y graph.Assignment) []string {
	labels := make([]string, len(y))
	for v, value := range y {
		labels[v] = g.values[v].All[value]
	}
	return labels
}

// event is the assignments that have some values. With none, it is all of them.
type event = []term

// eventIndex is the index of a family with a cell for each event: Z, Z(A=1,B=0).
type eventIndex struct{ g *model }

func (ix eventIndex) Parse(t ws.Typed) (event, error) {
	b, err := ix.g.take(t)
	if err != nil {
		return nil, err
	}
	if t.Pos != ws.NoPos || !b.onlyArgs() || !hasValues(b.args) {
		return nil, t.WrittenLike(ix.Spell(event{{0, 0}}))
	}
	return b.args, nil
}

func (ix eventIndex) Spell(e event) ws.ID { return ix.g.id(ws.NoPos, brackets{args: inOrder(e)}) }

func (ix eventIndex) Key(id ws.ID) (event, bool) {
	b, ok := ix.g.unspell(id.Args)
	return b.args, ok
}

// query asks how probable one event is, given another.
type query struct{ of, given event }

// queryIndex is the index of P(A=1,B=0|C=0), and of the vector P(A|C=0). It also reads P(0,1,1,0).
type queryIndex struct{ g *model }

func (ix queryIndex) Parse(t ws.Typed) (query, error) {
	q, err := ix.parseKeyed(t)
	if err != nil {
		return ix.parseKeyed(ix.g.keyed(t, upTo(ix.g.m.Len())))
	}
	return q, nil
}

func (ix queryIndex) parseKeyed(t ws.Typed) (query, error) {
	g := ix.g
	b, err := g.take(t)
	if err != nil {
		return query{}, err
	}
	isEventOrVector := len(b.args) == 1 || (len(b.args) > 1 && hasValues(b.args))
	if t.Pos != ws.NoPos || len(b.lead) > 0 || !isEventOrVector || !hasValues(b.given) {
		example := query{of: event{{0, 0}}}
		if g.m.Len() > 1 {
			example.given = event{{1, 0}}
		}
		return query{}, t.WrittenLike(ix.Spell(example))
	}
	if len(b.given) > 0 && g.impossible(b.given) {
		return query{}, say.Fail("the condition {1} has probability 0, so nothing can be conditioned on it",
			"条件 {1} 的概率为 0，不能以它为条件", g.said(inOrder(b.given)...))
	}
	return query{b.args, b.given}, nil
}

func (ix queryIndex) Spell(q query) ws.ID {
	return ix.g.id(ws.NoPos, brackets{args: inOrder(q.of), given: inOrder(q.given)})
}

func (ix queryIndex) Key(id ws.ID) (query, bool) {
	b, ok := ix.g.unspell(id.Args)
	return query{b.args, b.given}, ok && len(b.args) > 0
}

func (ix queryIndex) Entries(q query) (ws.Entries[query], bool) {
	return vectorOver(ix.g, q.of[0], func(t term) query { return query{event{t}, q.given} })
}
