package crf

import (
	"slices"
	"strings"
)

// Place is where in a span a tag puts its token.
type Place byte

// The places, by their letters in BIOES.
const (
	Outside Place = 'O'
	Begin   Place = 'B'
	Inside  Place = 'I' // also written M
	End     Place = 'E' // also written L
	Single  Place = 'S' // also written U
)

// Tag is a label taken apart: B-PER is the beginning of a span of type PER.
type Tag struct {
	Place Place
	Type  string
	// Nth is 2 for a tag such as B2, which only the second token of a span takes, and so on. Otherwise it is 0.
	Nth int
}

// isOpen reports whether a span may go on after the tag.
func (t Tag) isOpen() bool { return t.Place == Begin || t.Place == Inside }

// Continues reports whether the tag belongs to the same span as the one before it.
func (t Tag) Continues(before Tag) bool {
	return (t.Place == Inside || t.Place == End) && before.isOpen() && before.Type == t.Type
}

// strays reports whether the tag claims to go on with a span that the one before it has not opened.
func (t Tag) strays(before Tag) bool {
	return (t.Place == Inside || t.Place == End) && !t.Continues(before)
}

// spelling is a label cut in two. The head is a capital letter, perhaps with a digit, or empty if the label is no tag.
type spelling struct{ head, spanType string }

const separators = "-_"

func spell(head, spanType string) spelling {
	head = strings.ToUpper(head)
	plain := len(head) == 1 && strings.Contains("BIMELSU", head)
	numbered := len(head) == 2 && strings.Contains("BIM", head[:1]) && '1' <= head[1] && head[1] <= '9'
	if !plain && !numbered {
		return spelling{}
	}
	return spelling{head, spanType}
}

func headFirst(label string) spelling {
	if k := strings.IndexAny(label, separators); k >= 0 {
		return spell(label[:k], label[k+1:])
	}
	return spell(label, "")
}

func headLast(label string) spelling {
	k := strings.LastIndexAny(label, separators)
	return spell(label[k+1:], label[:max(k, 0)])
}

// spellAll cuts labels such as B-PER or PER-B. One such as E-B, which could be either, goes with the majority.
func spellAll(labels []string) []spelling {
	usual, other, lead := headFirst, headLast, 0
	for _, label := range labels {
		lead += min(1, len(headFirst(label).head)) - min(1, len(headLast(label).head))
	}
	if lead < 0 {
		usual, other = other, usual
	}
	spellings := make([]spelling, len(labels))
	for y, label := range labels {
		spellings[y] = usual(label)
		if spellings[y].head == "" {
			spellings[y] = other(label)
		}
	}
	return spellings
}

var places = map[string]Place{"": Outside, "B": Begin, "I": Inside, "M": Inside, "E": End, "L": End, "S": Single, "U": Single}

// tagsOf counts numbered heads off in order, so that B B2 B3, B B1 B2, B1 B2 B3 and B M1 M2 all mean the same.
func tagsOf(spellings []spelling) []Tag {
	var leading []string
	for _, s := range spellings {
		if s.head == "B" || len(s.head) == 2 {
			leading = append(leading, s.head)
		}
	}
	if !slices.Contains(leading, "B1") {
		leading = append(leading, "B")
	}
	slices.Sort(leading)
	leading = slices.Compact(leading)
	tags := make([]Tag, len(spellings))
	for y, s := range spellings {
		switch k := slices.Index(leading, s.head); {
		case k < 0:
			tags[y] = Tag{Place: places[s.head], Type: s.spanType}
		case k == 0:
			tags[y] = Tag{Place: Begin, Type: s.spanType}
		default:
			tags[y] = Tag{Place: Inside, Type: s.spanType, Nth: k + 1}
		}
	}
	return tags
}

// meansOutside reports whether a label is O, or a marker such as <pad> or [CLS].
func meansOutside(label string) bool {
	return label == "O" || label == "o" || (len(label) > 2 && strings.Contains("<[", label[:1]))
}
