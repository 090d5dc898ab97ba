package trained

import (
	"slices"
	"strings"

	"crfx/crf"
	"crfx/internal/say"
)

// segments reports whether the model cuts characters into words, its labels being no more than B, M, E and S.
func (t *tagger) segments() bool {
	return t.Characters && !slices.ContainsFunc(t.Scheme().Tags, func(tag crf.Tag) bool { return tag.Place == crf.Outside || tag.Type != "" })
}

func (t *tagger) tokenNoun() say.Text {
	if t.Characters {
		return say.T("character", "字")
	}
	return say.T("token", "词")
}

// startsWord reports whether a segmenter's path has a word boundary before position i.
func (t *tagger) startsWord(path []int, i int) bool {
	if i <= 1 || i > len(path) {
		return true
	}
	tags := t.Scheme().Tags
	return !tags[path[i-1]].Continues(tags[path[i-2]])
}

// cut writes the words into which a path cuts some positions' characters: 的确/实在.
func (t *tagger) cut(characters []string, path []int, s stretch) say.Text {
	const most = 20
	var text strings.Builder
	for i := s.first; i <= min(s.last, s.first+most-1); i++ {
		if i > s.first && t.startsWord(path, i) {
			text.WriteString("/")
		}
		text.WriteString(characters[i-1])
	}
	if s.last >= s.first+most {
		text.WriteString("…")
	}
	return say.S(text.String())
}

// wholeWords widens a stretch to whole words, under both paths.
func (c *contrast) wholeWords(s stretch) stretch {
	agreed := func(i int) bool { return c.t.startsWord(c.ours, i) && c.t.startsWord(c.theirs, i) }
	for !agreed(s.first) {
		s.first--
	}
	for !agreed(s.last + 1) {
		s.last++
	}
	return s
}

// sayCuts tells how a segmenter's two paths cut a stretch, and of any other model nothing.
func (c *contrast) sayCuts(characters []string, s stretch, theirs say.Text) say.Text {
	if !c.t.segments() {
		return say.Text{}
	}
	s = c.wholeWords(s)
	return say.T("y* cuts {1} and {2} cuts {3}.", "y* 切成 {1}，{2} 切成 {3}。", c.t.cut(characters, c.ours, s), theirs, c.t.cut(characters, c.theirs, s))
}
