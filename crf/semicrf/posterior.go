package semicrf

import (
	"slices"

	"crfx/crf"
)

// Posterior holds the forward and backward vectors of a lattice, and what follows from them.
type Posterior struct {
	l           *Lattice
	alpha, beta [][]crf.Wide // by position, then label
	z           crf.Wide
}

// Infer runs the forward and backward algorithms. If every segmentation is forbidden, the error is a [*crf.DeadEndError].
func (l *Lattice) Infer() (*Posterior, error) {
	p := &Posterior{l: l, alpha: rows(l, crf.Wide{}), beta: rows(l, crf.Wide{})}
	p.forward()
	for y, alpha := range p.alpha[l.n] {
		p.beta[l.n][y] = l.M(y, l.Stop())
		p.z = p.z.Add(alpha.Mul(p.beta[l.n][y]))
	}
	if p.z.IsZero() {
		return nil, deadEnd(p.alpha, func(w crf.Wide) bool { return !w.IsZero() })
	}
	p.backward()
	return p, nil
}

// forward fills
//
//	αⱼ(b) = Σ_i Σₐ αᵢ₋₁(a) Mᵢ…ⱼ(a,b)
//
// by carrying each finished αᵢ₋₁ over the segments that begin at i.
func (p *Posterior) forward() {
	l := p.l
	entering := make([]crf.Wide, l.Model.Labels) // Σₐ αᵢ₋₁(a) × the transition a → b
	for first := 1; first <= l.n; first++ {
		var edge *crf.Factor
		for d, instance := range l.bySize[:min(l.Longest(), l.n-first+1)] {
			chain, row := instance.Chain, p.alpha[first+d]
			if first == 1 {
				for b := range row {
					row[b] = chain.M(1, crf.Start, b)
				}
				continue
			}
			if own := l.edge(d, first); own != edge {
				edge = own
				clear(entering)
				for a, alpha := range p.alpha[first-1] {
					for b := range entering {
						entering[b] = entering[b].Add(alpha.Mul(edge.Weight(a, b)))
					}
				}
			}
			node := chain.Node(first)
			for b, w := range entering {
				row[b] = row[b].Add(w.Mul(node.Weight(0, b)))
			}
		}
	}
}

// backward fills
//
//	βᵢ₋₁(a) = Σ_j Σ_b Mᵢ…ⱼ(a,b) βⱼ(b)
func (p *Posterior) backward() {
	l := p.l
	leaving := make([]crf.Wide, l.Model.Labels) // Σ_j the segment's own weight × βⱼ(b), while transitions are alike
	for first := l.n; first >= 2; first-- {
		sizes := min(l.Longest(), l.n-first+1)
		for d, instance := range l.bySize[:sizes] {
			node := instance.Chain.Node(first)
			for b, beta := range p.beta[first+d] {
				leaving[b] = leaving[b].Add(beta.Mul(node.Weight(0, b)))
			}
			if edge := l.edge(d, first); d+1 == sizes || l.edge(d+1, first) != edge {
				row := p.beta[first-1]
				for a := range row {
					for b, w := range leaving {
						row[a] = row[a].Add(w.Mul(edge.Weight(a, b)))
					}
				}
				clear(leaving)
			}
		}
	}
}

// Z returns the total weight of all segmentations.
func (p *Posterior) Z() crf.Wide { return p.z }

// Alpha returns αᵢ(y): the total weight of the ways to cut 1…i so that the last segment has label y.
func (p *Posterior) Alpha(i, y int) crf.Wide { return p.alpha[i][y] }

// Beta returns βᵢ(y): the total weight of the ways to go on after a segment with label y ends at i.
func (p *Posterior) Beta(i, y int) crf.Wide { return p.beta[i][y] }

// Step returns the probability that s is a segment, and follows one with label a.
func (p *Posterior) Step(a int, s Segment) crf.Wide {
	weight := p.l.M(a, s)
	if s.First > 1 {
		weight = weight.Mul(p.alpha[s.First-1][a])
	}
	if s.Last <= p.l.n {
		weight = weight.Mul(p.beta[s.Last][s.Label])
	}
	return weight.Div(p.z)
}

// Segment returns the probability that s is a segment.
func (p *Posterior) Segment(s Segment) (sum crf.Wide) {
	if s.First == 1 {
		return p.Step(crf.Start, s)
	}
	for a := range p.l.Model.Labels {
		sum = sum.Add(p.Step(a, s))
	}
	return sum
}

// Labels returns, for the positions 1…n and each label, the probability that the segment
// which holds the position has that label. Row 0 is unused. It costs about one forward pass.
func (p *Posterior) Labels() [][]crf.Wide {
	table := rows(p.l, crf.Wide{})
	for first := 1; first <= p.l.n; first++ {
		for y := range p.l.Model.Labels {
			var reaching crf.Wide // the segments from first that reach last or further
			for last := min(p.l.n, first+p.l.Longest()-1); last >= first; last-- {
				reaching = reaching.Add(p.Segment(Segment{First: first, Last: last, Label: y}))
				table[last][y] = table[last][y].Add(reaching)
			}
		}
	}
	return table
}

// Expectation returns the mean of feature k's total over a segmentation.
func (p *Posterior) Expectation(k int) (sum crf.Wide) {
	f := &p.l.Model.Features[k]
	for _, site := range p.l.Sites(k) {
		if f.Transition {
			sum = sum.Add(p.Step(site.From, site.Segment))
		} else {
			sum = sum.Add(p.Segment(site.Segment))
		}
	}
	return sum.Mul(crf.Written(f.Value))
}

// edge returns the transitions into the segment of d+1 words that begins at first.
// Unless a transition feature looks at the segment, all sizes share them, and so the work on them.
func (l *Lattice) edge(d, first int) *crf.Factor {
	if !l.sizedEdges {
		d = 0
	}
	return l.bySize[d].Chain.Edge(first)
}

// rows returns a table with a row for each of the positions 0…n and a column for each label.
func rows[T any](l *Lattice, fill T) [][]T {
	return slices.Collect(slices.Chunk(slices.Repeat([]T{fill}, (l.n+1)*l.Model.Labels), l.Model.Labels))
}

// deadEnd names the position after the last one at which a segment can end.
func deadEnd[T any](table [][]T, alive func(T) bool) error {
	last := len(table) - 1
	for last > 0 && !slices.ContainsFunc(table[last], alive) {
		last--
	}
	return &crf.DeadEndError{Position: last + 1}
}
