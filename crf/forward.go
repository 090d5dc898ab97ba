package crf

// Alpha returns the forward vectors α₁…αₙ. αᵢ(b) is the total weight of the paths from start to label b at position i.
func (c *Chain) Alpha() Table[Wide] { return Sweep(c.n, c.m, newFastSums(c, Forward), Forward) }

// forward is the forward algorithm. fastSums takes the same steps more quickly where it can.
type forward struct{ c *Chain }

// First sets α₁(b) = M₁(start,b).
func (f forward) First(alpha []Wide) {
	for b := range alpha {
		alpha[b] = f.c.M(1, Start, b)
	}
}

// Step finds αᵢ from αᵢ₋₁. Since Mᵢ(a,b) = edge(a,b) node(b),
//
//	αᵢ(b) = Σₐ αᵢ₋₁(a) Mᵢ(a,b) = node(b) Σₐ αᵢ₋₁(a) edge(a,b)
func (f forward) Step(alpha, before []Wide, i int) {
	edge, node := f.c.Edge(i), f.c.Node(i)
	for b := range alpha {
		var sum Wide
		for a := range before {
			if !before[a].IsZero() {
				sum = sum.Add(before[a].Mul(edge.Weight(a, b)))
			}
		}
		alpha[b] = sum.Mul(node.weight(b))
	}
}
