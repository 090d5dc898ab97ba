// Package crf is the mathematics of linear-chain conditional random fields, in
// the notation of chapter 11 of Li Hang's 《统计学习方法》.
//
// A model given by features ([Model]) or by matrices ([FromMatrices]) reduces
// to a [Chain]. A chain gives Z, α, β and the marginals ([Chain.Infer]), the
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
// of chain overflows it.
//
// Constructors check their input and return typed errors. Accessors take
// positions and labels on trust, as slices do. Every type is immutable once
// built and safe to share between goroutines.
package crf
