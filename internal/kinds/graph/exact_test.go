package graph_test

import (
	"slices"
	"testing"
)

func TestProbabilitiesOfEventsGivenOthers(t *testing.T) {
	forRandomModels(t, anyShape, func(o *oracle) {
		y := o.best()
		y = with(y, o.free()[0], (y[o.free()[0]]+1)%2)
		for _, event := range subsets(everyVariable)[1:] {
			for _, given := range subsets(without(everyVariable, event...)) {
				want := o.total(y, slices.Concat(event, given)...) / o.total(y, given...)
				o.expect(want, "P(%s|%s)", assigned(event, y), assigned(given, y))
			}
		}
	})
}

func TestPicksAreTheBestAssignment(t *testing.T) {
	forRandomModels(t, anyShape, func(o *oracle) {
		for v, value := range o.best() {
			o.expectText(value, "pick(%s)", name(v))
		}
	})
}

func TestBacktrackingFindsTheBestAssignment(t *testing.T) {
	forRandomModels(t, trees, func(o *oracle) {
		for v, value := range o.best() {
			o.expectText(value, "back(%s)", name(v))
		}
	})
}

// gap is the most by which P(a,b|given) exceeds P(a|given) P(b|given).
func (o *oracle) gap(a, b, given []int) (most float64) {
	for _, y := range o.all {
		if o.weight(y) > 0 {
			p := func(event ...int) float64 { return o.total(y, slices.Concat(event, given)...) / o.total(y, given...) }
			most = max(most, p(slices.Concat(a, b)...)-p(a...)*p(b...))
		}
	}
	return most
}

// Random tables have just the independences that their graph promises.
func TestIndependenceIsThatOfRandomTables(t *testing.T) {
	forRandomModels(t, anyShape, func(o *oracle) {
		for _, a := range subsets(o.free())[1:] {
			for _, b := range subsets(without(o.free(), a...))[1:] {
				for _, given := range subsets(without(o.free(), slices.Concat(a, b)...)) {
					gap, answer := o.gap(a, b, given), "no"
					if gap < 1e-12 {
						answer = "yes"
					}
					o.expectText(answer, "independent(%s;%s|%s)", names(a), names(b), names(given))
					o.expect(gap, "gap(%s;%s|%s)", names(a), names(b), names(given))
				}
			}
		}
	})
}

func (o *oracle) isClique(set []int) bool {
	for k, u := range set {
		for _, v := range set[:k] {
			if !slices.ContainsFunc(o.factors, func(f factor) bool { return slices.Contains(f.over, u) && slices.Contains(f.over, v) }) {
				return false
			}
		}
	}
	return true
}

func (o *oracle) maximalCliques() (cliques [][]int) {
	for _, set := range subsets(everyVariable) {
		canJoin := func(v int) bool { return o.isClique(append(slices.Clone(set), v)) }
		if o.isClique(set) && !slices.ContainsFunc(without(everyVariable, set...), canJoin) {
			cliques = append(cliques, set)
		}
	}
	slices.SortFunc(cliques, slices.Compare)
	return cliques
}

func TestEachFactorIsInThePotentialOfTheFirstCliqueThatHoldsIt(t *testing.T) {
	forRandomModels(t, anyShape, func(o *oracle) {
		cliques := o.maximalCliques()
		for _, y := range o.all {
			potentials := slices.Repeat([]float64{1}, len(cliques))
			for _, f := range o.factors {
				potentials[slices.IndexFunc(cliques, func(c []int) bool { return len(without(f.over, c...)) == 0 })] *= f.at(y)
			}
			for k, clique := range cliques {
				o.expect(potentials[k], "psiC%d(%s)", k+1, assigned(clique, y))
			}
		}
	})
}
