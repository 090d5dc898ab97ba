// Package graph is the mathematics of discrete graphical models.
//
// A [Graph] or a [DAG] answers questions of structure: Markov blankets,
// independence, cliques, moralisation. A [Model] is a product of factors,
//
//	P(y) = (1/Z) Π_f ψ_f(y_f),
//
// and is solved exactly by variable elimination ([Model.Exact]) or, on a tree, by
// messages ([Network.SumProduct], [Network.MaxProduct]). [Network.Loopy],
// [Model.Gibbs] and [Model.MeanField] approximate it on any graph.
//
// Variables and their values are indices from 0. Weights are [crf.Wide], so no
// product overflows. Constructors check their input and return typed errors;
// accessors take indices on trust, and callers must not change the slices they return.
package graph
