package trained

import (
	"math"
	"slices"

	"crfx/crf"
	"crfx/crf/corpus"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// contrast takes the difference between two paths' scores apart, attribute by attribute.
type contrast struct {
	t            *tagger
	tokens       corpus.Sentence
	ours, theirs []int
	// votes are the attributes where the paths differ, the most decisive first.
	votes []vote
	// normalisers is the part of the difference that a MEMM's local normalisers make.
	normalisers float64
}

// vote is how much more an attribute at a position gives to our path than to theirs.
type vote struct {
	i            int
	attribute    string
	ours, theirs labelling
	lead         float64
}

func (t *tagger) contrast(tokens corpus.Sentence, ours, theirs []int) *contrast {
	c := &contrast{t: t, tokens: tokens, ours: ours, theirs: theirs}
	var raw *crf.Chain
	if t.Type == corpus.MEMM {
		global := t.Unconstrained()
		global.Type = corpus.CRF
		raw, _ = global.Chain(tokens) // the tokens fit the model
	}
	for i := 1; i <= len(ours); i++ {
		a, b := crf.LabelAt(ours, i-1), crf.LabelAt(theirs, i-1)
		if a == b && ours[i-1] == theirs[i-1] {
			continue
		}
		if raw != nil {
			c.normalisers += raw.RowSum(i, b).Log() - raw.RowSum(i, a).Log()
		}
		for _, attribute := range t.Attributes(tokens, i) {
			v := vote{i: i, attribute: attribute.Name, ours: labellingAt(attribute.Edge, ours, i), theirs: labellingAt(attribute.Edge, theirs, i)}
			if v.lead = v.ours.weight(attribute.Weights) - v.theirs.weight(attribute.Weights); v.lead != 0 {
				c.votes = append(c.votes, v)
			}
		}
	}
	slices.SortStableFunc(c.votes, func(x, y vote) int { return bySize(x.lead, y.lead) })
	return c
}

func (c *contrast) cell(k int) ws.ID {
	v := c.votes[k]
	return c.t.cell("vote", v.attribute, v.ours, v.theirs)
}

// cells lists the total and then the most decisive votes, for a step to pick from.
func (c *contrast) cells(total ws.ID) ws.Cells {
	const most = 8
	return ws.Listed(total).Then(ws.Cells{N: min(len(c.votes), most), At: c.cell})
}

// sum is our path's score less theirs.
func (c *contrast) sum() ws.Expr {
	terms := len(c.votes)
	if c.normalisers != 0 {
		terms++
	}
	e := ws.Over(ws.OpSum, terms, func(k int) ws.Expr {
		if k == len(c.votes) {
			return ws.Const(c.normalisers)
		}
		return ws.Ref(c.cell(k), ws.Feature)
	})
	if c.normalisers != 0 {
		e.Tag = func(k int) string { return map[bool]string{true: "lognorm"}[k == len(c.votes)] }
	}
	return e
}

// table lists the votes, with the one that a step's pick stands for in view.
func (c *contrast) table(pick int, ours, theirs say.Text) lesson.Table {
	table := lesson.Table{
		Head: []say.Text{
			say.S("i"), say.T("attribute", "属性"),
			say.T("w on {1}", "{1} 的权值", ours), say.T("w on {1}", "{1} 的权值", theirs), say.T("vote", "相差"), say.T("for", "支持"), say.T("against", "反对"),
		},
		Rows: len(c.votes), Row: max(0, pick-1),
		At: func(row int) []lesson.Entry {
			v := c.votes[row]
			favoured, opposed := lesson.Entry{Text: c.t.spell(v.ours), Tone: lesson.Lit}, lesson.Remark(c.t.spell(v.theirs))
			if v.lead < 0 {
				favoured, opposed = opposed, favoured
			}
			return []lesson.Entry{
				lesson.Remark(say.N(v.i)), lesson.Label(v.attribute),
				lesson.Value(c.t.cell("w", v.attribute, v.ours)), lesson.Value(c.t.cell("w", v.attribute, v.theirs)), lesson.Value(c.cell(row)), favoured, opposed,
			}
		},
	}
	if c.normalisers != 0 {
		blank := lesson.Label(" ")
		table.Foot = []lesson.Entry{blank, lesson.Remark(say.T("local normalisers", "局部规范化因子")), blank, blank, {Expr: ws.Const(c.normalisers)}}
	}
	return table
}

// sayStrongest names the attribute that does most for our path, and the one that does most against it.
func (c *contrast) sayStrongest() say.Text {
	strongest := func(ours bool) (say.Text, bool) {
		k := slices.IndexFunc(c.votes, func(v vote) bool { return math.Signbit(v.lead) != ours })
		if k < 0 {
			return say.Text{}, false
		}
		if v := c.votes[k]; len(v.ours) == 2 {
			return say.T("the step {1}", "{1} 这一步", c.t.spell(v.ours)), true
		}
		return say.S(c.votes[k].attribute), true
	}
	var parts []say.Text
	if attribute, ok := strongest(true); ok {
		parts = append(parts, say.T("Most for y*: {1}.", "对 y* 最有利的是 {1}。", attribute))
	}
	if attribute, ok := strongest(false); ok {
		parts = append(parts, say.T("Most against: {1}.", "最不利的是 {1}。", attribute))
	}
	return say.Sentences(parts...)
}
