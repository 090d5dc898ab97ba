package chain

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Constraint is the switch, legal, that forbids the steps which a scheme such as BIO cannot spell.
type Constraint struct {
	On bool
	// Scheme names the labels' scheme, and is empty if they have none.
	Scheme string
	// Legal is asked about [crf.Start] and [crf.Stop] too.
	Legal func(a, b int) bool
}

// ReadConstraint returns the constraint of the labels' own scheme, which is off unless the file switches it on.
func ReadConstraint(file *modelfile.File, labels []string) (k Constraint) {
	if scheme, ok := crf.SchemeOf(labels); ok {
		k.Scheme, k.Legal = scheme.Name, scheme.Legal
	}
	return k.Read(file)
}

// Read returns the constraint as the file switches it under "set", if it does.
func (k Constraint) Read(file *modelfile.File) Constraint {
	if node := file.Setting("legal"); node.Exists() {
		var err error
		k.On, err = k.parse(node.Text())
		node.Refuse(err)
	}
	return k
}

func (k Constraint) parse(typed string) (bool, error) {
	switch strings.ToLower(typed) {
	case "no", "false", "off", "0", "否":
		return false, nil
	case "yes", "true", "on", "1", "是":
		if k.Scheme == "" {
			return false, say.Fail("the labels follow no scheme such as BIO or BMES, so no step is illegal", "这些标记不属于 BIO、BMES 等标注体系，所以不存在不合法的转移")
		}
		return true, nil
	}
	return false, say.Fail("legal is yes or no, not {1}", "legal 只能是 yes 或 no，而不是 {1}", say.Quote(typed))
}

// Forbids reports whether the constraint is on and rules out the step a → b.
func (k Constraint) Forbids(a, b int) bool { return k.On && !k.Legal(a, b) }

// Penalty is the term that such a step adds to its score.
func Penalty() ws.Expr { return ws.Ref(ws.Named("illegal"), ws.Boundary) }

// addedPrefix starts the names of the features that a constraint adds.
const addedPrefix = "illegal:"

// IsAdded reports whether a feature comes from [Constraint.Features], and so has no place in the file.
func IsAdded(feature crf.Feature) bool {
	return strings.HasPrefix(feature.Name, addedPrefix) && math.IsInf(feature.Weight, -1)
}

// Features returns the constraint on m labels as features that weigh −∞, one for each set of labels that may not come next.
func (k Constraint) Features(m int) (features []crf.Feature) {
	for a := crf.Start; k.On && a < m; a++ {
		var to []int
		for b := range m {
			if !k.Legal(a, b) {
				to = append(to, b)
			}
		}
		if a != crf.Start && !k.Legal(a, crf.Stop) {
			to = append(to, crf.Stop)
		}
		if same := slices.IndexFunc(features, func(f crf.Feature) bool { return slices.Equal(f.To, to) }); same >= 0 {
			features[same].From = append(features[same].From, a)
		} else if to != nil {
			name := addedPrefix + strconv.Itoa(len(features)+1)
			features = append(features, crf.Feature{Name: name, Weight: math.Inf(-1), Value: 1, Transition: true, From: []int{a}, To: to})
		}
	}
	return features
}

// Attach gives a chain the cell legal, and for a model without features the cell illegal.
func (k Constraint) Attach(c *Chain) {
	word := map[bool]string{true: "yes", false: "no"}
	c.Sheet.Families["legal"] = ws.Untyped{
		Resolve: ws.Plainly("legal"),
		Value:   func(ws.ID) ws.Value { return ws.Phrase{Plain: word[k.On]} },
		About: func(ws.ID) say.Text {
			return say.T("whether illegal steps are forbidden", "是否禁止不符合标注体系的转移")
		},
		Input: func(ws.ID) *ws.Input {
			return &ws.Input{
				Text: word[k.On], Line: c.File.At("set", "legal").Line(),
				Nudge: func(int) string { return word[!k.On] },
				Write: func(typed string) (string, error) {
					on, err := k.parse(typed)
					return word[on], err
				},
			}
		},
	}
	if k.Scheme != "" {
		c.Model.Inputs = c.Model.Inputs.Then(ws.Listed(ws.Named("legal")))
	}
	if k.On && c.Features == nil {
		c.Sheet.Families["illegal"] = ws.Untyped{
			Resolve: ws.Plainly("illegal"),
			Value:   func(ws.ID) ws.Value { return ws.Number{Wide: crf.Float(math.Inf(-1))} },
			About: func(ws.ID) say.Text {
				return say.T("what a step scores if {1} cannot spell it", "不符合 {1} 标注体系的转移的得分", say.S(k.Scheme))
			},
		}
	}
}
