package document

import (
	"slices"
	"strings"

	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// Setting is an input that was set on the command line. Settings hold across reloads.
type Setting struct {
	// Name and Typed stand before and after the first equals sign, which may yet be part of the name.
	Name, Typed string
	Origin      string // the flag that set it
	// Find, if set, finds the input in a model, whatever else Name may mean there.
	Find func(*lesson.Model) (worksheet.ID, error)
}

// in returns the setting's input in a model, and the value typed for it.
func (s Setting) in(model *lesson.Model) (worksheet.ID, string, error) {
	if s.Find != nil {
		id, err := s.Find(model)
		return id, s.Typed, err
	}
	// A name may hold equals signs, as word=Ada/PER and emit1("=") do. The error is about the shortest that is well formed.
	var refusal error
	for name, typed, wellFormed := s.Name, s.Typed, false; ; {
		id, err := model.Sheet.ResolveInput(name)
		if err == nil {
			return id, typed, nil
		}
		if !wellFormed {
			_, malformed := worksheet.Parse(name)
			refusal, wellFormed = err, malformed == nil
		}
		more, rest, found := strings.Cut(typed, "=")
		if !found {
			return id, typed, refusal
		}
		name, typed = name+"="+more, rest
	}
}

// applied returns the file with the setting in it. The model is the file's, or nil if it has none.
func (s Setting) applied(file *modelfile.File, model *lesson.Model) (*modelfile.File, error) {
	var id worksheet.ID
	var typed string
	var err error
	if model != nil {
		id, typed, err = s.in(model)
	}
	if model == nil || err != nil {
		if model, err = outline(file); err != nil {
			return nil, err
		}
		id, typed, err = s.in(model)
	}
	if err != nil {
		return nil, err
	}
	return edited(file, model.Sheet, id, typed)
}

func (s Setting) blame(err error) error {
	return say.Fail("{1}: {2}", "{1}：{2}", say.S(s.Origin), say.Explain(err))
}

// outline builds a file as far as its inputs, which it has even if it allows no path, or shows them after learning.
func outline(file *modelfile.File) (*lesson.Model, error) {
	file = file.Detached()
	file.Outline = true
	return build(file)
}

// Given returns the document with settings applied as its starting point.
func (d *Document) Given(settings []Setting) (*Document, error) {
	given := *d
	given.Settings = settings
	return given.settled(d.File, d.Model, nil)
}

// start returns the document with a text as its source and its settings applied.
func (d *Document) start(source string) (*Document, error) {
	file, err := modelfile.Parse(d.Name, source)
	if err != nil {
		return nil, err
	}
	if d.File != nil {
		file.Work = d.File.Work
	}
	next := *d
	next.Source = source
	model, fault := build(file)
	return next.settled(file, model, fault)
}

// settled applies the document's settings to a file, which has either a model or a fault.
// The model need only be possible once all of them are applied, so their order does not matter.
func (d *Document) settled(file *modelfile.File, model *lesson.Model, fault error) (_ *Document, err error) {
	inputs := model
	if fault != nil {
		file, inputs = d.settable(file)
		if inputs == nil {
			return nil, fault
		}
	}
	for _, s := range leadersFirst(d.Settings, inputs) {
		if file, err = s.applied(file, model); err != nil {
			return nil, s.blame(err)
		}
		wasSound := fault == nil
		model, fault = build(file)
		if fault == nil {
			continue
		}
		_, beyondHelp := outline(file)
		if wasSound || beyondHelp != nil {
			fault = s.blame(fault)
		}
		if beyondHelp != nil {
			return nil, fault
		}
	}
	if fault != nil {
		return nil, fault
	}
	return d.holding(file, model, &revision{opened: true}), nil
}

// leadersFirst puts first the settings that would undo others, as a new sentence does the chosen path.
func leadersFirst(settings []Setting, model *lesson.Model) []Setting {
	var leaders, others []Setting
	for _, s := range settings {
		if id, _, err := s.in(model); err == nil && model.Sheet.Input(id).Leads() {
			leaders = append(leaders, s)
		} else {
			others = append(others, s)
		}
	}
	return append(leaders, others...)
}

// settable returns a faulty file in a state that the settings can be applied to, with its outline, or nil.
// One that has no sentence, or one of unknown words, is first given the command line's.
func (d *Document) settable(file *modelfile.File) (*modelfile.File, *lesson.Model) {
	if len(d.Settings) == 0 {
		return nil, nil
	}
	if inputs, err := outline(file); err == nil {
		return file, inputs
	}
	k := slices.IndexFunc(d.Settings, func(s Setting) bool { return s.Name == "x" })
	if k < 0 {
		return nil, nil
	}
	file, err := spliced(file, []string{"x"}, modelfile.WordList(strings.Fields(d.Settings[k].Typed)), []string{"length", "y"})
	if err != nil {
		return nil, nil
	}
	inputs, _ := outline(file)
	return file, inputs
}
