package crf

import (
	"math"
	"slices"
)

// Beam is a Viterbi search that extends only the best few labels of each
// position. With a width of 1 it is the greedy decoder, and with m it is exact.
type Beam struct {
	// Path is the best path that survived, or nil if none did.
	Path []int
	// Stuck is the position in 1…n+1 at which the last survivor died, or 0.
	Stuck int

	c       *Chain
	cells   Table[beamCell]
	offsets []float64 // by position: what its scores are counted from, so that a long chain keeps its digits
	weights pathWeights
}

type beamCell struct {
	score float64
	from  int32
	kept  bool
}

// Beam searches with the given width, which is at least 1. Where labels tie, it keeps the first; see [TieTolerance].
func (c *Chain) Beam(width int) *Beam {
	beam := &Beam{c: c, offsets: make([]float64, c.n+1)}
	beam.weights = pathWeights{c: c, from: beam.From}
	s := &pruned{Beam: beam, width: min(max(width, 1), c.m), scores: make([]float64, c.m)}
	beam.cells = Sweep(c.n, c.m, s, Forward)
	last := s.extend(c.n, c.p.Stop.scores)
	if math.IsInf(last.score, -1) {
		beam.Stuck = firstUnreached(c.n, beam.cells, func(cell beamCell) bool { return cell.kept })
		return beam
	}
	beam.Path = beam.Prefix(c.n, int(last.from))
	return beam
}

// Greedy takes at each position the best step from the label before, and never
// looks back. If that leads nowhere, the error is a [*DeadEndError].
func (c *Chain) Greedy() ([]int, error) {
	beam := c.Beam(1)
	if beam.Path == nil {
		return nil, &DeadEndError{Position: beam.Stuck}
	}
	return beam.Path, nil
}

// Delta returns the best score with which a survivor reaches label y at position i, or −∞.
func (b *Beam) Delta(i, y int) float64 { return b.offsets[i] + b.cells.At(i, y).score }

// DeltaWeight returns exp of [Beam.Delta], as [Viterbi.DeltaWeight] does.
func (b *Beam) DeltaWeight(i, y int) Wide { return b.weights.at(i, y) }

// From returns the label at position i−1 of that survivor. It is [Start] at position 1, or if there is none.
func (b *Beam) From(i, y int) int { return int(b.cells.At(i, y).from) }

// Kept reports whether label y stays in the beam at position i.
func (b *Beam) Kept(i, y int) bool { return b.cells.At(i, y).kept }

// Pruned reports whether label y was reached at position i, and then dropped.
func (b *Beam) Pruned(i, y int) bool { return !b.Kept(i, y) && !math.IsInf(b.Delta(i, y), -1) }

// Prefix returns the labels by which the search reached label y at position i, which it must have done.
func (b *Beam) Prefix(i, y int) []int {
	path := make([]int, i)
	for ; i >= 1; i-- {
		path[i-1], y = y, b.From(i, y)
	}
	return path
}

// Score returns the score of Path, with its stop weight, or −∞.
func (b *Beam) Score() float64 {
	if b.Path == nil {
		return math.Inf(-1)
	}
	last := b.Path[b.c.n-1]
	return b.Delta(b.c.n, last) + b.c.p.Stop.scores[last]
}

// pruned is the semiring of beam search:
//
//	δᵢ(b) = max over the kept a of δᵢ₋₁(a) + Wᵢ(a,b)
type pruned struct {
	*Beam
	width  int
	kept   []int // the latest position's survivors, in order
	latest []beamCell
	scores []float64 // scratch
}

func (s *pruned) First(row []beamCell) {
	for y := range row {
		row[y] = beamCell{score: s.c.W(1, Start, y), from: Start}
	}
	s.prune(row, 1)
}

func (s *pruned) Step(next, _ []beamCell, i int) {
	edge, node := s.c.Edge(i), s.c.Node(i).scores
	for b := range next {
		next[b] = s.extend(i-1, edge.into(b))
		next[b].score += node[b]
		if math.IsInf(next[b].score, -1) {
			next[b].from = Start
		}
	}
	s.prune(next, i)
}

// extend returns the best way on from the survivors of position i by the given steps.
func (s *pruned) extend(i int, steps []float64) beamCell {
	scores := s.scores[:len(s.kept)]
	for k, a := range s.kept {
		scores[k] = s.latest[a].score + steps[a]
	}
	k := firstBest(scores, s.offsets[i])
	if k < 0 {
		return beamCell{score: math.Inf(-1), from: Start}
	}
	return beamCell{score: scores[k], from: int32(s.kept[k])}
}

// prune marks the survivors of position i.
func (s *pruned) prune(row []beamCell, i int) {
	for y, cell := range row {
		s.scores[y] = cell.score
	}
	slices.Sort(s.scores)
	offset, whole, cut := s.offsets[i-1], wholePart(s.scores[len(row)-1]), s.scores[len(row)-s.width]
	// Labels that beat the cut are kept, and the first of those that tie with it take the places left.
	beatsCut := func(score float64) bool { return lowestTyingScore(score, offset) > cut }
	left := s.width
	for _, cell := range row {
		if beatsCut(cell.score) {
			left--
		}
	}
	s.kept, s.latest, s.offsets[i] = s.kept[:0], row, offset+whole
	for y := range row {
		cell := &row[y]
		cell.kept = beatsCut(cell.score)
		if !cell.kept && left > 0 && !math.IsInf(cell.score, -1) && cell.score >= lowestTyingScore(cut, offset) {
			cell.kept, left = true, left-1
		}
		if cell.kept {
			s.kept = append(s.kept, y)
		}
		cell.score -= whole
	}
}
