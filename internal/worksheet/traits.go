package worksheet

import "strings"

// Traits is what readers of any kind of model need to know about a family, so that none goes by its name.
type Traits struct {
	Means Meaning
	// Logarithm marks the logarithm of a weight or a probability, which may be taken in the wrong base.
	Logarithm bool
	// OtherScale is OpExp or OpLn if books give these cells on either scale, as they do δ. It leads from this one to the other.
	OtherScale Op
}

// Meaning is a part that one family of a sheet may play.
type Meaning int

// The meanings.
const (
	Sentence        Meaning = iota + 1 // x
	ChosenPath                         // y, the path that the lessons follow
	BestPath                           // y*, which any path of the same PathScore may stand in for
	PathScore                          // of a whole path, by its labels
	PathWeight                         // likewise, exp of its score
	PathProbability                    // likewise, its weight over Z
	StepWeight                         // Mᵢ(a,b)
	FeatureWeight                      // wₖ, by the feature's name
	Symbol                             // a letter in a model's polynomials
	Constraint                         // the switch that forbids illegal steps
	BestSoFar                          // δᵢ(b), by a position and a label
)

// Traits returns those of a cell's family.
func (s *Sheet) Traits(id ID) Traits {
	family, _ := s.family(id)
	if family.owns != nil {
		return family.Traits
	}
	traits := Traits{Means: legacyMeanings[id.Name], Logarithm: strings.HasPrefix(id.Name, "log") || id.Name == "loss"}
	if id.Name == "P" && id.Pos != NoPos {
		traits.Means = 0
	}
	if best := Named("best").In(id.Scope); (id.Name == "delta" || id.Name == "best") && s.Has(best) {
		for e := Ref(best, NoRole); traits.OtherScale == 0; {
			switch {
			case e.Op == OpRef:
				e = s.Derive(e.Ref)
			case e.Op == OpMax && e.N > 0:
				e = e.Arg(0)
			case e.Op == OpSum:
				traits.OtherScale = OpExp
			default:
				traits.OtherScale = OpLn
			}
		}
	}
	return traits
}

// legacyMeanings serves the families that are still Untyped.
var legacyMeanings = map[string]Meaning{
	"x": Sentence, "y": ChosenPath, "path": BestPath, "score": PathScore, "unnorm": PathWeight, "P": PathProbability,
	"M": StepWeight, "w": FeatureWeight, "symbol": Symbol, "legal": Constraint, "delta": BestSoFar,
}

// NameOf returns the name of the family that has a meaning, if the sheet has one.
func (s *Sheet) NameOf(meaning Meaning) (string, bool) {
	for name, family := range s.Families {
		if family.owns == nil && legacyMeanings[name] == meaning {
			return name, true
		}
		for _, form := range family.forms() {
			if form.Means == meaning {
				return name, true
			}
		}
	}
	return "", false
}

// Meant returns the cell of the family with a meaning that has the position, arguments and scope of like, if there is one.
func (s *Sheet) Meant(meaning Meaning, like ID) (ID, bool) {
	within := s
	if like.Scope != "" {
		within, _ = s.scope(like.Scope)
		if within == nil {
			return ID{}, false
		}
	}
	name, ok := within.NameOf(meaning)
	if !ok {
		return ID{}, false
	}
	like.Name = name
	id, err := s.Resolve(like.String())
	return id, err == nil
}

// Sole returns the cell with a meaning that takes no position or arguments, if there is one.
func (s *Sheet) Sole(meaning Meaning) (ID, bool) { return s.Meant(meaning, ID{Pos: NoPos}) }
