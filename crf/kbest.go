package crf

import "math"

// Ranked is a path with its score.
type Ranked struct {
	Path  []int
	Score float64
}

// KBest returns the k best paths, best first, or all that are possible if there are fewer.
func (c *Chain) KBest(k int) []Ranked {
	s := &kBest{c: c, k: k, taken: make([]int, c.m)}
	lists := Sweep(c.n, c.m, s, Forward)
	var ranked []Ranked
	for _, last := range s.merge(lists.Row(c.n), c.p.Stop.scores, 0) {
		path, at := make([]int, c.n), last
		for i := c.n; i >= 1; i-- {
			path[i-1] = int(at.from)
			at = lists.At(i, int(at.from))[at.rank]
		}
		ranked = append(ranked, Ranked{Path: path, Score: last.score})
	}
	return ranked
}

// partial is a path so far: its score, and which entry of which list it extends.
type partial struct {
	score      float64
	from, rank int32
}

// kBest is the semiring whose values are the k best partial paths, best first.
type kBest struct {
	c     *Chain
	k     int
	taken []int // scratch: how many entries of each list a merge has used
}

func (s *kBest) First(row [][]partial) {
	for y := range row {
		row[y] = []partial{{score: s.c.W(1, Start, y)}}
	}
}

func (s *kBest) Step(next, prev [][]partial, i int) {
	m, columns, node := len(next), s.c.Edge(i).scoresT, s.c.Node(i).scores
	for b := range next {
		next[b] = s.merge(prev, columns[b*m:(b+1)*m], node[b])
	}
}

// merge returns the k best ways to extend the lists by their steps and a node's score.
func (s *kBest) merge(lists [][]partial, steps []float64, node float64) []partial {
	clear(s.taken)
	merged := make([]partial, 0, max(0, min(s.k, 16)))
	for len(merged) < s.k {
		best := partial{score: math.Inf(-1)}
		for a, list := range lists {
			if rank := s.taken[a]; rank < len(list) && list[rank].score+steps[a]+node > best.score {
				best = partial{list[rank].score + steps[a] + node, int32(a), int32(rank)}
			}
		}
		if math.IsInf(best.score, -1) {
			break
		}
		s.taken[best.from]++
		merged = append(merged, best)
	}
	return merged
}
