package semicrf

import (
	"slices"

	"crfx/crf/semicrf"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// resolveSegment returns the cell that a name with a segment means. It may name that many labels, or none for all of them.
func (m *model) resolveSegment(name string, t ws.Typed, counts ...int) (ws.ID, error) {
	s := semicrf.Segment{First: t.Pos, Last: max(t.End, t.Pos)}
	stop := t.Pos == m.N+1 && t.End == 0 && name != "P"
	if !stop && (s.First < 1 || s.Last > m.N || (t.End != 0 && t.End < t.Pos) || s.Size() > m.lattice.Longest()) {
		return ws.ID{}, say.Fail("a segment is written first..last, lies within positions 1 to {1}, and is at most {2} long",
			"片段写作 起点..终点，必须在位置 1 到 {1} 之内，长度不超过 {2}", say.N(m.N), say.N(m.lattice.Longest()))
	}
	id := ws.ID{Name: name, Pos: s.First, End: s.Last}
	if stop {
		id.End = 0
	}
	if len(t.Args) == 0 {
		return id, nil
	}
	// Before position 1 there is only start, and after the last only stop.
	wanted := [][]string{m.Labels.All, m.Labels.All}
	if s.First == 1 {
		wanted[0] = []string{"start"}
	}
	if stop {
		wanted[1] = []string{"stop"}
	}
	if !slices.Contains(counts, len(t.Args)) {
		id.Args = ws.JoinArgs([]string{wanted[0][0], wanted[1][0]}[2-counts[0]:])
		return ws.ID{}, say.Fail("it is written like {1}", "它的写法形如 {1}", say.S(id.String()))
	}
	labels := t.Values()
	for k, choices := range wanted[2-len(labels):] {
		y, err := ws.NewNames(say.T("label here", "可用于此处的标记"), choices).Find(labels[k])
		if err != nil {
			return ws.ID{}, err
		}
		labels[k] = choices[y]
	}
	id.Args = ws.JoinArgs(labels)
	return id, nil
}

// stepFamily is W or M: a cell for each segment and the label before it, and a matrix for each stretch of positions.
func (m *model) stepFamily(name string, what say.Text, value func(a int, s semicrf.Segment) ws.Value, derive func(a int, s semicrf.Segment) ws.Expr) ws.Untyped {
	grid := func(id ws.ID) ws.Grid {
		if id.Pos > m.N {
			return ws.Grid{Rows: m.M, Cols: 1, Cell: func(a, _ int) ws.ID { return m.on(name, m.lattice.Stop(), a) }}
		}
		rows := m.before(id.Pos)
		return ws.Grid{Rows: len(rows), Cols: m.M, Cell: func(a, b int) ws.ID {
			return m.on(name, semicrf.Segment{First: id.Pos, Last: id.End, Label: b}, rows[a])
		}}
	}
	return ws.Untyped{
		Resolve: func(t ws.Typed) (ws.ID, error) { return m.resolveSegment(name, t, 2) },
		Value: func(id ws.ID) ws.Value {
			if id.Args == "" {
				return grid(id)
			}
			s, a := m.segmentOf(id)
			return value(a, s)
		},
		Derive: func(id ws.ID) ws.Expr {
			if id.Args == "" {
				return ws.GridExpr(grid(id))
			}
			s, a := m.segmentOf(id)
			return derive(a, s)
		},
		About: func(id ws.ID) say.Text {
			switch {
			case id.Pos > m.N:
				return say.T("the {1} of stopping", "结束时的{1}", what)
			case id.Args == "":
				return say.T("the {1} of the segment {2}, by the label before it and its own", "片段{2}的{1}，按前一个标记和它自己的标记排列", what, m.stretch(id.Pos, id.End))
			}
			s, a := m.segmentOf(id)
			return say.T("the {1} of the segment {2} with label {3}, after {4}", "片段{2}标为 {3}、前接 {4} 时的{1}", what, m.stretch(s.First, s.Last), m.Name(s.Label), m.Name(a))
		},
	}
}

func (m *model) addSteps() {
	scores := m.stepFamily("W", say.T("score", "得分"),
		func(a int, s semicrf.Segment) ws.Value { return number(m.lattice.PreciseW(a, s)) },
		func(a int, s semicrf.Segment) ws.Expr {
			firing := m.lattice.Firing(a, s)
			return ws.Over(ws.OpSum, len(firing), func(k int) ws.Expr { return m.features.Term(firing[k]) })
		})
	scores.Misses = m.misses
	m.Sheet.Families["W"] = scores
	m.Sheet.Families["M"] = m.stepFamily("M", say.T("weight", "权重"),
		func(a int, s semicrf.Segment) ws.Value { return number(m.lattice.M(a, s)) },
		func(a int, s semicrf.Segment) ws.Expr { return ws.Apply(ws.OpExp, ws.Ref(m.on("W", s, a), ws.Edge)) })
}

// misses lists the features that nearly fire on a step.
func (m *model) misses(id ws.ID) (misses []ws.Miss) {
	const most = 40
	if id.Args == "" {
		return nil
	}
	s, a := m.segmentOf(id)
	for k := 0; k < len(m.features.All) && len(misses) < most; k++ {
		switch accepts, here := m.features.All[k].Accepts(a, s.Label), m.lattice.Allows(k, s.First, s.Last); {
		case accepts && !here:
			misses = append(misses, ws.Miss{Term: m.features.Term(k), Why: say.T("the right labels, another segment", "标记相符，片段不符")})
		case here && !accepts:
			misses = append(misses, ws.Miss{Term: m.features.Term(k), Why: say.T("the right segment, other labels", "片段相符，标记不符")})
		}
	}
	return misses
}
