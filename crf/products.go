package crf

import "sync"

// products is the semiring that multiplies the weights along the steps that a search has chosen.
type products struct {
	c    *Chain
	from func(i, b int) int // the label before b at position i, or Start if there is none

	once    sync.Once
	weights Table[Wide]
}

// table sweeps the chain the first time that it is called.
func (s *products) table(c *Chain, from func(i, b int) int) Table[Wide] {
	s.once.Do(func() {
		s.c, s.from = c, from
		s.weights = Sweep(c.n, c.m, s, Forward)
	})
	return s.weights
}

func (s *products) First(row []Wide) {
	for y := range row {
		row[y] = s.c.M(1, Start, y)
	}
}

func (s *products) Step(next, prev []Wide, i int) {
	for b := range next {
		if a := s.from(i, b); a != Start {
			next[b] = prev[a].Mul(s.c.M(i, a, b))
		}
	}
}
