package worksheet

import "crfx/internal/say"

// Frozen says which input keeps a cell from being changed, and why.
type Frozen struct {
	By  ID
	Why say.Text
}

// Input says how a cell is changed: by rewriting one value in the model file's text.
type Input struct {
	Text string // as it stands now, for the user to edit
	Line int    // in the file, or 0
	// Keys lead from the top of the file to the value: "features", "3", "weight".
	// Without them the value is kept under the key "set", by the cell's name.
	Keys []string
	// Drops lists top-level keys that a new value makes stale.
	Drops []string
	// Write checks what the user typed and returns it as YAML. If nil, the input is a number.
	Write func(typed string) (string, error)
	// Nudge returns what to type for one notch up (+1) or down (−1). It may be nil.
	Nudge func(direction int) string
	// Passing marks a choice of what to look at, which is not worth asking to save.
	Passing bool
	// Selects marks a choice among sets of other inputs, as a method of learning has settings of its own.
	Selects bool
}

// Leads reports whether setting the input may undo what was set before.
func (i *Input) Leads() bool { return i.Selects || len(i.Drops) > 0 }

// Input returns how to change a cell, or nil if it is not an input.
func (s *Sheet) Input(id ID) *Input {
	if family, own := s.family(id); family.input != nil && id.Scope == "" {
		return family.input(own)
	}
	return nil
}

// Frozen returns what keeps a cell from being an input for now, or nil.
func (s *Sheet) Frozen(id ID) *Frozen {
	if id.Scope != "" {
		return nil
	}
	family, _ := s.family(id)
	return family.frozen
}
