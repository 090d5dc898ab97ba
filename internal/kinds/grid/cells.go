package grid

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"crfx/crf"
	"crfx/crf/grid"
	"crfx/internal/arith"
	"crfx/internal/kinds/chain"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// at returns a family's cell for a pixel, by row and column from 1: icm2(3,14).
func (s *spec) at(name string, sweep, i int) ws.ID {
	return ws.At(name, sweep, strconv.Itoa(i/s.x.Cols+1), strconv.Itoa(i%s.x.Cols+1))
}

func (s *spec) findPixel(words []string) (int, error) {
	if len(words) == 2 {
		row, _ := strconv.Atoi(arith.Fold(words[0]))
		col, _ := strconv.Atoi(arith.Fold(words[1]))
		if row >= 1 && row <= s.x.Rows && col >= 1 && col <= s.x.Cols {
			return (row-1)*s.x.Cols + col - 1, nil
		}
	}
	return 0, say.Fail("a pixel is a row from 1 to {1}, then a column from 1 to {2}", "像素要先写行（1 到 {1}），再写列（1 到 {2}）", say.N(s.x.Rows), say.N(s.x.Cols))
}

func (s *spec) parsePixel(typed string) (int, error) {
	words, _ := ws.Words(typed)
	return s.findPixel(words)
}

func (s *spec) pixelOf(id ws.ID) int {
	i, _ := s.findPixel(id.List())
	return i
}

// place names a pixel as (3,14).
func (s *spec) place(i int) say.Text { return say.S("(" + s.at("", 0, i).Args + ")") }

// pixels is a family with a cell for each pixel, at each sweep from first on, or at none if that is ws.NoPos.
type pixels struct {
	name   string
	first  int
	value  func(sweep, i int) float64 // if nil, the derivation is evaluated
	derive func(sweep, i int) ws.Expr
	about  func(sweep int, pixel say.Text) say.Text
}

func (m *model) addPixels(f pixels) {
	family := ws.Family{
		Resolve: func(t ws.Typed) (ws.ID, error) {
			i, err := m.findPixel(t.Values())
			if err != nil || f.first == ws.NoPos {
				return m.at(f.name, ws.NoPos, i), err
			}
			return m.at(f.name, t.Pos, i), chain.CheckPosition(t, f.first, maxSweeps)
		},
		About: func(id ws.ID) say.Text { return f.about(id.Pos, m.place(m.pixelOf(id))) },
	}
	if f.value != nil {
		family.Value = func(id ws.ID) ws.Value { return ws.Float(f.value(id.Pos, m.pixelOf(id))) }
	}
	if f.derive != nil {
		family.Derive = func(id ws.ID) ws.Expr { return f.derive(id.Pos, m.pixelOf(id)) }
	}
	m.sheet.Families[f.name] = family
}

// addCount adds a family with one cell at each position from first to last.
func (m *model) addCount(name string, first, last int, family ws.Family) {
	family.Resolve = func(t ws.Typed) (ws.ID, error) {
		if len(t.Args) > 0 {
			return ws.ID{}, say.Fail("it takes nothing in brackets", "它不带括号里的参数")
		}
		return ws.At(name, t.Pos), chain.CheckPosition(t, first, last)
	}
	m.sheet.Families[name] = family
}

func weight(key string) ws.Expr { return ws.Ref(ws.Named(key), ws.Feature) }

