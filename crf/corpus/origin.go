package corpus

import (
	"hash/fnv"
	"slices"
)

// Origin identifies the corpus that a model was trained on, without its folder or its text.
type Origin struct {
	Name string // of the file
	// Sample holds the least hashes of its sentences' words, sorted. They are a random sample that edits elsewhere do not change.
	Sample []uint32
}

// OriginOf returns the origin of a model of these sentences.
func OriginOf(name string, sentences []Sentence) Origin {
	const size = 16
	hashes := hashesOf(sentences)
	return Origin{name, slices.Clone(hashes[:min(size, len(hashes))])}
}

// IsAmong reports whether half of the sample is among the sentences, so that they are that corpus, perhaps corrected or grown.
func (o Origin) IsAmong(sentences []Sentence) bool {
	hashes, kept := hashesOf(sentences), 0
	for _, hash := range o.Sample {
		if _, found := slices.BinarySearch(hashes, hash); found {
			kept++
		}
	}
	return kept > 0 && 2*kept >= len(o.Sample)
}

func hashesOf(sentences []Sentence) []uint32 {
	hashes, hash := make([]uint32, len(sentences)), fnv.New32a()
	var text []byte
	for k, s := range sentences {
		text = text[:0]
		for cell := 0; cell < len(s.Cells); cell += s.Width {
			text = append(append(text, s.Cells[cell]...), '\n')
		}
		hash.Reset()
		hash.Write(text)
		hashes[k] = hash.Sum32()
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
