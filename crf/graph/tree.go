package graph

import (
	"slices"

	"crfx/crf"
)

// Schedule is an order in which to send a tree's messages, so that each needs only earlier ones.
type Schedule struct {
	// Roots has one variable from each connected part of the model.
	Roots []int
	// Inward lists the ports that lead towards a root, and Outward those that lead away.
	Inward, Outward []int
}

// Schedule orders the messages about a root. If the links form a loop, the error is [ErrLoop].
func (net *Network) Schedule(root int) (*Schedule, error) {
	s, reached := &Schedule{}, make([]bool, net.m.Len())
	var descend func(v, above int) bool
	descend = func(v, above int) bool {
		if reached[v] {
			return false
		}
		reached[v] = true
		for _, up := range net.into[v] {
			link := net.Ports[up].Link
			if link == above {
				continue
			}
			for place, u := range net.Links[link].Over {
				if u == v {
					continue
				}
				s.Outward = append(s.Outward, net.Links[link].first+place)
				if !descend(u, link) {
					return false
				}
			}
			s.Inward = append(s.Inward, up)
		}
		return true
	}
	for _, v := range append([]int{root}, upTo(net.m.Len())...) {
		if reached[v] {
			continue
		}
		s.Roots = append(s.Roots, v)
		if !descend(v, -1) {
			return nil, ErrLoop
		}
	}
	return s, nil
}

// SumProduct returns a tree's messages, not normalised. The beliefs are then
// exact: each sums to the Z of its connected part. On a chain they are α and β.
func (net *Network) SumProduct(s *Schedule) Messages { return net.pass(s, crf.Wide.Add) }

// MaxProduct is SumProduct with a maximum for each sum. A belief is then the
// weight of the best assignment that gives the variable that value.
func (net *Network) MaxProduct(s *Schedule) Messages { return net.pass(s, larger) }

func (net *Network) pass(s *Schedule, add combine) Messages {
	messages := make(Messages, len(net.Ports))
	from := net.sender(messages)
	for _, port := range slices.Concat(s.Inward, s.Outward) {
		messages[port] = from.send(port, add)
	}
	return messages
}

// Backtrack reads a best assignment from the messages of [Network.MaxProduct]: each
// root takes its best value, and each link's other variables the values that gave its message.
func (net *Network) Backtrack(s *Schedule, messages Messages) Assignment {
	y := Assignment(slices.Repeat([]int{Free}, net.m.Len()))
	for _, root := range s.Roots {
		y[root] = firstBest(net.Belief(root, messages))
	}
	for _, port := range s.Outward {
		p := net.Ports[port]
		factors := net.m.restrictAll([]Factor{net.Links[p.Link].Factor}, y)
		open := factors[0].Over
		for k, v := range open {
			factors = append(factors, Factor{open[k : k+1], net.gather(v, p.Link, messages)})
		}
		y[p.To] = firstBest(net.m.product(factors, []int{p.To}, without(open, []int{p.To}), larger))
	}
	return y
}
