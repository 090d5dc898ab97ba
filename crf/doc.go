// Package crf is the mathematics of linear-chain conditional random fields, in
// the notation of chapter 11 of Li Hang's 《统计学习方法》.
//
// A model given by features ([Model]), by the book's matrices
// ([FromMatrices]) or by a network's scores ([FromScores]) reduces to a [Chain].
// A chain gives Z, α, β and the marginals ([Chain.Infer]), the
// best path ([Chain.Viterbi]), the k best ([Chain.KBest]) and every path
// ([Chain.Paths]). A [Symbolic] model gives Z as a polynomial.
//
// A chain can be normalised step by step ([Chain.Local]), constrained
// ([Chain.Pin], [Chain.Allow]) and searched with a beam ([Chain.Beam]). Its
// [Posterior] gives samples and the gradient of the loss.
//
// Positions count from 1, as in the book. Labels are indices from 0, and
// [Start] and [Stop] stand for the labels before position 1 and after position
// n. A matrix's row is the earlier label. A score is a logarithm, with −∞ for
// what is forbidden; a weight is exp(score), held as a [Wide] so that no length
// of chain overflows it. [TieTolerance] says what a tie is, and who wins it.
//
// Constructors check their input and return typed errors. Accessors take
// positions and labels on trust, as slices do. Every type is immutable once
// built and safe to share between goroutines, except a [Dice] and a [Tally].
//
// [Chain.Precise] keeps twelve digits at any length. [Tally], [Settle], [Written]
// and the methods whose names have Precise or Tally in them serve only that.
//
// # Reading the source beside the book
//
//	chain.go      Wᵢ and Mᵢ, from the tables of factor.go
//	z.go          Z as a product of matrices (§11.2.4)
//	forward.go    α (§11.3.1)
//	backward.go   β (§11.3.1)
//	marginals.go  P(yᵢ|x) and P(yᵢ₋₁,yᵢ|x) (§11.3.2)
//	gradient.go   the gradient of the loss
//	viterbi.go    δ, ψ and the best path (§11.5)
//	sweep.go      the loop over positions that they share with kbest.go, beam.go and symbolic.go
//
// The files named *_fast.go, sums_split.go and viterbi_*.go find the same numbers in
// less time or memory, and wide.go, pair.go, exp.go, precise.go, refinement.go, written.go
// and tally.go keep their range and digits. A first reading can skip them all.
package crf
