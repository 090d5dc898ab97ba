package document

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"crfx/examples"
	"crfx/internal/kinds/trained"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/textfile"
	"crfx/internal/worksheet"
)

// Setting is an input that was set on the command line. Settings hold across reloads.
type Setting struct {
	Name, Typed string
	Origin      string // the flag that set it
	// Find, if set, finds the input in a model, whatever else Name may mean there.
	Find func(*lesson.Model) (worksheet.ID, error)
}

// in returns the setting's input in a model, and the value typed for it.
func (s Setting) in(model *lesson.Model) (id worksheet.ID, typed string, err error) {
	if s.Find != nil {
		id, err = s.Find(model)
		return id, s.Typed, err
	}
	id, err = model.Sheet.ResolveInput(s.Name)
	if at := strings.LastIndex(s.Typed, "="); err != nil && at >= 0 { // a name may hold =, as word=Ada/PER does
		id, err = model.Sheet.ResolveInput(s.Name + "=" + s.Typed[:at])
		return id, s.Typed[at+1:], err
	}
	return id, s.Typed, err
}

// Open opens a file, standard input if name is "-", or a built-in, and applies settings
// to it as its starting point. A file of that name comes before a built-in.
func Open(name string, stdin io.Reader, settings ...Setting) (*Document, error) {
	d := &Document{Name: name, Settings: settings}
	if name == "-" {
		d.Name = "stdin"
		text, err := textfile.Read(d.Name, stdin)
		if err != nil {
			return nil, err
		}
		return d.start(text)
	}
	if text, ok := trained.Pointer(name); ok { // with no Path, so that saving never replaces the trained file
		return d.start(text)
	}
	text, err := textfile.Load(name)
	if builtIn, ok := examples.Text(name); ok && isNoFile(err) {
		return d.start(builtIn)
	}
	if errors.Is(err, fs.ErrNotExist) {
		hint := say.T("\"crfx examples\" lists the built-ins.", "“crfx examples” 可列出内置例子。")
		if _, ok := say.Closest(name, examples.Names()); ok {
			hint = say.Sentences(say.Suggest(name, examples.Names()), hint)
		}
		return nil, say.Fail("there is no file or built-in example {1}. {2}", "没有名为 {1} 的文件或内置例子。{2}", say.Quote(name), hint)
	}
	if err != nil {
		return nil, err
	}
	d.Path = name
	return d.start(text)
}

// isNoFile reports whether opening a name found nothing, or only a folder.
func isNoFile(err error) bool {
	_, failed := errors.AsType[*fs.PathError](err)
	return failed && !errors.Is(err, fs.ErrPermission)
}

// BuiltIn opens one of the examples.
func BuiltIn(name string) (*Document, error) {
	text, _ := examples.Text(name)
	return FromText(name, text)
}

// FromText opens a model that has no file behind it.
func FromText(name, text string) (*Document, error) { return (&Document{Name: name}).start(text) }

// start returns the document with a text as its source and its settings applied.
func (d *Document) start(source string) (*Document, error) {
	next, err := d.at(&revision{text: source})
	if err != nil {
		if next = d.withSentence(source); next == nil {
			return nil, err
		}
	}
	next.Source = source
	return next.Given(d.Settings)
}

// Given returns the document with settings applied as its starting point.
func (d *Document) Given(settings []Setting) (*Document, error) {
	for _, s := range settings {
		id, typed, err := s.in(d.Model)
		if err == nil {
			d, err = d.With(id, typed)
		}
		if err != nil {
			return nil, say.Fail("{1}: {2}", "{1}：{2}", say.S(s.Origin), say.Explain(err))
		}
	}
	given := *d
	given.Settings, given.past = settings, &revision{text: d.past.text, opened: true}
	return &given, nil
}

// withSentence builds a file that needs the sentence from the command line, because it
// has none of its own or an impossible one. It returns nil if that does not help.
func (d *Document) withSentence(source string) *Document {
	k := slices.IndexFunc(d.Settings, func(s Setting) bool { return s.Name == "x" })
	file, err := modelfile.Parse(d.Name, source)
	if k < 0 || err != nil {
		return nil
	}
	next, _ := d.spliced(file, []string{"x"}, modelfile.WordList(strings.Fields(d.Settings[k].Typed)), []string{"length", "y"}, &revision{})
	return next
}