func (m *model) addInputs(times float64) {
	for _, s := range settings {
		value := m.numbers[s.key]
		family := ws.Family{
			Resolve: ws.Plainly(s.key),
			Value:   func(ws.ID) ws.Value { return ws.Float(value) },
			About:   func(ws.ID) say.Text { return s.about },
			Input:   func(ws.ID) *ws.Input { return m.file.NumberInput(crf.Float(value), s.notch, s.least, s.key) },
		}
		if s.key == "smoothing" && times != 1 {
			value *= times
			family.Derive = func(ws.ID) ws.Expr {
				return ws.Apply(ws.OpProduct, ws.Const(times), ws.Ref(ws.Named(s.key).In(ws.Outer), ws.Feature))
			}
		}
		m.sheet.Families[s.key] = family
	}
	typed := func(i int) string { return m.at("", 0, i).Args }
	m.sheet.Families["pixel"] = ws.Family{
		Resolve: ws.Plainly("pixel"),
		Value:   func(ws.ID) ws.Value { return ws.Phrase{Plain: typed(m.focus())} },
		About: func(ws.ID) say.Text {
			return say.T("the row and column of the pixel in view", "所查看像素的行和列")
		},
		Input: func(ws.ID) *ws.Input {
			return &ws.Input{
				Text: typed(m.focus()), Keys: []string{"set", "pixel"}, Line: m.file.At("set", "pixel").Line(), Passing: true,
				Nudge: func(direction int) string { return typed((m.focus() + direction + len(m.x.Pixels)) % len(m.x.Pixels)) },
				Write: func(text string) (string, error) {
					i, err := m.parsePixel(text)
					return "[" + typed(i) + "]", err
				},
			}
		},
	}
	m.addPixels(pixels{
		name: "x", first: ws.NoPos, value: func(_, i int) float64 { return m.x.Pixels[i] },
		about: func(_ int, pixel say.Text) say.Text {
			return say.T("what was seen at {1}: 1 for ink, -1 for paper", "在 {1} 观测到的值：1 为黑，-1 为白", pixel)
		},
	})
}

// focus returns the chosen pixel. By default it is one that most of its neighbours contradict, near the middle.
func (s *spec) focus() int {
	if s.pixel >= 0 {
		return s.pixel
	}
	best, most, near := 0, math.Inf(-1), []int(nil)
	for i, own := range s.x.Pixels {
		merit := -math.Hypot(float64(i/s.x.Cols-s.x.Rows/2), float64(i%s.x.Cols-s.x.Cols/2)) / (2 * maxSide)
		near = s.x.Neighbours(near[:0], i)
		for _, j := range near {
			merit -= own * s.x.Pixels[j]
		}
		if merit > most {
			best, most = i, merit
		}
	}
	return best
}

// addScores adds the score of the picture after each sweep of ICM, and its two parts.
func (m *model) addScores() {
	agreement := func(id ws.ID) (withX, withNeighbours float64) { return m.crf.Agreement(m.icm.after(id.Pos)) }
	label := func(sweep, i int) ws.Expr { return ws.Ref(m.at("icm", sweep, i), ws.Previous) }
	m.addCount("fit", 0, maxSweeps, ws.Family{
		Value: func(id ws.ID) ws.Value { withX, _ := agreement(id); return ws.Float(withX) },
		Derive: func(id ws.ID) ws.Expr {
			return ws.Over(ws.OpSum, len(m.x.Pixels), func(i int) ws.Expr { return times(ws.Ref(m.at("x", ws.NoPos, i), ws.Emission), label(id.Pos, i)) })
		},
		About: func(ws.ID) say.Text {
			return say.T("Σ xᵢyᵢ: the pixels that agree with what was seen, less those that do not", "Σ xᵢyᵢ：与观测一致的像素数减去不一致的像素数")
		},
	})
	m.addCount("agree", 0, maxSweeps, ws.Family{
		Value: func(id ws.ID) ws.Value { _, withNeighbours := agreement(id); return ws.Float(withNeighbours) },
		Derive: func(id ws.ID) ws.Expr {
			across := m.x.Rows * (m.x.Cols - 1)
			return ws.Over(ws.OpSum, across+(m.x.Rows-1)*m.x.Cols, func(edge int) ws.Expr {
				if edge < across {
					i := edge + edge/(m.x.Cols-1)
					return times(label(id.Pos, i), label(id.Pos, i+1))
				}
				return times(label(id.Pos, edge-across), label(id.Pos, edge-across+m.x.Cols))
			})
		},
		About: func(ws.ID) say.Text {
			return say.T("Σ yᵢyⱼ: the pairs of neighbours that agree, less those that do not", "Σ yᵢyⱼ：取值相同的相邻像素对数减去不同的对数")
		},
	})
	m.addCount("score", 0, maxSweeps, ws.Family{
		Derive: func(id ws.ID) ws.Expr {
			return ws.Apply(ws.OpSum, times(weight("trust"), ws.Ref(ws.At("fit", id.Pos), ws.Emission)), times(weight("smoothing"), ws.Ref(ws.At("agree", id.Pos), ws.Edge)))
		},
		About: func(id ws.ID) say.Text {
			return say.T("the score of the picture after {1} of ICM", "ICM 进行 {1}之后图片的得分", say.Count(id.Pos, "sweep", "sweeps", "遍"))
		},
	})
}

