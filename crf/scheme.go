package crf

import "strings"

// Place is where in a chunk a tag puts its token.
type Place byte

// The places, by their letters in BIOES.
const (
	Outside Place = 'O'
	Begin   Place = 'B'
	Inside  Place = 'I' // also written M
	End     Place = 'E' // also written L
	Single  Place = 'S' // also written U
)

// Tag is a label taken apart: B-PER is the beginning of a chunk of type PER.
type Tag struct {
	Place Place
	Type  string
}

// ParseTag takes apart a label such as O, B, I-PER or m_名词. Any other is no tag, and is outside all chunks.
func ParseTag(label string) (tag Tag, ok bool) {
	if label == "" || (len(label) > 1 && !isSeparator(label[1])) {
		return Tag{Place: Outside}, false
	}
	k := strings.IndexByte("BIMELSUbimelsu", label[0])
	if k < 0 {
		return Tag{Place: Outside}, label == "O" || label == "o"
	}
	return Tag{Place("BIIEESS"[k%7]), label[min(2, len(label)):]}, true
}

func isSeparator(c byte) bool { return c == '-' || c == '_' }

// IsOpen reports whether a chunk may go on after the tag.
func (t Tag) IsOpen() bool { return t.Place == Begin || t.Place == Inside }

// Continues reports whether the tag belongs to the same chunk as the one before it.
func (t Tag) Continues(before Tag) bool {
	return (t.Place == Inside || t.Place == End) && before.IsOpen() && before.Type == t.Type
}

// Strays reports whether the tag claims to go on with a chunk that the one before it has not opened.
func (t Tag) Strays(before Tag) bool {
	return (t.Place == Inside || t.Place == End) && !t.Continues(before)
}

// Scheme is a way to spell chunks with labels, under which some steps spell nothing: O → I-PER, say.
type Scheme struct {
	// Name is BIO, BIOES, BILOU or BMES.
	Name string
	// Tags holds each label taken apart.
	Tags []Tag

	hasEnd, hasSingle bool
}

// SchemeOf recognises the scheme of a set of labels. Some label must begin a chunk
// and some continue one. All must be tags, perhaps with the letter last as in LOC-E,
// or markers such as <pad> and [CLS], which count as outside. Labels alone cannot
// tell BIO from the older IOB1, where I may open a chunk; they are taken for BIO.
func SchemeOf(labels []string) (*Scheme, bool) {
	s, letters := &Scheme{Name: "BIO"}, ""
	for _, label := range labels {
		tag, ok := ParseTag(label)
		if n := len(label); !ok && n > 2 && isSeparator(label[n-2]) {
			label = label[n-1:] + "-" + label[:n-2]
			tag, ok = ParseTag(label)
		}
		if marker := len(label) > 2 && strings.Contains("<[", label[:1]); !ok && !marker {
			return nil, false
		}
		s.Tags, letters = append(s.Tags, tag), letters+strings.ToUpper(label[:1])
		s.hasEnd, s.hasSingle = s.hasEnd || tag.Place == End, s.hasSingle || tag.Place == Single
	}
	switch has := func(some string) bool { return strings.ContainsAny(letters, some) }; {
	case !has("B") || !has("IMEL"):
		return nil, false
	case has("L"):
		s.Name = "BILOU"
	case has("M") || !has("I"):
		s.Name = "BMES"
	case has("ES"):
		s.Name = "BIOES"
	}
	return s, true
}

// Legal reports whether label b may follow label a. They may be [Start] and [Stop].
func (s *Scheme) Legal(a, b int) bool {
	from, to := s.tag(a), s.tag(b)
	// Where chunks are closed by E, B stands alone only if there is no S to do so.
	mustGoOn := s.hasEnd && (from.Place == Inside || (from.Place == Begin && s.hasSingle))
	return to.Continues(from) || (!to.Strays(from) && !mustGoOn)
}

func (s *Scheme) tag(y int) Tag {
	if y < 0 {
		return Tag{Place: Outside}
	}
	return s.Tags[y]
}

// FirstIllegal returns the position in 1…n+1 of a path's first illegal step, or 0 if it has none.
func (s *Scheme) FirstIllegal(path []int) int {
	for i := 1; i <= len(path)+1; i++ {
		if !s.Legal(LabelAt(path, i-1), LabelAt(path, i)) {
			return i
		}
	}
	return 0
}
