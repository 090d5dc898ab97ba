package grid

import (
	"maps"
	"math"
	"slices"
	"sync"

	"crfx/crf/grid"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// method is a way to clean the picture. Its cells are name, name+"field", name+"wrong" and name+"changed".
type method struct {
	name   string
	sweeps []func() grid.Picture
	work   int // about how many multiplications a sweep takes
}

func (w *method) after(sweep int) grid.Picture { return w.sweeps[sweep]() }

func (m *model) addMethods() {
	tanh := func(field ws.Expr, _ float64) ws.Expr {
		up, down := ws.Apply(ws.OpExp, field), ws.Apply(ws.OpExp, ws.Apply(ws.OpNegate, field))
		return ws.Apply(ws.OpQuotient, ws.Apply(ws.OpDifference, up, down), ws.Apply(ws.OpSum, up, down))
	}
	sign := func(field ws.Expr, value float64) ws.Expr {
		e := ws.Apply(ws.OpSolved, field)
		e.Method, e.Value = "sign", ws.Float(value)
		return e
	}
	mean := say.T("the mean label, P(ink) − P(paper),", "标记均值 P(笔画) − P(空白)")
	m.icm = m.addMethod("icm", m.crf.ICM, m.neighbours, sign, say.T("the label, which is the sign of the field,", "标记（场的正负号）"))
	m.meanField = m.addMethod("mean", m.crf.MeanField, m.neighbours, tanh, mean)
	m.dense = m.addMethod("dense", func(y grid.Picture) grid.Picture { return m.crf.Dense(y, m.numbers["width"]) },
		func(_ string, sweep, i int) ws.Expr { return ws.Ref(m.at("blur", sweep, i), ws.Previous) }, tanh, mean)
	m.dense.work += len(m.x.Pixels) * (m.x.Rows + m.x.Cols) / 4 // the blur, in vector instructions
	m.addPixels(pixels{name: "blur", first: 1, value: m.blur, derive: m.everyone, about: func(sweep int, pixel say.Text) say.Text {
		return say.T("Σ kᵢⱼ yⱼ over all pixels but {1}, going into sweep {2}", "第 {2} 遍开始时，除 {1} 外所有像素的 Σ kᵢⱼ yⱼ", pixel, say.N(sweep))
	}})
	m.addCount("k", 1, 2*maxSide*maxSide, ws.Untyped{
		Derive: func(id ws.ID) ws.Expr {
			width := weight("width")
			return ws.Apply(ws.OpExp, ws.Apply(ws.OpQuotient, ws.Const(-float64(id.Pos)), ws.Apply(ws.OpProduct, ws.Const(2), width, width)))
		},
		About: func(id ws.ID) say.Text {
			return say.T("the Gaussian weight of an edge whose squared length is {1}", "长度的平方为 {1} 的边的高斯权重", say.N(id.Pos))
		},
	})
}

func (m *model) addMethod(name string, sweep func(grid.Picture) grid.Picture, around func(name string, sweep, i int) ws.Expr,
	update func(field ws.Expr, value float64) ws.Expr, what say.Text) *method {
	const perPixel = 20
	w := &method{name: name, work: perPixel * len(m.x.Pixels), sweeps: []func() grid.Picture{func() grid.Picture { return m.x }}}
	for before := range maxSweeps {
		w.sweeps = append(w.sweeps, sync.OnceValue(func() grid.Picture { return sweep(w.after(before)) }))
	}
	seen := func(i int) ws.Expr { return ws.Ref(m.at("x", ws.NoPos, i), ws.Emission) }
	m.addPixels(pixels{
		name: name, value: func(sweep, i int) float64 { return w.after(sweep).Pixels[i] },
		derive: func(sweep, i int) ws.Expr {
			if sweep == 0 {
				return seen(i)
			}
			return update(ws.Ref(m.at(name+"field", sweep, i), ws.Edge), w.after(sweep).Pixels[i])
		},
		about: func(sweep int, pixel say.Text) say.Text {
			return say.T("{1} of pixel {2} after sweep {3}", "第 {3} 遍之后像素 {2} 的{1}", what, pixel, say.N(sweep))
		},
	})
	m.addPixels(pixels{
		name: name + "field", first: 1,
		derive: func(sweep, i int) ws.Expr {
			return ws.Apply(ws.OpSum, times(weight("trust"), seen(i)), times(weight("smoothing"), around(name, sweep, i)))
		},
		about: func(sweep int, pixel say.Text) say.Text {
			return say.T("the field at {1} in sweep {2}: its pull towards ink", "第 {2} 遍中 {1} 处的场：越大越倾向于笔画", pixel, say.N(sweep))
		},
	})
	differences := func(suffix string, first int, other func(sweep int) grid.Picture, en, zh string) {
		count := func(id ws.ID) ws.Value { return ws.Float(float64(w.after(id.Pos).Differences(other(id.Pos)))) }
		m.addCount(name+suffix, first, maxSweeps, ws.Untyped{
			Value: count, About: func(id ws.ID) say.Text { return say.T(en, zh, say.N(id.Pos)) },
			Derive: func(id ws.ID) ws.Expr {
				var cells []ws.Expr
				after, reference := w.after(id.Pos), other(id.Pos)
				for i := range after.Pixels {
					if after.Inked(i) != reference.Inked(i) {
						cells = append(cells, ws.Ref(m.at(name, id.Pos, i), ws.NoRole))
					}
				}
				e := ws.Apply(ws.OpSolved, cells...)
				e.Method, e.Value = "count", count(id)
				return e
			},
		})
	}
	differences("changed", 1, func(sweep int) grid.Picture { return w.after(sweep - 1) }, "how many pixels sweep {1} turned over", "第 {1} 遍翻转的像素数")
	if m.noisy() {
		differences("wrong", 0, func(int) grid.Picture { return m.clean }, "how many pixels differ from the original after sweep {1}", "第 {1} 遍之后与原图不同的像素数")
	}
	return w
}

// neighbours sums the latest values of the pixels next to i: those before it have had their turn in this sweep.
func (m *model) neighbours(name string, sweep, i int) ws.Expr {
	near := m.x.Neighbours(nil, i)
	return ws.Over(ws.OpSum, len(near), func(k int) ws.Expr {
		if near[k] < i {
			return ws.Ref(m.at(name, sweep, near[k]), ws.Previous)
		}
		return ws.Ref(m.at(name, sweep-1, near[k]), ws.Following)
	})
}

// blur is Σ kᵢⱼ yⱼ over all the pixels but i, going into a sweep.
func (m *model) blur(sweep, i int) (sum float64) {
	for j, y := range m.dense.after(sweep - 1).Pixels {
		if j != i {
			sum += y * grid.Kernel(float64(m.squaredDistance(i, j)), m.numbers["width"])
		}
	}
	return sum
}

func (m *model) squaredDistance(i, j int) int {
	down, across := j/m.x.Cols-i/m.x.Cols, j%m.x.Cols-i%m.x.Cols
	return down*down + across*across
}

// everyone sums the old values of all other pixels, ring by ring, each ring times its Gaussian weight.
func (m *model) everyone(sweep, i int) ws.Expr {
	const unseen = 1e-18 // a weight that no printed digit could show
	rings, reach := map[int][]int{}, -2*math.Log(unseen)*m.numbers["width"]*m.numbers["width"]
	for j := range m.x.Pixels {
		if squared := m.squaredDistance(i, j); j != i && float64(squared) < reach {
			rings[squared] = append(rings[squared], j)
		}
	}
	distances := slices.Sorted(maps.Keys(rings))
	return ws.Over(ws.OpSum, len(distances), func(k int) ws.Expr {
		ring := rings[distances[k]]
		return times(ws.Ref(ws.At("k", distances[k]), ws.Edge), ws.Over(ws.OpSum, len(ring), func(k int) ws.Expr { return ws.Ref(m.at("dense", sweep-1, ring[k]), ws.Previous) }))
	})
}

// sweepOf returns the sweep that fills one of the method's cells, or none for any other cell.
func (w *method) sweepOf(id ws.ID) int {
	if id.Name != w.name && id.Name != w.name+"field" {
		return ws.NoPos
	}
	return id.Pos
}