func times(a, b ws.Expr) ws.Expr { return ws.Apply(ws.OpProduct, a, b) }

// method is a way to clean the picture. Its cells are name, name+"field", name+"wrong" and name+"changed".
type method struct {
	name   string
	sweeps []func() grid.Picture
}

func (w *method) after(sweep int) grid.Picture { return w.sweeps[sweep]() }

func (m *model) addMethods() {
	tanh := func(field ws.Expr, _ float64) ws.Expr {
		up, down := ws.Apply(ws.OpExp, field), ws.Apply(ws.OpExp, ws.Apply(ws.OpNegate, field))
		return ws.Apply(ws.OpQuotient, ws.Apply(ws.OpDifference, up, down), ws.Apply(ws.OpSum, up, down))
	}
	sign := func(field ws.Expr, value float64) ws.Expr {
		e := ws.Apply(ws.OpSolved, field)
		e.Value = ws.Float(value)
		return e
	}
	mean := say.T("the mean label, P(ink) − P(paper),", "标记均值 P(黑) − P(白)")
	m.icm = m.addMethod("icm", m.crf.ICM, m.neighbours, sign, say.T("the label, which is the sign of the field,", "标记（场的正负号）"))
	m.meanField = m.addMethod("mean", m.crf.MeanField, m.neighbours, tanh, mean)
	m.dense = m.addMethod("dense", func(y grid.Picture) grid.Picture { return m.crf.Dense(y, m.numbers["width"]) },
		func(_ string, sweep, i int) ws.Expr { return ws.Ref(m.at("blur", sweep, i), ws.Previous) }, tanh, mean)
	m.addPixels(pixels{name: "blur", first: 1, derive: m.everyone, about: func(sweep int, pixel say.Text) say.Text {
		return say.T("Σ kᵢⱼ yⱼ over all pixels but {1}, going into sweep {2}", "第 {2} 遍开始时，除 {1} 外所有像素的 Σ kᵢⱼ yⱼ", pixel, say.N(sweep))
	}})
	m.addCount("k", 1, 2*maxSide*maxSide, ws.Family{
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
	w := &method{name: name, sweeps: []func() grid.Picture{func() grid.Picture { return m.x }}}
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
			return say.T("the field at {1} in sweep {2}: its pull towards ink", "第 {2} 遍中 {1} 处的场：把它拉向黑色的力量", pixel, say.N(sweep))
		},
	})
	differences := func(suffix string, first int, other func(sweep int) grid.Picture, en, zh string) {
		count := func(id ws.ID) ws.Value { return ws.Float(float64(w.after(id.Pos).Differences(other(id.Pos)))) }
		m.addCount(name+suffix, first, maxSweeps, ws.Family{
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
				e.Value = count(id)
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

// everyone sums the old values of all other pixels, ring by ring, each ring times its Gaussian weight.
func (m *model) everyone(sweep, i int) ws.Expr {
	const unseen = 1e-18 // a weight that no printed digit could show
	rings, reach := map[int][]int{}, -2*math.Log(unseen)*m.numbers["width"]*m.numbers["width"]
	for j := range m.x.Pixels {
		down, across := j/m.x.Cols-i/m.x.Cols, j%m.x.Cols-i%m.x.Cols
		if squared := down*down + across*across; j != i && float64(squared) < reach {
			rings[squared] = append(rings[squared], j)
		}
	}
	distances := slices.Sorted(maps.Keys(rings))
	return ws.Over(ws.OpSum, len(distances), func(k int) ws.Expr {
		ring := rings[distances[k]]
		return times(ws.Ref(ws.At("k", distances[k]), ws.Edge), ws.Over(ws.OpSum, len(ring), func(k int) ws.Expr { return ws.Ref(m.at("dense", sweep-1, ring[k]), ws.Previous) }))
	})
}
