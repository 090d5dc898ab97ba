// Package train learns the weights of a linear-chain CRF or MEMM.
//
// [Data] comes from a model with hand-written features ([FromModel]) or from a
// corpus's attributes ([NewData]). Either way there is one [Objective],
//
//	loss(w) = −Σ ln P(y|x) + (λ₂/2)‖w‖² + λ₁‖w‖₁,
//
// whose gradient is each feature's expected total less its observed total, plus
// the penalties' share. [Run] lowers it by one of several methods, reports every
// [Update], and ends with an [Outcome].
//
// A weight of −∞ forbids the steps on which its feature fires. It is not
// penalised, its gradient is 0, and no method moves it.
package train
