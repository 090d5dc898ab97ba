package corpus

import (
	"math/bits"
	"strings"
)

// spelling is a polynomial hash of some text. That of two texts joined follows
// from theirs, so an attribute is looked up without ever being written out.
type spelling struct{ hash, power uint64 }

const (
	hashBase = 0x9e3779b97f4a7c15
	edgeSalt = 0x5851f42d4c957f2d // keeps edge attributes apart from node attributes
)

func spell(text string) spelling {
	s := spelling{power: 1}
	for k := range len(text) {
		s.hash, s.power = s.hash*hashBase+uint64(text[k])+1, s.power*hashBase
	}
	return s
}

// after returns the hash of the text with the given hash, followed by this one.
func (s spelling) after(hash uint64) uint64 { return hash*s.power + s.hash }

// keyOf turns a name's hash into its key. With feature hashing, that is one of 2^hashBits. It is never 0.
func keyOf(hash uint64, edge bool, hashBits int) uint64 {
	if hashBits > 0 {
		hash = scramble(hash) >> (64 - hashBits)
	}
	if edge {
		hash ^= edgeSalt
	}
	return max(1, scramble(hash+hashBase))
}

func scramble(x uint64) uint64 {
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// dictionary numbers attributes from 0. It tells them apart by their 64-bit keys
// alone; among a million, the chance that two share one is 3 in 10⁸.
type dictionary struct {
	keys     []uint64
	edge     []bool
	nameEnds []int32
	names    string

	table []int32 // open addressing: 1 + an attribute's number, or 0
	shift int
	draft *strings.Builder // holds the names while they are added to
}

// index builds the table, with room for the given number of attributes.
func (d *dictionary) index(room int) {
	size := bits.Len(uint(2*room + 8))
	d.table, d.shift = make([]int32, 1<<size), 64-size
	clear(d.table) // a fresh page that is read before it is written faults twice
	for id, key := range d.keys {
		place := key >> d.shift
		for d.table[place] != 0 {
			place = (place + 1) & uint64(len(d.table)-1)
		}
		d.table[place] = int32(id) + 1
	}
}

// find returns a key's attribute, or else −1 and the place for it.
func (d *dictionary) find(key uint64) (id int32, place uint64) {
	for place = key >> d.shift; ; place = (place + 1) & uint64(len(d.table)-1) {
		id = d.table[place] - 1
		if id < 0 || d.keys[id] == key {
			return id, place
		}
	}
}

// add numbers an attribute that the dictionary lacks.
func (d *dictionary) add(key uint64, name string, edge bool) int32 {
	if d.draft == nil {
		d.draft = &strings.Builder{}
	}
	if 2*len(d.keys) >= len(d.table) {
		d.index(len(d.keys))
	}
	_, place := d.find(key)
	d.draft.WriteString(name)
	d.names = d.draft.String()
	d.keys, d.edge, d.nameEnds = append(d.keys, key), append(d.edge, edge), append(d.nameEnds, int32(len(d.names)))
	d.table[place] = int32(len(d.keys))
	return int32(len(d.keys)) - 1
}

func (d *dictionary) name(id int) string {
	if d.nameEnds == nil {
		return ""
	}
	if id == 0 {
		return d.names[:d.nameEnds[0]]
	}
	return d.names[d.nameEnds[id-1]:d.nameEnds[id]]
}

func newDictionary() *dictionary {
	d := &dictionary{}
	d.index(0)
	return d
}

// subset returns the dictionary of the attributes to keep, and the new number of each, or −1.
func (d *dictionary) subset(keep func(id int) bool) (*dictionary, []int32) {
	kept, numbers := newDictionary(), make([]int32, len(d.keys))
	for id, key := range d.keys {
		numbers[id] = -1
		if keep(id) {
			numbers[id] = kept.add(key, d.name(id), d.edge[id])
		}
	}
	return kept, numbers
}
