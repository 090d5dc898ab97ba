package corpus

import (
	"slices"

	"crfx/crf"
)

// A corpus still counts as obeying a rule if one in slipsPer of its sentences with spans breaks it.
// Real corpora have a few, such as a long sentence cut in the middle of a name.
const slipsPer = 200

// obeyedRule returns the strictest rule that the sorted labels can spell and the sentences obey.
func obeyedRule(labels []string, sentences []Sentence) crf.Rule {
	scheme := crf.NewScheme(labels)
	rules := []crf.Rule{crf.IOB2, crf.IOB1}
	switch scheme.Rule {
	case crf.NoRule:
		return crf.NoRule
	case crf.BMES, crf.BIE:
		rules = []crf.Rule{crf.BMES, scheme.Rule, crf.IOB2}
	}
	for _, rule := range rules {
		strict, slips, withSpans := scheme.Under(rule), 0, 0
		for _, s := range sentences {
			path := pathOf(labels, s)
			slips += min(1, strict.FirstIllegal(path))
			withSpans += min(1, len(strict.Spans(path)))
		}
		if slips*slipsPer <= withSpans {
			return rule
		}
	}
	return crf.NoRule
}

// pathOf returns a sentence's labels as places among sorted labels that include them all.
func pathOf(labels []string, s Sentence) []int {
	path := make([]int, len(s.Labels))
	for k, label := range s.Labels {
		path[k], _ = slices.BinarySearch(labels, label)
	}
	return path
}

// FirstSlip returns the first of the sentences that the model was built from to break its rule, if any does.
func (m *Model) FirstSlip(sentences []Sentence) (Sentence, bool) {
	for k := 0; k < len(sentences) && m.Rule != crf.NoRule; k++ {
		if m.scheme.FirstIllegal(pathOf(m.Labels, sentences[k])) > 0 {
			return sentences[k], true
		}
	}
	return Sentence{}, false
}
