package grid

import (
	"strconv"

	"crfx/crf/grid"
	"crfx/internal/arith"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// pixel is a place in a picture's Pixels. Users write it as a row and a column, both from 1.
type pixel = int

func spellPixel(x grid.Picture, i pixel) string {
	return strconv.Itoa(i/x.Cols+1) + "," + strconv.Itoa(i%x.Cols+1)
}

func findPixel(x grid.Picture, words []string) (pixel, error) {
	if len(words) == 2 {
		row, _ := strconv.Atoi(arith.Fold(words[0]))
		col, _ := strconv.Atoi(arith.Fold(words[1]))
		if row >= 1 && row <= x.Rows && col >= 1 && col <= x.Cols {
			return (row-1)*x.Cols + col - 1, nil
		}
	}
	return 0, say.Fail("a pixel is a row from 1 to {1}, then a column from 1 to {2}",
		"像素要先写行（1 到 {1}），再写列（1 到 {2}）", say.N(x.Rows), say.N(x.Cols))
}

// place names a pixel in a sentence, as (3,14).
func (s *spec) place(i pixel) say.Text { return say.S("(" + spellPixel(s.x, i) + ")") }

// pixelIndex is the index of a family with a cell for each pixel: x(3,14).
type pixelIndex struct{ x grid.Picture }

func (ix pixelIndex) Parse(t ws.Typed) (pixel, error) { return findPixel(ix.x, t.Values()) }

func (ix pixelIndex) Spell(i pixel) ws.ID { return ws.ID{Pos: ws.NoPos, Args: spellPixel(ix.x, i)} }

func (ix pixelIndex) Key(id ws.ID) (pixel, bool) {
	i, err := findPixel(ix.x, id.List())
	return i, err == nil
}

// swept is a pixel in a sweep.
type swept struct {
	sweep int
	i     pixel
}

// sweptIndex is the index of a family with a cell for each pixel in each sweep from the first on: icm2(3,14).
type sweptIndex struct {
	x     grid.Picture
	first int
}

func (ix sweptIndex) Parse(t ws.Typed) (swept, error) {
	i, err := pixelIndex{ix.x}.Parse(t)
	if err != nil {
		return swept{}, err
	}
	return swept{t.Pos, i}, t.CheckPosition(ix.first, maxSweeps)
}

func (ix sweptIndex) Spell(at swept) ws.ID { return ws.ID{Pos: at.sweep, Args: spellPixel(ix.x, at.i)} }

func (ix sweptIndex) Key(id ws.ID) (swept, bool) {
	i, ok := pixelIndex{ix.x}.Key(id)
	return swept{id.Pos, i}, ok
}

// sweepsFrom is the index of a family with one cell for each sweep from the first on: score2.
func sweepsFrom(first int) ws.Positions { return ws.Positions{First: first, Last: maxSweeps} }
