package crf

// Beta returns the backward vectors β₁…βₙ. βᵢ(a) is the total weight of the paths from label a at position i to stop.
func (c *Chain) Beta() Table[Wide] { return Sweep(c.n, c.m, newFastSums(c, Backward), Backward) }

// backward is the backward algorithm. fastSums takes the same steps more quickly where it can.
type backward struct{ c *Chain }

// First sets βₙ(a) = Mₙ₊₁(a,stop).
func (s backward) First(beta []Wide) {
	for a := range beta {
		beta[a] = s.c.M(s.c.n+1, a, Stop)
	}
}

// Step finds βᵢ from βᵢ₊₁. Since Mᵢ₊₁(a,b) = edge(a,b) node(b),
//
//	βᵢ(a) = Σ_b Mᵢ₊₁(a,b) βᵢ₊₁(b) = Σ_b βᵢ₊₁(b) edge(a,b) node(b)
func (s backward) Step(beta, after []Wide, i int) {
	edge, node := s.c.Edge(i+1), s.c.Node(i+1)
	for a := range beta {
		var sum Wide
		for b := range after {
			if !after[b].IsZero() {
				sum = sum.Add(after[b].Mul(edge.Weight(a, b)).Mul(node.weight(b)))
			}
		}
		beta[a] = sum
	}
}
