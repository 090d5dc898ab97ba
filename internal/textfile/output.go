package textfile

import (
	"os"

	"crfx/internal/say"
)

// Output is the file that a long command will write, as -o and --force give it.
type Output struct {
	Path  string
	Force bool
	// IsEarlier reports whether the file holds what the same command wrote from the same input, and nothing of the user's.
	IsEarlier func(path string) bool
	// Inputs are never replaced, even by force.
	Inputs []string
}

// Check returns the error that Write would meet, before the work begins.
func (o Output) Check() error {
	if err := o.Refusal(); err != nil {
		return err
	}
	return Writable(o.Path)
}

// Refusal returns why the file that is there may not be replaced, if there is one. It writes nothing.
func (o Output) Refusal() error {
	if old, err := os.Stat(o.Path); err == nil && old.Mode().IsRegular() {
		for _, input := range o.Inputs {
			if source, err := os.Stat(input); err == nil && os.SameFile(source, old) {
				return say.At(o.Path, 0, say.Fail("this file is also an input, and would be lost. Give -o another name.",
					"这个文件也是输入，写入会把它覆盖。请给 -o 换一个名字。"))
			}
		}
		if old.Size() > 0 && !o.Force && !o.IsEarlier(o.Path) {
			return say.At(o.Path, 0, say.Fail(
				"this file would be lost: it is not an unchanged result of training on the same input. "+
					"Give -o another name, or add --force to replace it.",
				"写入会覆盖这个文件，而它不是用同一输入训练后未经改动的结果。请给 -o 换一个名字，或加上 --force 覆盖它。"))
		}
	}
	return nil
}

// Write writes the result, and returns where it went. If a file of the user's has
// taken the place meanwhile, both are kept: the result gets the next free name.
func (o Output) Write(content []byte) (path string, err error) {
	old, err := os.Stat(o.Path)
	isOrdinary := err == nil && old.Mode().IsRegular() // reading a pipe would wait for ever
	if o.Force || (isOrdinary && o.IsEarlier(o.Path)) {
		return o.Path, Write(Leave{Replace: true}, File{o.Path, content})
	}
	return WriteNew(File{o.Path, content})
}
