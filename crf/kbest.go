package crf

import "math"

// Ranked is a path with its score.
type Ranked struct {
	Path  []int
	Score float64
}

// KBest returns the k best paths, best first, or all that are possible if there are fewer.
// Paths that tie come in the order that [TieTolerance] gives, so the first is that of [Chain.Viterbi].
func (c *Chain) KBest(k int) []Ranked {
	s := &kBest{c: c, k: k, taken: make([]int, c.m), heads: make([]float64, c.m)}
	lists := Sweep(c.n, c.m, s, Forward)
	var ranked []Ranked
	for _, last := range s.merge(lists.Row(c.n), c.p.Stop.scores, 0) {
		path, at := make([]int, c.n), last
		for i := c.n; i >= 1; i-- {
			path[i-1] = int(at.from)
			at = lists.At(i, int(at.from))[at.rank]
		}
		ranked = append(ranked, Ranked{Path: path, Score: s.offset + last.score})
	}
	return ranked
}

// partial is a path so far: its score less its position's offset, and which entry of which list it extends.
type partial struct {
	score      float64
	from, rank int32
}

// kBest is the semiring whose values are the k best partial paths, best first:
//
//	Δᵢ(b) = the k largest of δ + Wᵢ(a,b), over every label a and every δ in Δᵢ₋₁(a)
type kBest struct {
	c      *Chain
	k      int
	offset float64   // what the latest position's scores are counted from
	taken  []int     // scratch: how many entries of each list a merge has used
	heads  []float64 // scratch: the score that each list offers next
}

func (s *kBest) First(row [][]partial) {
	for y := range row {
		row[y] = []partial{{score: s.c.W(1, Start, y)}}
	}
}

func (s *kBest) Step(next, prev [][]partial, i int) {
	edge, node, best := s.c.Edge(i), s.c.Node(i), math.Inf(-1)
	for b := range next {
		next[b] = s.merge(prev, edge.into(b), node.scores[b])
		if len(next[b]) > 0 {
			best = max(best, next[b][0].score)
		}
	}
	whole := wholePart(best)
	s.offset += whole
	for _, list := range next {
		for rank := range list {
			list[rank].score -= whole
		}
	}
}

// merge returns the k best ways to extend the lists by their steps and a node's score.
func (s *kBest) merge(lists [][]partial, steps []float64, node float64) []partial {
	if math.IsInf(node, -1) {
		return nil
	}
	head := func(a int) float64 {
		if s.taken[a] == len(lists[a]) {
			return math.Inf(-1)
		}
		return lists[a][s.taken[a]].score + steps[a]
	}
	clear(s.taken)
	for a := range lists {
		s.heads[a] = head(a)
	}
	merged := make([]partial, 0, max(0, min(s.k, 16)))
	for len(merged) < s.k {
		a := firstBest(s.heads, s.offset)
		if a < 0 {
			break
		}
		merged = append(merged, partial{s.heads[a] + node, int32(a), int32(s.taken[a])})
		s.taken[a]++
		s.heads[a] = head(a)
	}
	return merged
}
