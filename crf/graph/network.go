package graph

import (
	"slices"

	"crfx/crf"
)

// Network is a model arranged for passing messages. The factors over one
// variable make that variable's own weights φ. Every other factor is a link,
// unless a link over all of its variables takes it in.
type Network struct {
	Links []Link
	// Ports are the messages that can be sent: one from each link to each of its variables.
	Ports []Port

	m    *Model
	own  [][]crf.Wide // φ, by variable; 0 where the observations rule a value out
	into [][]int      // by variable: the ports that lead to it
}

// Link is the product of some factors, as a table over the variables of the first.
type Link struct {
	Factor
	Parts []int // indices into the model's factors
	first int   // the port to its first variable; the others follow
}

// Port is the message from a link to one of its variables. Over an edge, that is the message from the other end.
type Port struct{ Link, To int }

// Messages holds a weight for each port and each value of the variable that it leads to.
type Messages [][]crf.Wide

// Network arranges the model for passing messages.
func (m *Model) Network() *Network {
	net := &Network{m: m, own: make([][]crf.Wide, m.Len()), into: make([][]int, m.Len())}
	hosts, linkOf := make([]int, len(m.factors)), map[int]int{}
	for k, f := range m.factors {
		hosts[k] = m.host(k)
		if len(f.Over) > 1 && hosts[k] == k {
			linkOf[k] = len(net.Links)
			net.Links = append(net.Links, Link{Factor: f, Parts: []int{k}, first: len(net.Ports)})
			for _, v := range f.Over {
				net.into[v] = append(net.into[v], len(net.Ports))
				net.Ports = append(net.Ports, Port{linkOf[k], v})
			}
		}
	}
	single := make([][]Factor, m.Len())
	for k, f := range m.factors {
		if len(f.Over) == 1 {
			single[f.Over[0]] = append(single[f.Over[0]], f)
		} else if hosts[k] != k {
			link := &net.Links[linkOf[hosts[k]]]
			link.Parts, link.Table = append(link.Parts, k), m.product([]Factor{link.Factor, f}, link.Over, nil, nil)
		}
	}
	for v := range net.own {
		net.own[v] = m.product(single[v], []int{v}, nil, nil)
		for value := range net.own[v] {
			if !m.Allows(v, value) {
				net.own[v][value] = crf.Wide{}
			}
		}
	}
	return net
}

// host returns the first of the widest factors that are over all of factor k's variables.
func (m *Model) host(k int) int {
	over, host := m.factors[k].Over, k
	loneliest := slices.MinFunc(over, func(u, v int) int { return len(m.touching[u]) - len(m.touching[v]) })
	for _, other := range m.touching[loneliest] {
		wider := len(m.factors[other].Over) - len(m.factors[host].Over)
		if (wider > 0 || (wider == 0 && other < host)) && len(without(over, m.factors[other].Over)) == 0 {
			host = other
		}
	}
	return host
}

// Into returns the ports that lead to variable v.
func (net *Network) Into(v int) []int { return net.into[v] }

// From returns the variables that a port's message comes from: the others of its link.
func (net *Network) From(port int) []int {
	p := net.Ports[port]
	return without(net.Links[p.Link].Over, []int{p.To})
}

// Port returns the port whose message goes from exactly these variables to another, or −1.
func (net *Network) Port(from []int, to int) int {
	over := append(slices.Clip(from), to)
	loneliest := slices.MinFunc(over, func(u, v int) int { return len(net.into[u]) - len(net.into[v]) })
	for _, port := range net.into[loneliest] {
		if link := net.Links[net.Ports[port].Link]; len(link.Over) == len(over) && len(without(link.Over, over)) == 0 {
			return link.first + slices.Index(link.Over, to)
		}
	}
	return -1
}

// Belief returns φ(yᵥ) times all the messages into v. It is not normalised.
func (net *Network) Belief(v int, messages Messages) []crf.Wide { return net.gather(v, -1, messages) }

// Marginal returns v's belief divided by its sum.
func (net *Network) Marginal(v int, messages Messages) []crf.Wide {
	return normalised(net.Belief(v, messages))
}

// Marginals returns every variable's [Network.Marginal].
func (net *Network) Marginals(messages Messages) [][]crf.Wide {
	marginals := make([][]crf.Wide, net.m.Len())
	for v := range marginals {
		marginals[v] = net.Marginal(v, messages)
	}
	return marginals
}

// gather multiplies φ(yᵥ) by the messages into v from every link but one.
func (net *Network) gather(v, skipped int, messages Messages) []crf.Wide {
	weights := slices.Clone(net.own[v])
	for _, port := range net.into[v] {
		if net.Ports[port].Link != skipped {
			multiply(weights, messages[port])
		}
	}
	return weights
}

// sender computes messages from a set of those that their sources have received.
type sender struct {
	*Network
	received Messages
	// butOne holds, by port, what its variable gathers from all the other ports.
	butOne Messages
}

func (net *Network) sender(received Messages) sender {
	return sender{net, received, make(Messages, len(net.Ports))}
}

// heard is gather. Once all of a variable's messages are in, one pass each way
// over them serves every link, so a hub costs no more than its edges.
func (s sender) heard(v, skipped int) []crf.Wide {
	link, into := s.Links[skipped], s.into[v]
	own := link.first + slices.Index(link.Over, v)
	if s.butOne[own] != nil {
		return s.butOne[own]
	}
	if slices.ContainsFunc(into, func(port int) bool { return s.received[port] == nil }) {
		return s.gather(v, skipped, s.received)
	}
	before, after := slices.Clone(s.own[v]), slices.Repeat([]crf.Wide{one}, len(s.own[v]))
	for _, port := range into {
		s.butOne[port] = slices.Clone(before)
		multiply(before, s.received[port])
	}
	for _, port := range slices.Backward(into) {
		multiply(s.butOne[port], after)
		multiply(after, s.received[port])
	}
	return s.butOne[own]
}

// send computes one message. Over an edge i–j,
//
//	m(i→j)(yⱼ) = Σ_yᵢ ψ(yᵢ,yⱼ) φ(yᵢ) Π_{k≠j} m(k→i)(yᵢ)
func (s sender) send(port int, add combine) []crf.Wide {
	p, from := s.Ports[port], s.From(port)
	factors := []Factor{s.Links[p.Link].Factor}
	for k, v := range from {
		factors = append(factors, Factor{from[k : k+1], s.heard(v, p.Link)})
	}
	return s.m.product(factors, []int{p.To}, from, add)
}

func multiply(weights, by []crf.Wide) {
	for value, w := range by {
		weights[value] = weights[value].Mul(w)
	}
}
