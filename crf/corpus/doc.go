// Package corpus takes a CRF from labelled text to a tagger: it reads corpora,
// expands feature templates into attributes, lays them out for package train,
// keeps the trained [Model] in a file, tags with it and scores the result.
//
// An attribute is something true of the observations at a position, such as
// word[-1]=the. Paired with a label it is a state feature, and with a pair of
// labels a transition feature. Positions count from 1, and columns from 0.
package corpus
