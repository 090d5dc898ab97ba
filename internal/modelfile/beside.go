package modelfile

import (
	"os"
	"path/filepath"
	"strconv"
)

// attachment is another file that a model file names.
type attachment struct {
	keys   []string
	path   string
	inline func() string
}

// Beside returns the path of the file whose name keys lead to, which is counted from the model file's own folder.
// Inline, if not nil, gives that file's content as YAML for [File.MovedTo], or nothing if it is too long.
func (f *File) Beside(inline func() string, keys ...string) string {
	path := f.At(keys...).Text()
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(f.Name), path)
	}
	f.attachments = append(f.attachments, attachment{keys, path, inline})
	return path
}

// MovedTo returns the text with which a file that has been read means the same at another path.
// Within its own folder that is the text itself.
func (f *File) MovedTo(path string) (string, error) {
	from, _ := os.Stat(filepath.Dir(f.Name))
	to, _ := os.Stat(filepath.Dir(path))
	if os.SameFile(from, to) {
		return f.Text, nil
	}
	return f.Portable()
}

// Portable returns the text with which a file that has been read means the same in any folder: the
// tables that it names are written into it, and what is too large for that is named by its full path.
func (f *File) Portable() (string, error) {
	if len(f.attachments) == 0 {
		return f.Text, nil
	}
	changes := make([]Change, len(f.attachments))
	for k, a := range f.attachments {
		full, err := filepath.Abs(a.path)
		if err != nil {
			return "", err
		}
		changes[k] = Change{a.keys, strconv.Quote(full)}
		if a.inline == nil {
			continue
		}
		if content := a.inline(); content != "" {
			changes[k].Value = content
		}
	}
	moved, err := f.WithAll(changes)
	if err != nil {
		return "", err
	}
	return moved.Text, nil
}
