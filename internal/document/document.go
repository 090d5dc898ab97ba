// Package document is an open model: its text, its edits, and the way back through them.
// An edit rewrites one value in the text and builds the model again, so what is saved is what was seen.
package document

import (
	"path/filepath"
	"strings"

	"crfx/internal/arith"
	"crfx/internal/kinds"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/textfile"
	"crfx/internal/worksheet"
)

// Document is one state of an open model. It never changes: edits return another.
type Document struct {
	// Name is what the user called it: a path, a built-in's name, or "-".
	Name string
	// Path is the file behind it, if there is one.
	Path  string
	File  *modelfile.File
	Model *lesson.Model
	// Settings came from the command line, and Source is the text before them, as last read or written.
	Settings []Setting
	Source   string

	past *revision
}

// revision is a text in a document's history. Only texts are kept, so undo costs no memory for tables.
type revision struct {
	text   string
	before *revision
	// opened marks a text as it was opened or reloaded, to which Reset returns.
	opened bool
	// edited marks a text with edits worth saving.
	edited bool
	// shelved is an earlier text with such edits, if a reload has put it aside.
	shelved *revision
}

func (d *Document) at(r *revision) (*Document, error) {
	file, err := modelfile.Parse(d.Name, r.text)
	if err != nil {
		return nil, err
	}
	return d.built(file, r)
}

func (d *Document) built(file *modelfile.File, r *revision) (*Document, error) {
	model, err := kinds.Build(file)
	if err != nil {
		return nil, err
	}
	if model.Title.IsZero() {
		model.Title = say.S(filepath.Base(d.Name))
	}
	next := *d
	next.File, next.Model, next.past = file, model, r
	return &next, nil
}

// Set returns the document with an input changed, both as the user typed them.
func (d *Document) Set(name, typed string) (*Document, error) {
	id, err := d.Model.Sheet.ResolveInput(name)
	if err != nil {
		return nil, err
	}
	return d.With(id, typed)
}

// With returns the document with an input cell changed.
func (d *Document) With(id worksheet.ID, typed string) (*Document, error) {
	input := d.Model.Sheet.Input(id)
	write, keys := input.Write, input.Keys
	if write == nil {
		write = writeNumber
	}
	if keys == nil {
		keys = []string{"set", id.String()}
	}
	value, err := write(strings.TrimSpace(typed))
	if err != nil {
		return nil, err
	}
	return d.spliced(d.File, keys, value, input.Drops, &revision{before: d.past, edited: d.past.edited || !input.Passing, shelved: d.past.shelved})
}

// spliced returns the document of a file with one value replaced and some keys dropped, as revision r.
func (d *Document) spliced(file *modelfile.File, keys []string, value string, drops []string, r *revision) (*Document, error) {
	file, err := file.With(keys, value)
	for _, stale := range drops {
		if err == nil {
			file, err = file.Without(stale)
		}
	}
	if err != nil {
		return nil, err
	}
	r.text = file.Text
	return d.built(file, r)
}

// Nudge returns the document with an input moved one notch up (+1) or down (−1).
func (d *Document) Nudge(id worksheet.ID, direction int) (*Document, error) {
	id, err := d.Model.Sheet.ResolveInput(id.String())
	if err != nil {
		return nil, err
	}
	nudge := d.Model.Sheet.Input(id).Nudge
	if nudge == nil {
		return nil, say.Fail("{1} cannot be nudged; type a new value for it", "{1} 不能微调，请直接输入新的值", say.S(d.Model.Sheet.Shown(id)))
	}
	return d.With(id, nudge(direction))
}

func writeNumber(typed string) (string, error) {
	_, err := arith.Number(typed)
	return modelfile.Scalar(arith.Fold(typed)), err
}

// Undo returns the document as it was before its latest change.
func (d *Document) Undo() (*Document, error) {
	if d.past.before == nil {
		return nil, say.Fail("there is nothing to undo", "没有可以撤销的修改")
	}
	return d.at(d.past.before)
}

// Reset returns the document as it was opened. This too can be undone.
func (d *Document) Reset() (*Document, error) {
	r := d.past
	for !r.opened {
		r = r.before
	}
	if r.text == d.past.text {
		return nil, say.Fail("nothing has been changed", "还没有做过修改")
	}
	return d.at(&revision{text: r.text, before: d.past, opened: true})
}

// Reload returns the document with a new text from its file. Undo brings back the text before it.
func (d *Document) Reload(text string) (*Document, error) {
	next, err := d.start(text)
	if err != nil {
		return nil, err
	}
	if next.past.before, next.past.shelved = d.past, d.past.shelved; d.past.edited && d.past.text != next.past.text {
		next.past.shelved = d.past
	}
	return next, nil
}

// Edited reports whether the document has edits that are worth saving.
func (d *Document) Edited() bool { return d.past.edited }

// Shelved reports whether a reload has put aside edits that were never saved.
func (d *Document) Shelved() bool { return d.past.shelved != nil }

// Unshelve returns the document with those edits back in place of the file's text.
func (d *Document) Unshelve() (*Document, error) {
	return d.at(&revision{text: d.past.shelved.text, before: d.past, edited: true})
}

// Save writes the text to a file, which must be new unless overwrite is set, and returns
// the document as that file. The error is [fs.ErrExist] if the file is in the way.
func (d *Document) Save(path string, overwrite bool) (*Document, error) {
	if err := textfile.Write(textfile.Leave{Replace: overwrite}, textfile.File{Path: path, Content: []byte(d.File.Text)}); err != nil {
		return nil, err
	}
	saved := *d
	saved.Name, saved.Path, saved.Source, saved.Settings = path, path, d.File.Text, nil
	saved.past = &revision{text: d.past.text, before: d.past.before, opened: true, shelved: d.past.shelved}
	if d.File.Get("title").Exists() {
		return &saved, nil
	}
	renamed := *d.Model
	renamed.Title, saved.Model = say.S(filepath.Base(path)), &renamed
	return &saved, nil
}
