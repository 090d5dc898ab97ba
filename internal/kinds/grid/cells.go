package grid

import (
	"math"
	"strconv"

	"crfx/crf"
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
	family := ws.Untyped{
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
func (m *model) addCount(name string, first, last int, family ws.Untyped) {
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
		family := ws.Untyped{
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
	m.sheet.Families["pixel"] = ws.Untyped{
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
			return say.T("what was seen at {1}: 1 for ink, -1 for paper", "在 {1} 观测到的值：1 为笔画，-1 为空白", pixel)
		},
	})
}

// findFocus returns the chosen pixel. By default it is one that most of its neighbours contradict, near the middle.
func (s *spec) findFocus() int {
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
	m.addCount("fit", 0, maxSweeps, ws.Untyped{
		Value: func(id ws.ID) ws.Value { withX, _ := agreement(id); return ws.Float(withX) },
		Derive: func(id ws.ID) ws.Expr {
			return ws.Over(ws.OpSum, len(m.x.Pixels), func(i int) ws.Expr { return times(ws.Ref(m.at("x", ws.NoPos, i), ws.Emission), label(id.Pos, i)) })
		},
		About: func(ws.ID) say.Text {
			return say.T("Σ xᵢyᵢ: the pixels that agree with what was seen, less those that do not", "Σ xᵢyᵢ：与观测一致的像素数减去不一致的像素数")
		},
	})
	m.addCount("agree", 0, maxSweeps, ws.Untyped{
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
	m.addCount("score", 0, maxSweeps, ws.Untyped{
		Derive: func(id ws.ID) ws.Expr {
			return ws.Apply(ws.OpSum, times(weight("trust"), ws.Ref(ws.At("fit", id.Pos), ws.Emission)), times(weight("smoothing"), ws.Ref(ws.At("agree", id.Pos), ws.Edge)))
		},
		About: func(id ws.ID) say.Text {
			return say.T("the score of the picture after {1} of ICM", "ICM 进行 {1}之后图片的得分", say.Count(id.Pos, "sweep", "sweeps", "遍"))
		},
	})
}

func times(a, b ws.Expr) ws.Expr { return ws.Apply(ws.OpProduct, a, b) }
