package corpus

import (
	"encoding/binary"
	"slices"
	"strconv"

	"crfx/crf/internal/sparse"
)

// encoder turns sentences into the numbers of their attributes.
type encoder struct {
	*Model
	sparse.Sequences
	learning bool // whether unknown attributes are added to the dictionary, or left out

	literals [][]spelling // by rule: the text before each piece, then the tail
	pads     []spelling   // _B-2, _B-1, _B+1, _B+2, as far as the rules reach
	values   []spelling   // by view and token, with padding; the zero value where a view has none
	names    []spelling   // by token: one rule's attributes so far
	keys     []uint64     // by token and rule; 0 where a rule gives nothing
	guesses  []int32      // likewise: what the table has in the key's first place
	edges    []int32
	sets     map[string]int32
	setKey   []byte
}

func (m *Model) newEncoder() *encoder {
	e := &encoder{Model: m, sets: map[string]int32{}}
	for _, r := range m.extractor.rules {
		var literals []spelling
		for _, p := range r.pieces {
			literals = append(literals, spell(p.before))
		}
		e.literals = append(e.literals, append(literals, spell(r.tail)))
	}
	reach := m.extractor.reach
	for k := range 2 * reach {
		e.pads = append(e.pads, spell(padding(k-reach, 0)))
	}
	e.reset()
	return e
}

// reset forgets the sentences, but not the numbers of the sets of edge attributes.
func (e *encoder) reset() {
	e.Bounds, e.NodeFirst = append(e.Bounds[:0], 0), append(e.NodeFirst[:0], 0)
	e.Gold, e.Nodes, e.EdgeSet = e.Gold[:0], e.Nodes[:0], e.EdgeSet[:0]
}

// hash fills in the keys of a sentence.
func (e *encoder) hash(s *Sentence) {
	x, n := e.extractor, s.Len()
	stride, rules := n+2*x.reach, len(x.rules)
	e.values = slices.Grow(e.values[:0], len(x.views)*stride)[:len(x.views)*stride]
	for k, v := range x.views {
		values := e.values[k*stride : (k+1)*stride]
		copy(values, e.pads[:x.reach])
		copy(values[x.reach+n:], e.pads[x.reach:])
		for token := range n {
			values[x.reach+token] = spelling{}
			if value, ok := v.read(s.Cells[token*s.Width+v.of.Column]); ok {
				values[x.reach+token] = spell(value)
			}
		}
	}
	e.keys = slices.Grow(e.keys[:0], n*rules)[:n*rules]
	clear(e.keys)
	for k := range x.rules {
		r, literals := &x.rules[k], e.literals[k]
		first, end := r.span(n)
		if first >= end {
			continue
		}
		// Here power is a flag: 1 while every view has a value, and else 0. A value's own power is odd, and a missing one's is 0.
		names := slices.Grow(e.names[:0], end-first)[:end-first]
		for token := range names {
			names[token] = spelling{literals[0].hash, 1}
		}
		for j, p := range r.pieces {
			literal := literals[j+1]
			for token, value := range e.values[p.view*stride+x.reach+first+p.offset:][:len(names)] {
				name := &names[token]
				name.hash, name.power = literal.after(value.after(name.hash)), name.power&value.power
			}
		}
		keys, edge, hashBits := e.keys[first*rules+k:], r.edge, e.HashBits
		for token, name := range names {
			keys[token*rules] = name.power * keyOf(name.hash, edge, hashBits)
		}
		e.names = names
	}
}

// add appends a sentence.
func (e *encoder) add(s *Sentence) {
	e.hash(s)
	// A loop without branches lets the processor wait for all these places at once.
	d, rules := e.dictionary, e.extractor.rules
	e.guesses = slices.Grow(e.guesses[:0], len(e.keys))[:len(e.keys)]
	for k, key := range e.keys {
		e.guesses[k] = d.table[key>>d.shift] - 1
	}
	for token := range s.Len() {
		e.edges = e.edges[:0]
		guesses := e.guesses[token*len(rules):]
		for k, key := range e.keys[token*len(rules) : (token+1)*len(rules)] {
			id := guesses[k]
			if key == 0 || (id < 0 && !e.learning) {
				continue
			}
			if id < 0 || d.keys[id] != key {
				id, _ = d.find(key)
				if id < 0 && e.learning {
					id = d.add(key, e.nameFor(&rules[k], s, token, key), rules[k].edge)
				}
			}
			if id >= 0 && rules[k].edge {
				e.edges = append(e.edges, id)
			} else if id >= 0 {
				e.Nodes = append(e.Nodes, id)
			}
		}
		e.NodeFirst, e.EdgeSet = append(e.NodeFirst, int32(len(e.Nodes))), append(e.EdgeSet, e.edgeSet())
	}
	e.Bounds = append(e.Bounds, int32(len(e.EdgeSet)))
}

// nameFor returns the name to keep for a new attribute. With feature hashing, many share it.
func (e *encoder) nameFor(r *rule, s *Sentence, token int, key uint64) string {
	if e.HashBits > 0 && len(r.pieces) > 0 {
		return "#" + strconv.FormatUint(key>>32, 16)
	}
	name, _ := r.name(e.extractor, s, token)
	return name
}

// edgeSet returns the number of the set of edge attributes just found.
func (e *encoder) edgeSet() int32 {
	if last := len(e.EdgeSet) - 1; last >= 0 && slices.Equal(e.EdgeSets[e.EdgeSet[last]], e.edges) {
		return e.EdgeSet[last]
	}
	e.setKey = e.setKey[:0]
	for _, id := range e.edges {
		e.setKey = binary.LittleEndian.AppendUint32(e.setKey, uint32(id))
	}
	set, ok := e.sets[string(e.setKey)]
	if !ok {
		set = int32(len(e.EdgeSets))
		e.sets[string(e.setKey)], e.EdgeSets = set, append(e.EdgeSets, slices.Clone(e.edges))
	}
	return set
}

// addAll appends sentences with their labels, −1 standing for one that the model lacks.
func (e *encoder) addAll(sentences []Sentence) {
	tokens, numbers := Tokens(sentences), map[string]int32{}
	for y, label := range e.Labels {
		numbers[label] = int32(y) + 1
	}
	e.Nodes = slices.Grow(e.Nodes, tokens*len(e.extractor.rules))
	for k := range sentences {
		e.add(&sentences[k])
		for _, label := range sentences[k].Labels {
			e.Gold = append(e.Gold, numbers[label]-1)
		}
	}
}

// Tokens returns how many tokens the sentences have.
func Tokens(sentences []Sentence) (tokens int) {
	for k := range sentences {
		tokens += sentences[k].Len()
	}
	return tokens
}
