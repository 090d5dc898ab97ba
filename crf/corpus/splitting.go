package corpus

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Splitting is how a corpus cuts its text into tokens, so that raw text can be cut alike. Words are listed in lower case.
type Splitting struct {
	Characters   bool                // whether the tokens are single characters
	Contractions map[string][]string `json:",omitempty"` // the words that CoNLL-U mostly gives in pieces: du → de le
	Apostrophes  []string            `json:",omitempty"` // the tokens that have one, sorted: n't, l', o'clock
	AtHyphens    bool                `json:",omitempty"` // whether well-off is three tokens
}

// mostListed bounds each list of a Splitting. The rarest words are left out.
const mostListed = 20_000

func splittingOf(sentences []Sentence) Splitting {
	if OfCharacters(sentences) {
		return Splitting{Characters: true}
	}
	withApostrophe, loneHyphens, innerHyphens := map[string]int{}, 0, 0
	for _, s := range sentences {
		words := s.Words()
		for k, word := range words {
			switch {
			case word == "-" && k > 0 && k+1 < len(words) && startsWithLetter(words[k-1]) && startsWithLetter(words[k+1]):
				loneHyphens++
			case strings.Contains(word, "-") && startsWithLetter(word):
				innerHyphens++
			case strings.Contains(word, "'") || strings.Contains(word, "’"):
				withApostrophe[folded(word)]++
			}
		}
	}
	return Splitting{Contractions: contractionsOf(sentences), Apostrophes: commonest(withApostrophe), AtHyphens: loneHyphens > innerHyphens}
}

func startsWithLetter(word string) bool {
	initial, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(initial)
}

func contractionsOf(sentences []Sentence) map[string][]string {
	pieces, lead := map[string][]string{}, map[string]int{} // lead: how much oftener a word is in pieces than whole
	for _, s := range sentences {
		for _, c := range s.Contractions {
			if 1 <= c.First && c.First < c.Last && c.Last <= s.Len() {
				word := folded(c.Form)
				pieces[word] = strings.Fields(folded(strings.Join(s.Words()[c.First-1:c.Last], " ")))
				lead[word]++
			}
		}
	}
	if len(pieces) == 0 {
		return nil
	}
	for _, s := range sentences {
		for _, token := range s.Words() {
			if word := folded(token); lead[word] > 0 {
				lead[word]--
			}
		}
	}
	kept := map[string][]string{}
	for _, word := range commonest(lead) {
		if lead[word] > 0 && len(pieces[word]) > 0 {
			kept[word] = pieces[word]
		}
	}
	return kept
}

// commonest returns the words of the highest counts, sorted.
func commonest(counts map[string]int) []string {
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	words = words[:min(len(words), mostListed)]
	slices.Sort(words)
	return words
}

// OfCharacters reports whether nearly all tokens are single characters, as in Chinese NER and segmentation.
func OfCharacters(sentences []Sentence) bool {
	single, all := 0, 0
	for _, s := range sentences {
		for k := 0; k < len(s.Cells); k += s.Width {
			all++
			if utf8.RuneCountInString(s.Cells[k]) == 1 {
				single++
			}
		}
	}
	return single*100 >= all*95
}
